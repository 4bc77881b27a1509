//! Finding data races with vector clocks. It does not depend on the mode checker.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::value::Block;

/// Threads beyond this many share a lane with an earlier one. That can hide a race, and cannot
/// invent one.
const LANES: usize = 16;
/// The accesses are forgotten once this many places have been touched, which can hide a race too.
const MOST_PLACES: usize = 1 << 18;

/// For each lane: the latest moment of it that is known to have happened before.
#[derive(Clone, Copy, Default)]
struct Clock([u64; LANES]);

impl Clock {
    fn merge(&mut self, other: &Clock) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = other.max(*own));
    }

    fn covers(&self, other: &Clock) -> bool {
        self.0.iter().zip(other.0).all(|(&own, other)| other <= own)
    }
}

/// The accesses to one field. Holding its block keeps the address from being used again.
struct History {
    _block: Rc<Block>,
    writes: Clock,
    reads: Clock,
}

#[derive(Default)]
pub struct Races {
    running: usize,
    now: u64,
    /// Of the threads that have not ended, except that the main one has none while it is alone.
    clocks: FxHashMap<usize, Clock>,
    atomics: FxHashMap<*const Block, (Rc<Block>, Clock)>,
    places: FxHashMap<(*const Block, usize), History>,
}

impl Races {
    pub fn fork(&mut self, parent: usize, children: [usize; 2]) {
        let clock = *self.clocks.entry(parent).or_default();
        self.clocks.extend(children.map(|child| (child, clock)));
    }

    pub fn end(&mut self, parent: usize) {
        if let Some(last) = self.clocks.remove(&self.running) {
            self.clocks.entry(parent).or_default().merge(&last);
        }
    }

    pub fn switch_to(&mut self, thread: usize) {
        self.running = thread;
        if thread == 0 {
            *self = Races::default();
        }
    }

    /// Each access to an atomic happens after all the earlier ones.
    pub fn synchronise(&mut self, atomic: &Rc<Block>) {
        let Some(clock) = self.clocks.get_mut(&self.running) else { return };
        let entry = self.atomics.entry(Rc::as_ptr(atomic));
        let (_, last) = entry.or_insert_with(|| (atomic.clone(), Clock::default()));
        clock.merge(last);
        *last = *clock;
    }

    /// Notes a plain access to a field, and says whether it races with an earlier one.
    pub fn touch(&mut self, block: &Rc<Block>, field: usize, writes: bool) -> bool {
        let Some(clock) = self.clocks.get_mut(&self.running) else { return false };
        if self.places.len() > MOST_PLACES {
            self.places.clear();
        }
        let fresh =
            || History { _block: block.clone(), writes: Clock::default(), reads: Clock::default() };
        let history = self.places.entry((Rc::as_ptr(block), field)).or_insert_with(fresh);
        let is_ordered = clock.covers(&history.writes) && (!writes || clock.covers(&history.reads));
        let lane = self.running % LANES;
        self.now += 1;
        clock.0[lane] = self.now;
        let same_kind = if writes { &mut history.writes } else { &mut history.reads };
        same_kind.0[lane] = self.now;
        !is_ordered
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Kind;

    /// Whether thread 2 races, if it reads after thread 1 has written and then used an atomic.
    fn read_races(waits: bool, field: usize) -> bool {
        let [cell, flag] = [(); 2].map(|()| Block::new(Kind::Array, Default::default()));
        let mut races = Races::default();
        races.fork(0, [1, 2]);
        races.switch_to(1);
        assert!(!races.touch(&cell, 0, true));
        races.synchronise(&flag);
        races.switch_to(2);
        if waits {
            races.synchronise(&flag);
        }
        races.touch(&cell, field, false)
    }

    #[test]
    fn only_an_atomic_orders_two_accesses_to_one_field() {
        assert!(read_races(false, 0));
        assert!(!read_races(true, 0));
        assert!(!read_races(false, 1));
    }
}
