//! Definitions, declarations and references.

use refrain_driver::Analysis;
use refrain_ide::{Place, declaration, definition, highlights, references};

use crate::fixture::{check, fixture, places};

/// A module with an interface and a client, with the cursor before the `f` of the nth file.
fn project(nth: usize) -> String {
    let files = [
        "--- a.mli\nval #f : int\n",
        "--- a.ml\nlet #f = 1\nlet g = f\n",
        "--- b.ml\nlet y = A.#f",
    ];
    let marked = |(at, file): (usize, &&str)| file.replace('#', if at == nth { "$0" } else { "" });
    files.iter().enumerate().map(marked).collect()
}

fn all_references(analysis: &Analysis, at: Place) -> String {
    places(analysis, references(analysis, at).into_iter().map(|it| it.span))
}

#[test]
fn definitions() {
    check(
        |analysis, at| places(analysis, definition(analysis, at)),
        &[
            ("let x = 1\nlet f x = $0x", "main.ml:2:7"),
            ("let f (x : int) : {r : int | r = $0x} = x", "main.ml:1:8"),
            ("let[@def] f x = x\nlet y = ghost_ ($0f_def 1)", "main.ml:1:11"),
            ("let f ~len = len\nlet y = f ~$0len:1", "main.ml:1:8"),
            ("let f x =\n  let y = x in\n  match $0y with", "main.ml:2:7"),
            (&project(0), "a.ml:1:5"),
            (&project(1), "a.mli:1:5"),
            (&project(2), "a.ml:1:5"),
            (
                "module type S = sig val v : int end\nmodule A : S = struct let v = 1 end\nmodule B : S = struct let v = 2 end\nlet y = B.$0v",
                "main.ml:3:27",
            ),
            ("--- a.mli\ntype t\n--- a.ml\ntype t = int\n--- b.ml\ntype u = A.$0t", "a.ml:1:6"),
        ],
    );
}

#[test]
fn declarations() {
    check(
        |analysis, at| places(analysis, declaration(analysis, at)),
        &[
            (&project(1), "a.mli:1:5"),
            (&project(2), "a.mli:1:5"),
            (&project(3).replace("A.", "$0A."), "a.mli:1:1"),
        ],
    );
}

#[test]
fn definitions_in_the_library() {
    for (text, file, name) in [
        ("let n = List.$0length []", "stdlib/list_base.ml", "length"),
        ("let () = $0print_endline \"\"", "stdlib/stdlib.ml", "print_endline"),
    ] {
        let (analysis, at) = fixture(text);
        let [span] = definition(&analysis, at)[..] else { panic!("{text}") };
        assert_eq!((&*analysis.sources[span.file].name, analysis.sources.text(span)), (file, name));
    }
}

#[test]
fn references_cross_files_and_signatures() {
    let everywhere = "a.mli:1:5 a.ml:1:5 a.ml:2:9 b.ml:1:11";
    check(
        all_references,
        &[
            (&project(0), everywhere),
            (&project(1), everywhere),
            (&project(2), everywhere),
            ("let $0x = 1\nlet f x = x\nlet y = x", "main.ml:1:5 main.ml:3:9"),
            ("let y = $0succ (succ 1)", "main.ml:1:9 main.ml:1:15"),
            ("let f (x : $0'a) : 'a = x\nlet g (x : 'a) = x", "main.ml:1:12 main.ml:1:18"),
        ],
    );
    check(
        |analysis, at| places(analysis, highlights(analysis, at).into_iter().map(|it| it.span)),
        &[(&project(1), "a.ml:1:5 a.ml:2:9")],
    );
}
