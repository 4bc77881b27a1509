//! Each function in the files beside this one has a precondition that luck seldom meets.

use std::sync::Arc;

use refrain_diagnostics::Sources;
use refrain_eval::{Call, Outcome, Replayer, Sample, show};
use refrain_ir::{Constant, Program, VarId};
use refrain_syntax::ast::Item;
use refrain_testing::{Generator, Tape, size};
use refrain_typing::{File, Settings, Unit};
use rustc_hash::FxHashSet;

const NUMBERS: &str = include_str!("numbers.ml");
const SEQUENCES: &str = include_str!("sequences.ml");
const INTERFACES: &str = include_str!("interfaces.ml");
const TREES: &str = include_str!("trees.ml");

/// The cases of a campaign that are drawn: by then its sizes are at their largest.
const CASES: std::ops::Range<usize> = 300..340;
const STEPS: u64 = 10_000_000;

#[derive(Default)]
struct Files(Sources, Option<File>);

impl Files {
    fn parse(&mut self, name: &str, text: &str) -> Arc<[Item]> {
        let (items, errors) = refrain_syntax::parse_implementation(self.0.add(name, text), text);
        assert!(errors.is_empty(), "{errors:#?}");
        items.into()
    }
}

impl refrain_typing::Loader for Files {
    fn unit(&mut self, _: &str) -> Option<Unit> {
        self.1.take().map(|file| Unit { interface: None, implementation: Some(file) })
    }

    fn library(&mut self, name: &str) -> Option<Arc<[Item]>> {
        let file =
            format!("{}/../../stdlib/{}.ml", env!("CARGO_MANIFEST_DIR"), name.to_lowercase());
        Some(self.parse(name, &std::fs::read_to_string(file).ok()?))
    }

    fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}

struct Function {
    program: Program,
    sources: Sources,
    var: VarId,
}

impl Function {
    fn new(text: &str, name: &str) -> Function {
        let mut files = Files::default();
        files.1 = Some(File {
            id: Default::default(),
            items: files.parse("main.ml", text),
            is_lost: false,
        });
        let (program, errors) =
            refrain_typing::elaborate(&["Main"], &mut files, &Settings::default());
        assert!(errors.is_empty(), "{errors:#?}");
        let var = last_named(&program, name);
        Function { program, sources: files.0, var }
    }

    fn generator(&self) -> Generator<'_> {
        Generator::new(&self.program, &[self.var], &[])
    }

    /// The inputs that a monitored run accepts. Each must also be what its tape holds.
    fn valid_inputs(&self) -> Vec<Vec<Sample>> {
        let (generator, definition) =
            (self.generator(), self.program[self.var].definition.unwrap());
        let mut replayer = Replayer::new(&self.program, &self.sources, &|_| false);
        let valid = |index| {
            let mut tape = Tape::random(1, index);
            let args = generator.draw(&mut tape)?;
            let call = Call { definition, function: Some(self.var), args, probe: None };
            matches!(replayer.call(&call, STEPS), Outcome::Passed).then_some(())?;
            assert_eq!(
                generator.draw(&mut Tape::replay(&tape.finish())).as_ref(),
                Some(&call.args)
            );
            Some(call.args)
        };
        CASES.filter_map(valid).collect()
    }

    fn shown(&self, input: &[Sample]) -> String {
        input.iter().map(|it| show(&self.program, it)).collect::<Vec<_>>().join(", ")
    }

    /// What a tape that holds this wish gives.
    fn mended(&self, wish: &[Sample]) -> Option<String> {
        let (generator, mut tape) = (self.generator(), Tape::simplest());
        generator.write(wish, &mut tape).unwrap();
        Some(self.shown(&generator.draw(&mut Tape::replay(&tape.finish()))?))
    }

    fn list(&self, items: &[i64]) -> Sample {
        let known = &self.program.builtins;
        let cons = |tail, &head| Sample::Construct(known.cons, vec![int(head), tail]);
        items.iter().rev().fold(Sample::Construct(known.nil, Vec::new()), cons)
    }
}

fn last_named(program: &Program, name: &str) -> VarId {
    program.arenas.vars.iter().rfind(|(_, var)| var.name == name).unwrap().0
}

fn int(n: i64) -> Sample {
    Sample::Constant(Constant::Int(n))
}

/// The input with every integer zero.
fn outline(sample: &Sample) -> Sample {
    match sample {
        Sample::Constant(Constant::Int(_)) => int(0),
        Sample::Construct(id, parts) => Sample::Construct(*id, parts.iter().map(outline).collect()),
        Sample::Call(maker, args) => {
            Sample::Call(maker.clone(), args.iter().map(outline).collect())
        }
        other => other.clone(),
    }
}

/// Nine inputs in ten are valid and few are repeated. Of those with `large` constructors or more,
/// `outlines` differ in more than their integers.
fn assert_varied(text: &str, name: &str, large: usize, outlines: usize) {
    let function = Function::new(text, name);
    let inputs = function.valid_inputs();
    let size = |input: &[Sample]| input.iter().map(|it| size(&function.program, it)).sum::<usize>();
    let outline = |input: &Vec<Sample>| input.iter().map(outline).collect::<Vec<_>>();
    let found: FxHashSet<_> = inputs.iter().filter(|it| size(it) >= large).map(outline).collect();
    let distinct = inputs.iter().collect::<FxHashSet<_>>().len();
    let figures = format!("{} valid, {distinct} distinct, {} large", inputs.len(), found.len());
    assert!(10 * inputs.len() >= 9 * CASES.len(), "{figures}");
    assert!(distinct >= if large > 0 { 30 } else { 10 } && found.len() >= outlines, "{figures}");
}

