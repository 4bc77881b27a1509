//! What the index knows of each name, and of the scope at each place.

use refrain_diagnostics::{FileId, Span};
use refrain_typing::{Item, Namespace, show_shape};

use crate::{Typed, typed};

const FILE: FileId = FileId(0);

/// A program in which each `§` marks a place, and those places.
fn marked(text: &str) -> (Typed, Vec<u32>) {
    let pieces: Vec<_> = text.split('§').collect();
    let ends = pieces.iter().scan(0, |end, piece| {
        *end += piece.len() as u32;
        Some(*end)
    });
    (typed(&pieces.concat()), ends.take(pieces.len() - 1).collect())
}

fn declarations(typed: &Typed, place: u32) -> Vec<Span> {
    let here = typed.index.occurrences_at(FILE, place).filter(|it| it.span.start == place);
    here.filter_map(|it| it.declaration).collect()
}

/// The marked names are all the occurrences of the one that is marked at `binder`.
#[track_caller]
fn one_name(binder: usize, text: &str) {
    let (typed, places) = marked(text);
    let declared = |span: Span| span.file == FILE && span.start == places[binder];
    let all =
        typed.index.occurrences(FILE).iter().filter(|it| it.declaration.is_some_and(declared));
    assert_eq!(all.map(|it| it.span.start).collect::<Vec<_>>(), places, "{text}");
}

#[test]
fn values_lead_to_their_binders() {
    one_name(0, "let §x = 1 let y = §x let x = §x + 1 let z = x");
    one_name(0, "let f (§n : int) : {r : int | r > §n} = §n + 1");
    one_name(0, "let f : (§n : int) -> {r : int | r > §n} = fun n -> n");
    one_name(0, "let rec f (§n) = if §n > 0 then f (§n - 1) else 0 [@@decreases §n]");
    one_name(0, "let f = function (§x, 0) | (0, §x) -> §x | _ -> 0");
    one_name(0, "let[@def] §f x = x + 1 let g () = §f_def (§f 1)");
    one_name(0, "let f () = let mutable §n = 0 in §n <- §n + 1; for i = 0 to §n do () done");
    one_name(0, "let f ~§by = let g ~by = by in g ~§by");
    one_name(0, "type t = C of {a : int} let f (C §r) = (§r.a, C §r)");
    one_name(
        0,
        "module A = struct let §x = 1 end module B = struct include A end open B let y = §x",
    );
    one_name(0, "module F (X : sig end) = struct let §x = 1 end module M = F (List) let y = M.§x");
}

#[test]
fn members_lead_to_the_type_that_was_chosen() {
    one_name(0, "type a = {§x : int; y : int} type b = {x : int} let f {§x; y} = {§x; y}.§x");
    one_name(0, "type a = §A type b = A let f (v : a) = match v with §A -> (§A : a) let b = A");
    one_name(0, "type r = {§low : int; high : {h : int | h > §low}}");
    one_name(0, "type t = C of {§a : int} let f (C r) = C {§a = r.§a}");
    one_name(0, "exception §E exception F = §E let f () = try raise §E with F -> ()");
}

#[test]
fn types_and_modules_lead_to_their_binders() {
    one_name(0, "type 'a §t = Nil | Cons of 'a * 'a §t let f (l : int §t) = l");
    one_name(0, "let f (type §a) (x : §a) : §a = (x : §a)");
    one_name(0, "module §M = struct let x = 1 end module N = §M let y = §M.x + N.x + §M.(x)");
    one_name(0, "module A = struct module §B = struct end end include A module C = §B open A.§B");
    one_name(0, "module type §S = sig end module F (X : §S) : §S = X");
    one_name(0, "module F (§X : sig type t end) = struct type t = §X.t end");
    let shared = "module type S = sig type §t end module F (X : S with type §t = int) = struct type u = X.§t end";
    one_name(0, shared);
}

