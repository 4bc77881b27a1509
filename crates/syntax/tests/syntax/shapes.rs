//! The trees of valid programs. Most tests say that two spellings give the same tree.

use refrain_diagnostics::FileId;
use refrain_syntax::ast::*;

use crate::{TOUR, shape, valid};

/// Each line of `table` is `a  ~  b`, to be put after `prefix`.
#[track_caller]
fn same(prefix: &str, table: &str) {
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (a, b) = line.split_once("  ~  ").expect("two spellings");
        let tree = |text| shape(&valid(&format!("{prefix}{text}")));
        assert_eq!(tree(a), tree(b), "{line}");
    }
}

fn binding(text: &str) -> Binding {
    match valid(text).remove(0).kind {
        ItemKind::Let(mut group) => group.bindings.remove(0),
        other => panic!("not a let: {other:?}"),
    }
}

fn literal(text: &str) -> Literal {
    match binding(&format!("let _ = {text}")).function.body.kind {
        ExprKind::Literal(literal) => literal,
        other => panic!("not a literal: {other:?}"),
    }
}

fn words(modes: &Modes) -> Vec<&str> {
    modes.iter().map(|mode| mode.text.as_str()).collect()
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let tree = shape(&valid(TOUR));
    assert_eq!(shape(&valid(&TOUR.replace('\n', "\r\n"))), tree);
    assert_eq!(shape(&valid(&format!("\u{feff}{}", TOUR.trim_end()))), tree);
    assert_eq!(literal("\"a\r\nb\\\r\n  c\""), Literal::String(b"a\nbc".into()));
}

#[test]
fn operators() {
    same(
        "let _ = ",
        "a + b  ~  ( + ) a b
        a - b - c * d / e  ~  (a - b) - ((c * d) / e)
        a * b lsl c ** d mod e  ~  (a * (b lsl (c ** d))) mod e
        a :: b + c :: d @ e ^ f  ~  (a :: ((b + c) :: d)) @ (e ^ f)
        a :: b  ~  (::) (a, b)
        a = b === c |> d  ~  ((a = b) === c) |> d
        a || b && c ==> d ==> e, f  ~  ((a || (b && c)) ==> (d ==> e)), f
        a := b, c := d  ~  a := ((b, c) := d)
        - f x ** y  ~  (( ~- ) (f x)) ** y
        f -1  ~  f - 1
        f !a.b.(c) ~-d  ~  f (((!a).b).(c)) (- d)
        Some a.b :: c  ~  (Some (a.b)) :: c
        ghost_ a.b + c  ~  (ghost_ (a.b)) + c",
    );
}

#[test]
fn constructs_extend_to_the_right() {
    same(
        "let _ = ",
        "if a then if b then c else d  ~  if a then (if b then c else d)
        if a then b; c  ~  (if a then b); c
        if a then b := c else d, e  ~  if a then (b := c) else (d, e)
        if a then let x = b in c; d else e  ~  if a then (let x = b in (c; d)) else e
        a + let x = b in c; d  ~  a + (let x = b in (c; d))
        a + b.c <- d, e; f  ~  (a + (b.c <- (d, e))); f
        function A -> match b with C -> d | E -> f  ~  function A -> (match b with C -> d | E -> f)
        function A -> fun b -> c; d | E -> f  ~  function A -> (fun b -> (c; d)) | E -> f
        [a; fun b -> c; d]  ~  [a; (fun b -> (c; d))]
        forall_ (i : t) -> a ==> b  ~  forall_ (i : t) -> (a ==> b)",
    );
}

