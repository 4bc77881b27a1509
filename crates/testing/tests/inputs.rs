//! Enumeration and shrinking on hand-built shapes.

use std::cmp::Ordering;

use refrain_eval::Sample;
use refrain_ir::{
    Constant, Constructor, Decl, DeclId, DeclKind, Field, Label, MAX_INT, MIN_INT, Program, Scalar,
    Shape, ShapeId, Type, TypeVar, Variance,
};
use refrain_testing::{Generator, compare, enumerate, shrink, size, skeletons};

fn shape(program: &mut Program, shape: Shape) -> ShapeId {
    program.arenas.shapes.alloc(shape)
}

/// A program, `int` and `int list`.
fn setting() -> (Program, ShapeId, ShapeId) {
    let mut program = Program::default();
    let int = shape(&mut program, Shape::Scalar(Scalar::Int));
    let list = Shape::Named(program.builtins.list, vec![int]);
    let list = shape(&mut program, list);
    (program, int, list)
}

/// Declares `'a t`, whose cases are made from `t` and `'a`, and gives `'a t`.
fn declare(
    program: &mut Program,
    cases: impl FnOnce(&mut Program, DeclId, ShapeId) -> Vec<Vec<ShapeId>>,
) -> ShapeId {
    let parameter = program.arenas.type_vars.alloc(TypeVar { name: "a".into() });
    let owner = program.arenas.decls.alloc(Decl {
        name: "t".into(),
        span: Default::default(),
        parameters: vec![(parameter, Variance::Covariant)],
        kind: DeclKind::Abstract,
        logical: true,
        definition: None,
    });
    let element = shape(program, Shape::Var(parameter));
    let mut constructors = Vec::new();
    for (tag, shapes) in cases(program, owner, element).into_iter().enumerate() {
        let field = |shape| {
            let ty = program.arenas.types.alloc(Type::Plain(shape));
            Field { binder: None, ty, shape, mutable: false, modes: Default::default() }
        };
        let fields = shapes.into_iter().map(field).collect();
        let (name, span) = ("C".into(), Default::default());
        let (definition, behind) = (None, None);
        let constructor =
            Constructor { name, span, owner, tag, fields, definition, behind, is_promised: false };
        constructors.push(program.arenas.constructors.alloc(constructor));
    }
    program[owner].kind = DeclKind::Variant(constructors);
    shape(program, Shape::Named(owner, vec![element]))
}

fn int(n: i64) -> Sample {
    Sample::Constant(Constant::Int(n))
}

fn list(program: &Program, items: &[i64]) -> Sample {
    let nil = Sample::Construct(program.builtins.nil, Vec::new());
    let cons = |tail, &head| Sample::Construct(program.builtins.cons, vec![int(head), tail]);
    items.iter().rev().fold(nil, cons)
}

fn integers(samples: &[Sample]) -> Vec<i64> {
    let inside = |sample: &Sample| match sample {
        Sample::Constant(Constant::Int(n)) => vec![*n],
        Sample::Construct(_, parts) | Sample::Iarray(parts) => integers(parts),
        _ => Vec::new(),
    };
    samples.iter().flat_map(inside).collect()
}

/// The integers of the input that is reported for a bug.
fn smallest(
    program: &Program,
    shapes: &[ShapeId],
    literals: &[Constant],
    bug: impl Fn(&[i64]) -> bool,
) -> Vec<i64> {
    let mut fails = |input: &[Sample]| bug(&integers(input));
    let found = enumerate(program, shapes, literals).take(3000).find(|input| fails(input));
    integers(&shrink(
        Generator::of_shapes(program, shapes, &[]),
        found.expect("the bug is found"),
        &mut fails,
    ))
}

#[test]
fn fewer_constructors_come_first_then_integers_from_the_left() {
    let (program, ..) = setting();
    let rising: [&[i64]; 8] = [&[], &[0], &[1], &[-1], &[MAX_INT], &[MIN_INT], &[0, 9], &[1, 0]];
    for pair in rising.windows(2) {
        let [a, b] = [0, 1].map(|side| [list(&program, pair[side])]);
        assert_eq!(compare(&program, &a, &b), Ordering::Less, "{pair:?}");
    }
    assert_eq!(size(&program, &Sample::Construct(program.builtins.cell, vec![int(5)])), 0);
}