#[test]
fn library_names_lead_into_the_library() {
    let (typed, places) = marked("let n = §List.§length [§succ 1]");
    let found = places.iter().flat_map(|&place| declarations(&typed, place));
    let found: Vec<_> =
        found.map(|span| (&*typed.sources[span.file].name, typed.sources.text(span))).collect();
    assert_eq!(found, [("List", ""), ("List_base", "length"), ("Stdlib", "succ")]);
}

#[test]
fn a_signature_is_linked_with_its_module() {
    let items = "type t = A of {n : int} module N";
    let (typed, places) = marked(&format!(
        "module M : sig {items} : sig val §x : t end end = struct {items} = struct let §x = A {{n = 1}} end end let y = M.N.§x"
    ));
    let mut names: Vec<_> = typed.index.links().map(|link| link.name.as_str()).collect();
    names.sort();
    assert_eq!(names, ["A", "N", "n", "t", "x"]);
    let link = typed.index.links().find(|link| link.name == "x").unwrap();
    assert_eq!([link.declared.start, link.defined.start], places[..2]);
    assert_eq!(declarations(&typed, places[2]), [link.declared]);
}

#[track_caller]
fn shape_at(text: &str, shape: &str) {
    let (typed, places) = marked(text);
    let found = typed.index.occurrences_at(FILE, places[0]).find_map(|it| it.shape);
    assert_eq!(found.map(|it| show_shape(&typed.program, it)).as_deref(), Some(shape), "{text}");
}

#[test]
fn a_use_has_its_own_shape() {
    shape_at("let n = List.§length [true]", "bool list -> int");
    shape_at("let f (r : int ref) = r.§contents", "int");
    let (typed, places) = marked("let f n = (n + 1, true)§");
    let (_, shape) = typed.index.expression_ending_at(FILE, places[0]).unwrap();
    assert_eq!(show_shape(&typed.program, shape), "int * bool");
}

#[test]
fn the_rest_of_a_definition_outlives_an_error() {
    shape_at("let f n = let a = n + true in let b = [a] in §b", "int list");
    shape_at("let f n = oops (§n + 1)", "int");
    shape_at("let f v = match v with Oops n -> §n + 1", "int");
    shape_at("let f (a : oops) n = §n ^ a", "string");
    shape_at("let f : int = fun n -> §n +. 1.", "float");
    shape_at("let f n = let a = n + 1 in [§a] @ (", "int");
}

/// The values of the file itself.
fn own(items: Vec<&Item>) -> String {
    let is_own = |it: &&Item| it.declaration.is_some_and(|span| span.file == FILE);
    let values = items.into_iter().filter(is_own).filter(|it| it.namespace == Namespace::Value);
    values.map(|it| it.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn in_scope(text: &str, names: &[&str]) {
    let (typed, places) = marked(text);
    let scope = |&place| own(typed.index.scope_at(&typed.sources, FILE, place));
    assert_eq!(places.iter().map(scope).collect::<Vec<_>>(), names, "{text}");
}

#[test]
fn a_scope_has_what_is_bound_around_a_place() {
    in_scope("§let f a = let b = §a in § b §\n\n§\nlet g = f§", &["", "a", "b a", "b a", "f", "f"]);
    in_scope("let f = function Some a -> a § | None -> §0", &["a", ""]);
    in_scope("let f a (b : {v : int | §v > a}) = b", &["v a"]);
    in_scope("module M = struct let a = 1\n§\nend\nlet b = M.(§a)\n§", &["a", "a", "b"]);
    in_scope("let a = 1 let f a = oo§ps", &["a"]);
    in_scope("let f a = let b = a in §", &["b a"]);
}

#[test]
fn a_path_gives_the_members_of_its_module() {
    let (typed, places) =
        marked("module M = struct module N = struct let a = List.rev [] end end let b = §1");
    let members = |path| typed.index.members(&typed.sources, FILE, places[0], path);
    assert_eq!(members(&["M", "N"]).map(own).as_deref(), Some("a"));
    assert!(members(&["Stdlib", "List"]).unwrap().iter().any(|it| it.name == "map"));
    assert!(members(&["N"]).is_none());
}
