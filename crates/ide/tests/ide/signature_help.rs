//! The parameter that is being written.

use refrain_driver::Analysis;
use refrain_ide::{Place, signature_help};

use crate::fixture::check;

fn active(analysis: &Analysis, at: Place) -> String {
    let Some(help) = signature_help(analysis, at) else { return "no call".into() };
    help.active.map_or("", |at| &help.label[help.parameters[at].clone()]).into()
}

#[test]
fn the_active_parameter() {
    let prelude = "let f (a : int) ~len (b : {n : int | n > a}) = a + b + len\nlet y = ";
    let second = "(b : {n : int | n > a})";
    for (call, expected) in [
        ("f $0", "(a : int)"),
        ("f 1$0", "(a : int)"),
        ("f 1 $0", second),
        ("f (succ 1) (* one *) $0\nlet z = 1", second),
        ("f ~len:(1 + 2) !r.x $0", second),
        ("f 1 (2 + $0", second),
        ("f 1 ($0)", second),
        ("f 1 ~len:$0", "len:int"),
        ("f 1 ~len:(2 + $0)", "len:int"),
        ("f 1 2 $0", "len:int"),
        ("f 1 2 ~len:3 $0", ""),
        ("f 1 (List.nth [1] $0", "(n : int)"),
        ("if f 1 $0", second),
        ("f$0", "no call"),
        ("f 1 2 ~len:3 + $0", "no call"),
        ("let g x $0 = x in 1", "no call"),
    ] {
        check(active, &[(&format!("{prelude}{call}"), expected)]);
    }
}
