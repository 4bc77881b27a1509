//! Samples in source syntax.

use refrain_eval::{Sample, show, show_argument};
use refrain_ir::{Constant, MAX_INT, MIN_INT};

use crate::{fixture, int, table};

#[test]
fn samples_read_as_source() {
    let it = fixture(
        "type t = Leaf | Node of t * int | Span of { from : int } type r = { lo : int; hi : int }",
    );
    let data = |name, fields: &[Sample]| Sample::Construct(it.constructor(name), fields.to_vec());
    let float = |x: f64| Sample::Constant(Constant::Float(x.to_bits()));
    let atoms = [
        (int(MIN_INT), "min_int"),
        (int(MAX_INT), "max_int"),
        (float(f64::NAN), "nan"),
        (float(0.1), "0.1"),
        (Sample::Constant(Constant::Bigint(3.into())), "3Z"),
        (Sample::Constant(Constant::Char(b'\'')), r"'\''"),
        (Sample::Constant(Constant::String(b"\"\n\xff"[..].into())), r#""\"\n\255""#),
        (it.list(&[]), "[]"),
        (it.list(&[1, -1]), "[1; -1]"),
        (data("", &[int(0), int(-1)]), "{ lo = 0; hi = -1 }"),
        (Sample::Tuple(vec![table(&[], Some(0)), int(1)]), "((fun _ -> 0), 1)"),
        (Sample::Iarray(vec![int(1), int(2)]), "[: 1; 2 :]"),
        (Sample::Array(Vec::new()), "[||]"),
    ];
    let compounds = [
        (int(-1), "-1"),
        (data("Some", &[int(-1)]), "Some (-1)"),
        (data("Node", &[data("Leaf", &[]), int(0)]), "Node (Leaf, 0)"),
        (data("Span", &[int(1)]), "Span { from = 1 }"),
        (Sample::Construct(it.program.builtins.cell, vec![int(0)]), "ref 0"),
        (table(&[(0, 1)], Some(0)), "function 0 -> 1 | _ -> 0"),
        (table(&[(-1, 1)], None), "function -1 -> 1"),
    ];
    for (sample, source) in atoms {
        assert_eq!(show_argument(&it.program, &sample), source);
    }
    for (sample, source) in compounds {
        assert_eq!(show(&it.program, &sample), source);
        assert_eq!(show_argument(&it.program, &sample), format!("({source})"));
    }
}