#[test]
fn typical_bugs_are_found_and_made_small() {
    let (program, int, list) = setting();
    let small = |shapes: &[ShapeId], bug: fn(&[i64]) -> bool| {
        smallest(&program, shapes, &[Constant::Int(1000)], bug)
    };
    assert_eq!(small(&[int], |n| n[0] == MIN_INT), [MIN_INT]);
    assert_eq!(small(&[int, int], |n| n[0] + n[1] > MAX_INT), [1, MAX_INT]);
    assert_eq!(small(&[int, int], |n| n[0] == 1001 && n[1] < 0), [1001, -1]);
    assert_eq!(small(&[int, int], |n| n[0] > 500 && n[0] == n[1]), [501, 501]);
    assert_eq!(small(&[int; 6], |n| n.is_sorted_by(|a, b| a < b)), [0, 1, 2, 3, 4, 5]);
    assert_eq!(small(&[list], |n| !n.is_sorted()), [0, -1]);
    assert_eq!(small(&[list], |n| n.len() > 3 && n.is_sorted_by(|a, b| a < b)), [0, 1, 2, 3]);
}

#[test]
fn a_long_input_shrinks_to_its_cause() {
    let (program, _, shape) = setting();
    let items: Vec<i64> = (0..200).map(|n| n * 7919 % 1000).collect();
    let mut fails = |input: &[Sample]| integers(input).iter().any(|&n| n > 900);
    let found = shrink(
        Generator::of_shapes(&program, &[shape], &[]),
        vec![list(&program, &items)],
        &mut fails,
    );
    assert_eq!(integers(&found), [901]);
}

#[test]
fn a_function_shrinks_to_the_case_that_matters() {
    let (mut program, number, _) = setting();
    let function = [shape(&mut program, Shape::Arrow(Label::None, number, number))];
    let mut varies = |input: &[Sample]| match &input[0] {
        Sample::Table { cases, otherwise } => {
            cases.iter().any(|(_, result)| Some(result) != otherwise.as_deref())
        }
        _ => false,
    };
    let found = enumerate(&program, &function, &[]).skip(500).find(|input| varies(input)).unwrap();
    let table = Sample::Table { cases: vec![(int(0), int(0))], otherwise: Some(int(1).into()) };
    assert_eq!(shrink(Generator::of_shapes(&program, &function, &[]), found, &mut varies), [table]);
}

#[test]
fn a_finite_domain_is_listed_once() {
    let mut program = Program::default();
    let flag = shape(&mut program, Shape::Scalar(Scalar::Bool));
    assert_eq!(enumerate(&program, &[flag; 4], &[]).count(), 16);
    assert_eq!(enumerate(&program, &[], &[]).count(), 1);
}

#[test]
fn types_that_recur_at_other_arguments_do_not_loop() {
    for (has_base, expected) in [(true, 300), (false, 0)] {
        let mut program = Program::default();
        let nested = declare(&mut program, |program, decl, element| {
            let pair = shape(program, Shape::Tuple(vec![element, element]));
            let deeper = vec![shape(program, Shape::Named(decl, vec![pair]))];
            if has_base { vec![vec![element], deeper] } else { vec![deeper] }
        });
        assert_eq!(enumerate(&program, &[nested], &[]).take(300).count(), expected);
    }
}

#[test]
fn a_function_with_nothing_to_return_is_never_made() {
    let (mut program, number, _) = setting();
    let empty = declare(&mut program, |_, _, _| Vec::new());
    let function = shape(&mut program, Shape::Arrow(Label::None, number, empty));
    assert_eq!(enumerate(&program, &[function], &[]).next(), None);
}

#[test]
fn skeletons_are_all_the_trees_of_a_size_in_order() {
    let mut program = Program::default();
    let tree = declare(&mut program, |program, decl, element| {
        let tree = shape(program, Shape::Named(decl, vec![element]));
        vec![vec![], vec![tree, element, tree]]
    });
    let counts: Vec<usize> = (0..10).map(|n| skeletons(&program, &[tree], n).count()).collect();
    assert_eq!(counts, [0, 1, 0, 1, 0, 2, 0, 5, 0, 14]);
    let pairs: Vec<_> = skeletons(&program, &[tree, tree], 8).collect();
    assert!(pairs.is_sorted_by(|a, b| compare(&program, a, b).is_lt()));
    assert_eq!(skeletons(&program, &[tree], 200).next(), None);
}
