//! A broken definition keeps its names, and leaves the others as they were.

use refrain_diagnostics::Kind;
use refrain_syntax::ast::*;

use crate::{TOUR, parse, valid};

/// The names that the items bind, with `!` before those of a broken item.
fn outline(items: &[Item]) -> String {
    let text = |name: &Name| name.text.to_string();
    let variables = |pattern: &Pattern| {
        let parts = match &pattern.kind {
            PatternKind::Tuple(parts) => parts.iter().collect(),
            _ => vec![pattern],
        };
        let variable = |part: &&Pattern| match &part.kind {
            PatternKind::Variable(name) => text(name),
            _ => "_".into(),
        };
        parts.iter().map(variable).collect::<Vec<_>>()
    };
    let declared = |declaration: &TypeDeclaration| {
        let mut names = vec![text(&declaration.name)];
        match &declaration.representation {
            Representation::Abstract => {}
            Representation::Variant(all) => names.extend(all.iter().map(|one| text(&one.name))),
            Representation::Record(all) => names.extend(all.iter().map(|one| text(&one.name))),
        }
        names
    };
    let describe = |item: &Item| {
        let names = match &item.kind {
            ItemKind::Let(group) => {
                group.bindings.iter().flat_map(|b| variables(&b.pattern)).collect()
            }
            ItemKind::Type { declarations, .. } => declarations.iter().flat_map(declared).collect(),
            ItemKind::Val(value) | ItemKind::External(value, _) => vec![text(&value.name)],
            ItemKind::Exception(exception) => vec![text(&exception.name)],
            ItemKind::Module(Some(name), module) => match &module.kind {
                ModuleExprKind::Structure(items) => {
                    vec![format!("{}[{}]", name.text, outline(items))]
                }
                _ => vec![text(name)],
            },
            ItemKind::ModuleType(
                name,
                Some(ModuleType { kind: ModuleTypeKind::Signature(items), .. }),
            ) => {
                vec![format!("{}[{}]", name.text, outline(items))]
            }
            _ => vec!["_".into()],
        };
        format!("{}{}", if item.broken { "!" } else { "" }, names.join(","))
    };
    items.iter().map(describe).collect::<Vec<_>>().join(" ")
}

/// Puts `broken` between two sound definitions, and wants one error, inside it.
#[track_caller]
fn recovers(broken: &str, expected: &str) -> Kind {
    let before = "let a = \"a\"\n";
    let (items, errors) = parse(&format!("{before}{broken}\nlet z =\n  let y = \"z\" in\n  y\n"));
    assert_eq!(outline(&items), format!("a {expected} z"), "{broken}");
    let [error] = &errors[..] else { panic!("{broken}\n{errors:?}") };
    let place = error.span.range();
    assert!(before.len() <= place.start && place.end <= before.len() + broken.len(), "{broken}");
    error.kind()
}

#[test]
fn values_keep_their_names() {
    recovers("let f x = (x + 1", "!f");
    recovers("let f x =", "!f");
    recovers("let f x = g x;", "!f");
    recovers("let f x = 1 in", "!f");
    recovers("let f x = 1 in f 2", "!f");
    recovers("let f x =\n  let y = 1\n  let w = 2\n  y + w", "!f");
    recovers("let (f @ total) (x : = 1", "!f");
    recovers("let ( +! ) x y = x +", "!+!");
    recovers("let (p, q = 1, 2", "!p,q");
    recovers("let rec f x = (g x\nand g x = f x", "!f,g");
    recovers("let[@def f x = x", "!f");
    recovers("let f = 1 [@@decrease f]", "!f");
    recovers("let f = 99999999999999999999", "!f");
    recovers("external f : int -> = \"%identity\"", "!f");
    recovers("f x = if", "!f");
}

#[test]
fn types_keep_their_names() {
    recovers("type 'a t = A | B of 'a * | C of M.t", "!t,A,B,C");
    recovers("type t = { x : int; mutable y : ; w : int", "!t,x,y,w");
    recovers("type t = {n : int | n >}", "!t");
    recovers("type t = A of\nand u = B", "!t,A,u,B");
    recovers("exception E of", "!E");
}