#[test]
fn sugar() {
    same(
        "let _ = ",
        "begin a; b; end  ~  (a; b)
        { M.a; b = c; }  ~  { M.a = a; b = c }
        f ~a ?b  ~  f ~a:a ?b:b
        fun ~a ?(b : t = c) -> d  ~  fun ~a:a ?b:(b : t = c) -> d
        M.(a)  ~  let open M in a
        let refine_ a = b in c  ~  let a = b in c
        #(a, #{ b = c.#d })  ~  (a, { b = c.d })
        (a [@inline never] [@x.y [z]]) [@@warning \"-1\"]  ~  a",
    );
    same("", "let (x : t @ total) = a  ~  let x @ total : t = a");
    same("", "let x : t :> u = a  ~  let x = (a : t :> u)");
    same("", "module F (X : S) : T = M  ~  module F = functor (X : S) -> (M : T)");
}

#[test]
fn patterns() {
    same(
        "let f = function ",
        "a :: b, c | d -> ()  ~  (((a :: b), c) | d) -> ()
        A | B as x, y -> ()  ~  (((A | B) as x), y) -> ()
        Some Some x :: y -> ()  ~  (Some (Some x)) :: y -> ()
        exception A | B -> ()  ~  (exception A) | B -> ()",
    );
}

#[test]
fn types() {
    same(
        "type t = ",
        "a * b list -> c -> d  ~  (a * (b list)) -> (c -> d)
        {n : int | n > 0} list  ~  ({n : int | (n > 0)}) list
        local_ a -> b  ~  a @ local -> b
        (l:a -> b)  ~  l:a -> b",
    );
}

#[test]
fn a_mode_after_an_arrow_is_that_of_its_result() {
    let arrow_and_modes = |text| {
        let Binding { modes, function, .. } = binding(text);
        let Some(TypeKind::Arrow(arrow)) = function.result.map(|t| t.kind) else {
            panic!("{text}")
        };
        (arrow, modes)
    };
    let (arrow, modes) = arrow_and_modes("let f : l:(x : a) @ once -> b @ ghost = g");
    assert!(matches!(arrow.label, ArgumentLabel::Labelled(_)) && arrow.binder.is_some());
    assert_eq!([words(&arrow.domain_modes), words(&arrow.codomain_modes)], [["once"], ["ghost"]]);
    assert!(modes.is_empty());
    let (arrow, modes) = arrow_and_modes("let f : (a -> b) @ total = g");
    assert!(arrow.codomain_modes.is_empty() && words(&modes) == ["total"]);
}

#[test]
fn a_binding_keeps_its_parts_apart() {
    let text = "let[@opaque] (f @ total) (x : t @ local) : u @ ghost = x [@@raises nothing]";
    let Binding { pattern, modes, function, attributes, span } = binding(&format!("{text}  \n"));
    assert!(matches!(pattern.kind, PatternKind::Variable(name) if name.text == "f"));
    assert_eq!([words(&modes), words(&function.result_modes)], [["total"], ["ghost"]]);
    let ParameterKind::Value(x) = &function.parameters[0].kind else { panic!("not a value") };
    assert!(x.annotation.is_some() && words(&x.modes) == ["local"]);
    let kinds: Vec<_> = attributes.into_iter().map(|attribute| attribute.kind).collect();
    assert_eq!(kinds, [AttributeKind::Opaque, AttributeKind::Raises(Vec::new())]);
    assert_eq!(span.range(), 0..text.len());
}

#[test]
fn literals() {
    let min_int = -1 << 62;
    assert_eq!(literal("-4611686018427387904"), Literal::Int(min_int));
    assert_eq!(literal("4_611_686_018_427_387_904"), Literal::Int(min_int));
    assert_eq!(literal("0x7fff_ffff_ffff_ffff"), Literal::Int(-1));
    assert_eq!(literal("- - 0b101"), Literal::Int(5));
    assert_eq!(literal("-1_000Z"), Literal::Bigint((-1000).into()));
    assert_eq!(literal("-. 1.e2"), Literal::Float(-100.0));
    assert_eq!(literal("0x1.8p3"), Literal::Float(12.0));
    assert_eq!(literal(r"'\o101'"), Literal::Char(b'A'));
    assert_eq!(
        literal(r#""\255\x00\u{e9}é\d""#),
        Literal::String(b"\xff\0\xc3\xa9\xc3\xa9\\d".into())
    );
    assert_eq!(literal(r"{x|\n|}|x}"), Literal::String(br"\n|}".into()));
}

#[test]
fn an_interface_holds_signature_items() {
    let text = "@@ portable\nval x : int\nlet y = x\nmodule M : S\ninclude S";
    let (items, errors) = refrain_syntax::parse_interface(FileId(0), text);
    assert_eq!(errors, []);
    let kinds: Vec<_> = items.into_iter().map(|item| item.kind).collect();
    use ItemKind::*;
    assert!(matches!(
        kinds[..],
        [DefaultModalities(_), Val(_), Let(_), ModuleDeclaration(..), IncludeSignature(..)]
    ));
}

#[test]
fn a_bare_expression_follows_a_double_semicolon() {
    let items = valid("f x;; let a = 1 in a; ;; let b = 2");
    let is_expression: Vec<_> =
        items.iter().map(|item| matches!(item.kind, ItemKind::Expr(_))).collect();
    assert_eq!(is_expression, [true, true, false]);
    assert_eq!(valid(" (* nothing *) "), []);
}