macro_rules! varied {
    ($text:ident: $($name:ident $large:literal $outlines:literal,)*) => {
        $(#[test] fn $name() { assert_varied($text, stringify!($name), $large, $outlines) })*
    };
}

varied! { NUMBERS:
    in_range 0 1, ordered 0 1, fixed_sum 0 1, residue 0 1, two_residues 0 1, multiple 0 1,
    beyond_int 0 10, digit 0 5, fraction 0 8, prime 0 1, spans 21 8,  product 0 1, power 0 1, aligned 0 1,
}

varied! { SEQUENCES:
    rising 21 8, sorted 21 8, distinct 21 8, thirty 31 1, given_length 21 8, same_length 42 8,
    member 21 8, reversed 42 8, palindrome 21 8, shares 21 8, keyed 42 8, matrix 42 8, index 20 8,
    positive 20 8, sorted_array 20 8, cells 20 8, digits 20 8, brackets 21 8, command 0 3, words 30 8, permutation 20 8, subset 30 8, pairs 15 8, graph 21 8, nonempty_rows 30 8, at 21 8,
}

// A binary tree of 15 nodes has 31 constructors, and 15 more if it has colours.
varied! { TREES:
    search_tree 31 8, balanced 31 8, heap 31 8, stored_heights 31 8, red_black 46 8, leftist 31 8,
    closed_term 20 8, well_typed 20 8,
}

varied! { INTERFACES:
    any_stack 15 8, stack_of_digits 15 8, interval 0 1, inside 0 1,
}

#[test]
fn a_predicate_may_look_behind_a_signature() {
    assert!(3 * Function::new(INTERFACES, "deep_stack").valid_inputs().len() >= CASES.len());
}

#[test]
fn what_nothing_satisfies_gets_no_input() {
    for (text, name) in [(NUMBERS, "no_number"), (NUMBERS, "no_order"), (SEQUENCES, "no_list")] {
        let function = Function::new(text, name);
        let generator = function.generator();
        assert!(
            (0..10).all(|index| generator.draw(&mut Tape::random(1, index)).is_none()),
            "{name}"
        );
    }
}

#[test]
fn seeds_are_drawn_only_where_mending_fails() {
    let root = Function::new(NUMBERS, "root");
    let generator = root.generator().with_seeds(|| vec![vec![int(1_234_567)]]);
    assert_eq!(root.generator().draw(&mut Tape::random(1, 0)), None);
    assert_eq!(generator.draw(&mut Tape::random(1, 0)), Some(vec![int(1_234_567)]));
    let easy = Function::new(NUMBERS, "in_range");
    let generator = easy.generator().with_seeds(|| panic!("the solver is not needed"));
    assert!(generator.draw(&mut Tape::random(1, 0)).is_some());
}

#[test]
fn an_edited_tape_gives_the_nearest_valid_input() {
    let mended = |function: &Function, wish: &[Sample]| function.mended(wish).unwrap();
    let rising = Function::new(SEQUENCES, "rising");
    assert_eq!(mended(&rising, &[rising.list(&[5, 0, 9])]), "[5; 6; 9]");
    let counted = Function::new(SEQUENCES, "given_length");
    assert_eq!(mended(&counted, &[int(7), counted.list(&[4, 2])]), "2, [4; 2]");
    assert_eq!(mended(&counted, &[int(0), counted.list(&[])]), "1, [0]");
    assert_eq!(mended(&Function::new(NUMBERS, "fixed_sum"), &[int(1), int(0)]), "1, 999");
    assert_eq!(mended(&Function::new(NUMBERS, "residue"), &[int(0)]), "3");
}

#[test]
fn a_member_is_anywhere_in_its_list() {
    let function = Function::new(SEQUENCES, "member");
    let position = |input: &Vec<Sample>| {
        let cells = std::iter::successors(Some(&input[0]), |list| list.parts().get(1).copied());
        let items: Vec<&Sample> = cells.filter_map(|list| list.parts().first().copied()).collect();
        (items.iter().position(|&item| *item == input[1]).unwrap(), items.len())
    };
    let inputs = function.valid_inputs();
    let inner = inputs.iter().map(position).filter(|&(at, length)| 0 < at && at + 1 < length);
    assert!(2 * inner.count() >= inputs.len());
}

#[test]
fn the_parameters_of_a_local_function_follow_those_of_its_host() {
    let Function { program, var, .. } = Function::new(NUMBERS, "local");
    let generator = Generator::new(&program, &[var, last_named(&program, "inner")], &[]);
    assert_eq!(generator.draw(&mut Tape::simplest()), Some(vec![int(0), int(999)]));
}

#[test]
fn a_long_search_by_check_gets_valid_inputs_too() {
    let function = Function::new(NUMBERS, "two_residues");
    let is_valid = |input: &Vec<Sample>| matches!(input[0], Sample::Constant(Constant::Int(n)) if n % 143 == 135);
    assert!(function.generator().inputs().take(1500).filter(is_valid).count() >= 30);
}
