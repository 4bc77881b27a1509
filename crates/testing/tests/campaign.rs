//! Tapes, campaigns and shrinking, on properties written in Rust.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use refrain_testing::{Campaign, Report, Subject, Tape, Trial, Verdict};

const INTEGER: usize = 0;
const LIST: usize = 1;
const ARRAY: usize = 2;
const ROWS: usize = 3;
const HEAP: usize = 4;
const WIDE: RangeInclusive<i128> = -1 << 62..=1 << 62;

/// Not generic in its functions, or the shrinker would be compiled again for each test.
struct Property<'a, I>(&'a dyn Fn(&mut Tape) -> I, &'a dyn Fn(&I) -> Verdict<u8>);

impl<I> Subject for Property<'_, I> {
    type Input = I;
    type Fault = u8;

    fn draw(&mut self, tape: &mut Tape) -> Option<I> {
        Some(self.0(tape))
    }

    fn run(&mut self, input: &I) -> Trial<u8> {
        Trial { verdict: self.1(input), steps: 1 }
    }
}

fn test<I>(
    seed: u64,
    draw: impl Fn(&mut Tape) -> I + Sync,
    judge: impl Fn(&I) -> Verdict<u8> + Sync,
) -> Report<I, u8> {
    run(Campaign { seed, cases: 300 }, &draw, &judge)
}

fn run<I>(
    campaign: Campaign,
    draw: &(dyn Fn(&mut Tape) -> I + Sync),
    judge: &(dyn Fn(&I) -> Verdict<u8> + Sync),
) -> Report<I, u8> {
    campaign.run(&|| Property(draw, judge))
}

fn fails_if(is_broken: bool) -> Verdict<u8> {
    if is_broken { Verdict::Failed(0) } else { Verdict::Passed }
}

#[track_caller]
fn assert_smallest<I: PartialEq + std::fmt::Debug>(
    draw: impl Fn(&mut Tape) -> I + Sync,
    is_broken: impl Fn(&I) -> bool + Sync,
    expected: I,
) {
    for seed in 0..10 {
        let failure = test(seed, &draw, |input| fails_if(is_broken(input))).failure;
        assert_eq!(failure.as_ref().map(|it| &it.input), Some(&expected), "seed {seed}");
    }
}

/// Uniform, so that the shrinker has all the work to do.
fn integer(tape: &mut Tape, bounds: RangeInclusive<i128>) -> i128 {
    tape.span(INTEGER, |tape| tape.integer(bounds.clone(), |rng| rng.i128(bounds)))
}

fn list(tape: &mut Tape, bounds: RangeInclusive<i128>) -> Vec<i128> {
    tape.span(LIST, |tape| {
        tape.grow(1);
        if tape.case(0..=1, 0, |rng| rng.usize(..6).min(1)) == 0 {
            return Vec::new();
        }
        [vec![integer(tape, bounds.clone())], list(tape, bounds)].concat()
    })
}

fn array<T>(tape: &mut Tape, label: usize, element: impl Fn(&mut Tape) -> T) -> Vec<T> {
    tape.span(label, |tape| {
        let length = tape.length(0..=100, |rng| rng.usize(..12));
        tape.grow(length);
        (0..length).map(|_| element(tape)).collect()
    })
}

/// The depth and key of each node of a heap, in preorder.
fn heap(tape: &mut Tape, least: i128, depth: usize) -> Vec<(usize, i128)> {
    tape.span(HEAP, |tape| {
        tape.grow(1);
        if tape.case(0..=1, 0, |rng| usize::from(rng.usize(..6) > depth)) == 0 {
            return Vec::new();
        }
        let key = integer(tape, least..=1 << 40);
        [vec![(depth, key)], heap(tape, key, depth + 1), heap(tape, key, depth + 1)].concat()
    })
}