#[test]
fn an_unfinished_match_does_not_take_the_next_item() {
    recovers("let f x = match x with\ntype t = int", "!f t");
    recovers("let f = function\n  | A -> 1\n  |\nexception E", "!f E");
}

#[test]
fn inside_modules() {
    recovers("module M = struct\n  let f = (\n  let g = 1\nend", "M[!f g]");
    recovers("module M = struct\n  let f = begin 1\n  let g = 1\nend", "M[!f g]");
    recovers("module M = struct\n  let f = 1 end\n  let g = 1\nend", "M[!f g]");
    recovers("module M = struct\n  let f = 1\n  let g = 1", "M[f g]");
    recovers("module M = struct\n  let f = 1 [@@inductive]\n  let g = 1\nend", "M[!f g]");
    recovers("module type S = sig\n  val f : int ->\n  val g : int\nend", "S[!f g]");
    recovers("module type S = sig val f : int -> val g : int end", "S[!f g]");
    recovers("module M (X) = struct\n  let f = 1\nend", "!M");
    recovers("let f =\n  let module M = struct\n    let g = (\n  end in\n  1", "!f");
}

#[test]
fn bad_text() {
    recovers("let f = \"never closed", "!f");
    recovers("let f = 1 (* never closed", "!f");
    recovers("(* never closed\n   at all", "!_");
    recovers("let f = 1 § 2", "!f");
    recovers(")", "!_");
}

#[test]
fn the_rest_of_ocaml_is_unsupported() {
    let programs = [
        "let f = object\n  val x = 1\n  method m = let y = x in y\nend",
        "class f = object end",
        "let f = new c",
        "let f o = o#m",
        "let f (o : < m : int >) = o",
        "let f = `A",
        "let f (x : [> `A ]) = x",
        "let f = (module M : S)",
        "let f (module M : S) = 1",
        "let f = lazy 1",
        "let f (lazy x) = x",
        "let f = let* x = o in x",
        "let f = 1L",
        "let f = [%here]",
        "let f = match%ext 1 with _ -> 1",
        "let f a = a.{0}",
        "let f = try 1 with effect E, k -> 2",
        "type f = ..",
        "type f = [ `A | `B ]",
    ];
    for program in programs {
        assert_eq!(recovers(program, "!f"), Kind::Unsupported, "{program}");
    }
    assert_eq!(recovers("type t += A", "!t,A"), Kind::Unsupported);
    assert_eq!(recovers("let ( let* ) o f = f o", "!let*"), Kind::Unsupported);
    assert_eq!(recovers("module rec M : S = struct end", "!M"), Kind::Unsupported);
}

#[test]
fn sound_items_are_the_same_in_a_file_that_is_not() {
    let (mut items, errors) = parse(&format!("{TOUR}let broken = ("));
    assert!(errors.len() == 1 && items.pop().is_some_and(|last| last.broken), "{errors:?}");
    assert_eq!(items, valid(TOUR));
}

#[test]
fn blanking_words_in_one_definition_leaves_the_others_intact() {
    let sound = valid(TOUR);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let victim = sound[random.usize(..sound.len())].span;
        // The keyword stays, since without it the rest would join the definition before.
        let words: Vec<_> = (TOUR[victim.range()].split_inclusive(|c: char| !c.is_alphanumeric()))
            .flat_map(|word| <[_; 2]>::from(word.split_at(word.len() - 1)))
            .filter(|word| !word.trim().is_empty())
            .skip(2)
            .collect();
        let mut text = TOUR.to_owned();
        for _ in 0..random.usize(1..=2) {
            let Some(word) = random.choice(&words) else { continue };
            let start = word.as_ptr().addr() - TOUR.as_ptr().addr();
            text.replace_range(start..start + word.len(), &" ".repeat(word.len()));
        }
        let (items, errors) = parse(&text);
        let damaged = &text[victim.range()];
        for other in sound.iter().filter(|item| item.span != victim) {
            assert!(items.contains(other), "lost {}\nafter {damaged}", &TOUR[other.span.range()]);
        }
        assert!(errors.iter().all(|error| victim.contains(error.span)), "{damaged}\n{errors:?}");
    }
}
