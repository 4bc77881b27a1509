//! What the core language is made of, where later stages rely on it.

use refrain_ir::{ExprKind, Node, Program};

use crate::{Typed, accepted, typed};

/// The kinds of the expressions in the last definition, parents first.
fn outline(text: &str) -> String {
    let typed = accepted(text);
    let nodes = typed.program.descendants(Node::Expr(typed.last_binding().value));
    nodes.filter_map(|node| describe(&typed.program, node)).collect::<Vec<_>>().join(" ")
}

fn describe(program: &Program, node: Node) -> Option<String> {
    let Node::Expr(expr) = node else { return None };
    Some(match &program[expr].kind {
        ExprKind::Var(used) if program[used.var].name.is_empty() => "_".into(),
        ExprKind::Var(used) => program[used.var].name.to_string(),
        ExprKind::Lambda(lambda) => format!("Lambda{}", lambda.parameters.len()),
        ExprKind::Construct { constructor, .. } => format!("<{}>", program[*constructor].name),
        ExprKind::Primitive { op, .. } => op.name().into(),
        other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    })
}

#[test]
fn functions() {
    assert_eq!(outline("let f a = fun b -> function c -> a"), "Lambda3 Match _ a");
    assert_eq!(outline("let f a : _ = fun b -> a"), "Lambda1 Lambda1 a");
    assert_eq!(outline("let f ?(a = 1) () = a"), "Lambda2 Let Match _ _ Constant a");
    assert_eq!(outline("let plus = ( + )"), "Lambda2 %addint _ _");
}

#[test]
fn applications() {
    let f = "let f ?o ~a ~b () = a + b let x = 1 let y = 2 ";
    assert_eq!(outline(&format!("{f} let r = f ~b:x () ~a:y")), "Apply f <None> y x Constant");
    assert_eq!(
        outline(&format!("{f} let r = f ~o:x ~b:(-y)")),
        "Let %negint y Let <Some> x Lambda1 Apply f _ _ _"
    );
    assert_eq!(outline("let f x = x |> succ |> max x"), outline("let f x = max x (succ x)"));
    assert_eq!(outline("let f a b = a && b"), "Lambda2 Connective a b");
    assert_eq!(outline("let ( && ) a b = a let f a b = a && b"), "Lambda2 Apply && a b");
}

#[test]
fn left_to_right_orders() {
    let scrutinee = "let f x = match -x, x, x + x with _ -> ()";
    assert_eq!(
        outline(scrutinee),
        "Lambda1 Let %negint x Let %addint x x Match Tuple _ x _ Constant"
    );
    let handled = "let f x = match -x, x with _ -> () | exception _ -> ()";
    assert_eq!(outline(handled), "Lambda1 Match Tuple %negint x x Constant Constant");
}

#[test]
fn lemmas() {
    assert_eq!(outline("let[@def] f x y = x + y"), "Lambda2 Unfold Apply f x y Constant");
    assert_eq!(
        outline("let l p q : {u : unit | p ==> q} = ghost_ ()"),
        "Lambda2 Connective p q Ghost If p Constant Constant"
    );
    let annotated = "let l : (p : bool) -> {u : unit | p ==> p} = fun a -> ghost_ ()";
    assert_eq!(outline(annotated), "Lambda1 Ghost Let a If p Constant Constant");
}

#[test]
fn a_measure_takes_patterns_apart() {
    let typed = accepted("let rec f (a, b) c = f (a, b - 1) c [@@decreases (c, b)]");
    let components = typed.last_binding().measure.iter();
    let tops: Vec<_> =
        components.filter_map(|&expr| describe(&typed.program, Node::Expr(expr))).collect();
    assert_eq!(tops, ["c", "Match"]);
}

fn generics(typed: &Typed) -> usize {
    typed.program[typed.program.bound_var(typed.last_binding()).unwrap()].generics.len()
}

#[test]
fn generics_and_instances() {
    assert_eq!(generics(&accepted("let law () : {u : unit | List.rev [] === []} = ()")), 1);
    assert_eq!(generics(&accepted("let f (x : {x : int | let id y = y in id true}) = x")), 0);
    assert_eq!(generics(&accepted("let cell = ref []")), 0);
    let Typed { program, .. } = accepted("let rec f : 'a. 'a -> 'b -> 'b = fun x y -> f [x] y");
    for expr in program.arenas.exprs.values() {
        if let ExprKind::Var(used) = &expr.kind
            && program[used.var].name == "f"
        {
            assert_eq!(used.shapes.len(), program[used.var].generics.len());
        }
    }
}

#[test]
fn definitions_follow_what_they_use() {
    let Typed { program, .. } = typed("let a = 1 let b = Printf.sprintf \"%d\" (List.length [a])");
    for (id, _) in program.definitions() {
        assert!(program.dependencies(id).iter().all(|&used| used < id));
    }
    let names = program.definitions().flat_map(|(_, definition)| &definition.names);
    assert!(names.map(|(name, _)| name).any(|name| name == "List.Refined.hd"));
}

fn is_exhaustive(cases: &str) -> bool {
    let typed = accepted(&format!("type t = A | B of t * bool let f = function {cases}"));
    let (_, body) = typed.program.spine(typed.last_binding().value);
    matches!(typed.program[body].kind, ExprKind::Match { exhaustive: true, .. })
}

#[test]
fn exhaustiveness() {
    for (cases, last) in [
        ("[] -> 0 | [_] -> 1", "_ :: _ :: _ -> 2"),
        ("(true, _) | (_, true) -> 0", "(false, false) -> 1"),
        ("A | B (A, _) -> 0 | B (_, true) -> 1", "B (B _, (false : bool)) -> 2"),
        ("Some n when n > 0 -> 0 | None -> 1", "Some _ -> 2"),
        ("'\\000' .. 'a' -> 0 | 'c' .. '\\255' -> 1", "'b' -> 2"),
        ("0 -> 0 | 1 -> 1", "_ as n -> n"),
        ("[||] -> 0 | [| _ |] -> 1", "_ -> 2"),
        ("Not_found -> 0", "_ -> 1"),
        ("{contents = (true, ())} -> 0", "{contents = (false, ())} -> 1"),
    ] {
        assert!(!is_exhaustive(cases), "{cases}");
        assert!(is_exhaustive(&format!("{cases} | {last}")), "{cases} | {last}");
    }
}