#[test]
fn a_replay_makes_the_same_input_and_recording() {
    for index in 0..50 {
        let mut tape = Tape::random(7, index);
        let input = heap(&mut tape, 0, 0);
        let recording = tape.finish();
        let mut again = Tape::replay(&recording);
        assert_eq!(heap(&mut again, 0, 0), input);
        assert_eq!(again.finish(), recording);
    }
}

#[test]
fn a_replay_stays_within_the_new_bounds_and_is_simplest_beyond_its_end() {
    let mut tape = Tape::random(0, 0);
    integer(&mut tape, 50..=50);
    let mut again = Tape::replay(&tape.finish());
    assert_eq!(list(&mut again, WIDE), []);
    assert_eq!([integer(&mut again, 0..=9), integer(&mut again, -9..=-3)], [9, -3]);
}

#[test]
fn the_order_is_by_size_and_then_by_integers_from_the_left() {
    let record = |values: &[i128]| {
        let mut tape = Tape::simplest();
        tape.rewrite();
        tape.grow(values.len());
        values.iter().for_each(|&value| _ = tape.integer(WIDE, |_| value));
        tape.finish()
    };
    let rising: [&[i128]; 8] = [&[], &[0], &[1], &[-1], &[2], &[-1 << 62], &[0, 9], &[1, 0]];
    assert!(rising.map(record).is_sorted_by(|a, b| a.shortlex(b).is_lt()));
}

#[test]
fn an_integer_reaches_its_boundary() {
    let wide = |tape: &mut Tape| integer(tape, WIDE);
    assert_smallest(wide, |&n| n > 123_456_789, 123_456_790);
    assert_smallest(wide, |&n| n.abs() > 500, 501);
    assert_smallest(wide, |&n| n < -100 && n % 2 == 0, -102);
    assert_smallest(wide, |&n| n > 100 && n % 7 == 0, 105);
}

#[test]
fn related_integers_move_together() {
    let pair = |tape: &mut Tape| {
        let first = integer(tape, WIDE);
        (first, tape.span(INTEGER, |tape| tape.integer(WIDE, |rng| first + rng.i128(-1..=1) * 999)))
    };
    assert_smallest(pair, |&(a, b)| a >= 10 && a == b, (10, 10));
    assert_smallest(pair, |&(a, b)| a >= 10 && b - a == 999, (10, 1009));
}

#[test]
fn a_sum_is_gathered_on_the_right() {
    let sum = |xs: &Vec<i128>| xs.iter().sum::<i128>();
    assert_smallest(|tape| list(tape, 0..=100), |xs| sum(xs) >= 250, vec![50, 100, 100]);
    let shorts = |tape: &mut Tape| [(); 3].map(|()| list(tape, -32768..=32767));
    let overflows = |lists: &[Vec<i128>; 3]| {
        lists.iter().all(|xs| (sum(xs) as i16) < 256) && sum(&lists.concat()) as i16 >= 768
    };
    assert_smallest(shorts, overflows, [vec![], vec![-1], vec![-32768]]);
}

#[test]
fn a_product_is_gathered_on_the_right() {
    let pair = |tape: &mut Tape| [(); 2].map(|()| integer(tape, 0..=1000));
    assert_smallest(pair, |[a, b]| a * b >= 900, [1, 900]);
}

#[test]
fn rows_are_joined_and_sorted() {
    let rows = |tape: &mut Tape| array(tape, ROWS, |it| array(it, ARRAY, |it| integer(it, WIDE)));
    let distinct =
        |rows: &Vec<Vec<i128>>| std::collections::BTreeSet::from_iter(rows.concat()).len();
    assert_smallest(rows, |rows| distinct(rows) > 4, vec![vec![0, 1, -1, 2, -2]]);
}

