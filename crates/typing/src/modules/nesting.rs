//! The templates that are being made, one inside another, and which of them holds each definition.

use std::mem;

use la_arena::RawIdx;
use refrain_ir::DefId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::typer::Typer;

#[derive(Clone, Default)]
pub struct Nesting {
    /// The definitions so far of the file, and then of each template around the one at hand.
    around: Vec<Vec<DefId>>,
    /// How many templates each definition is in, if it is in any. A functor's parameter is as deep
    /// as its body.
    depths: FxHashMap<DefId, usize>,
}

impl Nesting {
    pub fn depth(&self) -> usize {
        self.around.len()
    }

    pub fn depth_of(&self, id: DefId) -> usize {
        self.depths.get(&id).map_or(0, |&depth| depth.min(self.depth()))
    }
}

impl Typer<'_> {
    /// Runs `step`, and keeps the definitions that it makes from running.
    pub(super) fn collect<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> (T, Vec<DefId>) {
        self.nesting.around.push(mem::take(&mut self.emitted));
        let result = step(self);
        let outer = self.nesting.around.pop().expect("it was pushed");
        (result, mem::replace(&mut self.emitted, outer))
    }

    /// Runs `step` in no template, and gives the definitions that it makes.
    pub(super) fn collect_file<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> (T, Vec<DefId>) {
        let (around, outer) = (mem::take(&mut self.nesting.around), mem::take(&mut self.emitted));
        let result = step(self);
        self.nesting.around = around;
        (result, mem::replace(&mut self.emitted, outer))
    }

    /// Makes definitions part of the file or template at hand.
    pub fn place(&mut self, definitions: &[DefId]) {
        self.place_at(self.nesting.depth(), definitions);
    }

    pub(super) fn place_at(&mut self, depth: usize, definitions: &[DefId]) {
        for &id in definitions {
            match depth {
                0 => self.nesting.depths.remove(&id),
                _ => self.nesting.depths.insert(id, depth),
            };
        }
        self.nesting.around.get_mut(depth).unwrap_or(&mut self.emitted).extend(definitions);
    }

    /// The depth of the outermost template that has all that these definitions need. A copy is
    /// proved already, so it needs its lemmas too.
    pub(super) fn home_of(&self, definitions: &[DefId]) -> usize {
        let own: FxHashSet<_> = definitions.iter().collect();
        let needed = definitions.iter().flat_map(|&id| match self.program[id].original {
            Some(_) => self.rests_on(id),
            None => self.program.dependencies(id),
        });
        needed.filter(|id| !own.contains(id)).map(|id| self.nesting.depth_of(id)).max().unwrap_or(0)
    }

    /// Every definition since the program had `count`, in templates too.
    pub(super) fn definitions_since(&self, count: usize) -> Vec<DefId> {
        let indices = count..self.program.arenas.definitions.len();
        indices.map(|index| DefId::from_raw(RawIdx::from(index as u32))).collect()
    }
}