#[test]
fn a_count_and_positions_follow_a_deletion() {
    let counted = |tape: &mut Tape| (integer(tape, 0..=9), list(tape, 0..=1000));
    let is_high = |(n, xs): &(i128, Vec<i128>)| xs.get(*n as usize).is_some_and(|&x| x >= 900);
    assert_smallest(counted, is_high, (0, vec![900]));
    let has_couple =
        |xs: &Vec<i128>| (0..).zip(xs).any(|(i, &j)| i != j && xs.get(j as usize) == Some(&i));
    assert_smallest(|tape| list(tape, 0..=10), has_couple, vec![1, 0]);
}

#[test]
fn a_shrunk_input_is_still_one_that_the_generator_makes() {
    let is_uneven = |nodes: &Vec<(usize, i128)>| {
        assert!(nodes.windows(2).all(|pair| pair[0].0 >= pair[1].0 || pair[0].1 <= pair[1].1));
        !nodes.is_sorted_by_key(|(_, key)| key)
    };
    assert_smallest(|tape| heap(tape, 5, 0), is_uneven, vec![(0, 5), (1, 6), (1, 5)]);
}

#[test]
fn shrinking_does_not_slip_to_another_fault() {
    let judge = |&n: &i128| Verdict::Failed(u8::from(n >= 1000));
    let failure = test(0, |tape| integer(tape, 0..=1 << 40), judge).failure.unwrap();
    assert_eq!((failure.input, failure.fault, failure.index), (1000, 1, 0));
}

#[test]
fn the_report_is_the_same_for_any_number_of_threads() {
    let by_others = AtomicUsize::new(0);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let leader = rayon::current_thread_index();
            // The pauses are long enough to bring other threads in, and uneven to let them overtake.
            let judge = |xs: &Vec<i128>| {
                std::thread::sleep(Duration::from_micros(if xs.len() > 2 { 2000 } else { 200 }));
                by_others
                    .fetch_add((rayon::current_thread_index() != leader).into(), Ordering::SeqCst);
                match xs[..] {
                    [0..100, ..] => Verdict::Discarded,
                    [100..150, ..] => Verdict::CutOff,
                    [.., last] if last > 950 => Verdict::Failed(last as u8 % 2),
                    _ => Verdict::Passed,
                }
            };
            [0, 1, 2].map(|seed| test(seed, |tape| list(tape, 0..=1000), judge))
        })
    };
    let alone = on(1);
    assert!(alone.iter().all(|report| report.failure.is_some()));
    assert_eq!(on(2), alone);
    assert_eq!(on(5), alone);
    assert!(by_others.into_inner() > 0);
}

#[test]
fn each_input_counts_once() {
    let report = test(0, |tape| integer(tape, WIDE), |_| Verdict::Passed);
    assert_eq!((report.passed, report.holds()), (300, true));
    let judge = |&n: &i128| [Verdict::Passed, Verdict::Discarded, Verdict::CutOff][n as usize / 2];
    let Report { passed, discarded, cut_off, first_cut_off, .. } =
        test(0, |tape| integer(tape, 1..=4), judge);
    assert_eq!((passed, discarded, cut_off, first_cut_off), (1, 2, 1, Some(4)));
}

#[test]
fn a_property_with_no_valid_case_does_not_hold() {
    for verdict in [Verdict::Discarded, Verdict::CutOff] {
        let report = test(0, |tape| integer(tape, WIDE), |_| verdict);
        assert!(!report.holds() && report.discarded + report.cut_off > 0);
    }
}

/// Finds no input, and charges for each search.
struct Barren(u64);

impl Subject for Barren {
    type Input = ();
    type Fault = u8;

    fn draw(&mut self, tape: &mut Tape) -> Option<()> {
        tape.spend(self.0);
        None
    }

    fn run(&mut self, (): &()) -> Trial<u8> {
        unreachable!("there is no input")
    }
}

#[test]
fn long_searches_for_an_input_are_given_up_sooner_than_short_ones() {
    let tries = |steps| Campaign { seed: 0, cases: 300 }.run(&|| Barren(steps)).discarded;
    assert_eq!([tries(1), tries(10_000_000)], [120, 16]);
}
