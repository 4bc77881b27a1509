//! Half-written code keeps a tree, with holes for what is missing.

use std::collections::BTreeSet;
use std::ops::Range;

use refrain_diagnostics::{Diagnostic, FileId};
use refrain_syntax::ast::*;
use refrain_syntax::{Lexeme, Token, parse_interface, tokens};

use crate::{TOUR, parse, shape, valid};

/// The tree as text, in which the name `hole` stands for whatever is missing.
fn with_holes(items: &[Item]) -> String {
    let mut text = shape(&items).replace("broken: true", "broken: false");
    text = text.replace("\"hole\"", "\"\"").replace("\"Hole\"", "\"\"");
    let name = r#"Name { text: "", span:  }"#;
    let path = format!("Path {{ modules: [], name: {name} }}");
    for node in [
        format!("Variable({path})"),
        format!("Variable({name})"),
        format!("Named({path}, [])"),
        format!("Path({path})"),
    ] {
        text = text.replace(&node, "Error");
    }
    text
}

/// Each line of `table` is `broken  ~  finished`, to be put in place of the `%` of `around`.
/// A `¶` is a line break.
#[track_caller]
fn repairs_with(parse: fn(&str) -> (Vec<Item>, Vec<Diagnostic>), around: &str, table: &str) {
    let wrong = table.lines().map(str::trim).filter(|line| {
        let (broken, finished) = line.split_once("  ~  ").expect("two spellings");
        let [(broken, errors), (finished, none)] =
            [broken, finished].map(|text| parse(&around.replace('%', &text.replace('¶', "\n"))));
        assert!(none.is_empty(), "{line}\n{none:?}");
        let is_marked = shape(&broken).contains("broken: true");
        !(errors.len() == 1 && is_marked && with_holes(&broken) == with_holes(&finished))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0], "in {around}");
}

#[track_caller]
fn repairs(around: &str, table: &str) {
    repairs_with(parse, around, table);
}

const UNFINISHED_EXPRESSIONS: &str = "match x  ~  match x with hole -> hole
    match x with  ~  match x with hole -> hole
    match x with |  ~  match x with hole -> hole
    match x with Some y  ~  match x with Some y -> hole
    match x with Some y ->  ~  match x with Some y -> hole
    match x with Some y when y  ~  match x with Some y when y -> hole
    match x with Some y -> | None -> 0  ~  match x with Some y -> hole | None -> 0
    match x with Some (y, -> y  ~  match x with Some (y, hole) -> y
    match x | None -> 0  ~  match x with None -> 0
    if x  ~  if x then hole
    if x then  ~  if x then hole
    if x then else 1  ~  if x then hole else 1
    g (x + 1  ~  g (x + 1)
    g [x; (1  ~  g [x; 1]
    begin g x  ~  g x
    x +  ~  x + hole
    x + * 2  ~  x + hole * 2
    List.  ~  List.hole
    g (x.) 1  ~  g x.hole 1
    g ~  ~  g ~hole
    g ~l:  ~  g ~l:hole
    { x with  ~  { x with hole }
    { a = 1; b =  ~  { a = 1; b = hole }
    (x :  ~  (x : hole)
    (x : {n : int |  ~  (x : {n : int | hole})
    (x : {n : int  ~  (x : {n : int | hole})
    fun y  ~  fun y -> hole
    for i = 0  ~  for i = 0 to hole do hole done
    g x ] 1  ~  g x 1
    g x § 1  ~  g x 1";

#[test]
fn an_expression_is_finished_wherever_it_stands() {
    for around in [
        "let f x = %",
        "let f x =\n  %\n\nlet z = 1",
        "let f x =\n  let y = % in\n  y",
        "let rec f x = %\nand g x = 1",
        "module F (X : S) = struct\n  module M = struct\n    let f x = %\n    let z = 1\n  end\nend",
    ] {
        repairs(around, UNFINISHED_EXPRESSIONS);
    }
}

#[test]
fn indentation_says_where_a_local_definition_stops() {
    repairs(
        "let f x =\n  %\nlet z = 1",
        "let y = 1¶  g y  ~  let y = 1 in g y
        let y = 1¶  let w = 2¶  y + w  ~  let y = 1 in let w = 2 in y + w
        let y =¶  g x  ~  let y = hole in g x
        let y =¶  let w = 2 in¶  w  ~  let y = hole in let w = 2 in w
        let y¶  let w = 2 in¶  w  ~  let y = hole in let w = 2 in w
        let y = x.¶  g y  ~  let y = x.hole in g y
        let y = g (List.¶  g y  ~  let y = g List.hole in g y
        let y =¶    let w = 2¶    w¶  in¶  y  ~  let y = let w = 2 in w in y
        let y = 1 in  ~  let y = 1 in hole
        List.¶  let y = 1 in¶  y  ~  List.hole; let y = 1 in y
        g x¶  if x then 1 else 2  ~  g x; if x then 1 else 2
        g \"text¶  |> h  ~  g hole |> h
        g x (* text  ~  g x
        match x with¶  | A -> (g¶  | B -> 2  ~  match x with A -> g | B -> 2
        match x with¶  | A -> 1¶  B y -> y  ~  match x with A -> 1 | B y -> y",
    );
}

#[test]
fn declarations_and_modules() {
    repairs(
        "%\nlet z = 1",
        "type t = A of | B  ~  type t = A of hole | B
        type t = { a : int b : int }  ~  type t = { a : int; b : int }
        type t = {n : int | n >  ~  type t = {n : int | n > hole}
        open List.  ~  open List.Hole
        module M = F (struct let a = 1 end  ~  module M = F (struct let a = 1 end)
        module F (X : ) = struct let a = 1 end  ~  module F (X : hole) = struct let a = 1 end",
    );
    repairs_with(
        |text| parse_interface(FileId(0), text),
        "module M : sig\n  %\n  val z : int\nend",
        "val f : int ->  ~  val f : int -> hole
        val f : (x : int) -> {r : int | r > List.  ~  val f : (x : int) -> {r : int | r > List.hole}
        val f  ~  val f : hole",
    );
}

#[test]
fn a_guessed_header_is_kept_from_callers() {
    repairs(
        "%\nlet z = 1",
        "let f x y  ~  let f = (fun x y -> hole); hole
        let f (x : ) = x  ~  let f = (fun (x : hole) -> x); hole
        let f (x : {n : int | n =  ~  let f = (fun (x : {n : int | n = hole}) -> hole); hole
        let f : int -> = g  ~  let f = (g : int -> hole); hole",
    );
}

#[test]
fn a_hole_holds_the_blanks_where_it_would_be_typed() {
    let text = "let f x =\n  \n(** Next. *)\nlet g = 1";
    let ItemKind::Let(group) = &parse(text).0[0].kind else { panic!("not a let") };
    assert_eq!(&text[group.bindings[0].function.body.span.range()], "\n  \n");
}

#[test]
fn tokens_include_what_the_grammar_never_sees() {
    use Token::*;
    let kinds: Vec<_> = tokens("(** a *) x [@b] \"c\nlet y").iter().map(|at| at.token).collect();
    let expected = [Comment, Lower, LeftAttribute, Lower, RightBracket, UnclosedString, Let, Lower];
    assert_eq!(kinds, expected);
}

/// The tour, and the examples that are not whole projects, which are too long to damage throughout.
fn programs() -> Vec<String> {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"));
    let folders = examples.unwrap().map(|folder| folder.unwrap().path());
    let small = folders.filter(|folder| !folder.join("refrain.toml").exists());
    let folders = small.filter_map(|folder| folder.read_dir().ok());
    let mut paths: Vec<_> = folders.flatten().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ml"));
    paths.sort();
    let texts = paths.iter().map(|path| std::fs::read_to_string(path).unwrap());
    texts.chain([TOUR.into()]).collect()
}

/// The spans in a tree.
fn spans(tree: &impl std::fmt::Debug) -> BTreeSet<(usize, usize)> {
    let bytes = |text: &str| {
        let (start, rest) = text.split_once(", end: ")?;
        Some((start.parse().ok()?, rest.split_once(' ')?.0.parse().ok()?))
    };
    format!("{tree:?}").split("start: ").filter_map(bytes).collect()
}

/// In how many trials a damaged item kept all its names, and its neighbours were unchanged.
#[derive(Debug, Default)]
struct Survival {
    trials: usize,
    names: usize,
    neighbours: usize,
}

/// Blanks each of the `gaps` of each item in turn, and parses it between its neighbours.
/// `gaps` is given the item's tokens.
fn survival(mut gaps: impl FnMut(&[Range<usize>]) -> Vec<Range<usize>>) -> Survival {
    let mut survival = Survival::default();
    for program in programs() {
        let places: Vec<_> = valid(&program).iter().map(|item| item.span.range()).collect();
        for (index, place) in places.iter().enumerate() {
            let start = places[index.saturating_sub(1)].start;
            let text = &program[start..places.get(index + 1).unwrap_or(place).end];
            let mut neighbours = valid(text);
            let victim = neighbours.remove(index.min(1));
            let mut words = tokens(text);
            words.retain(|word| (victim.span.start..victim.span.end).contains(&word.start));
            let bytes = |word: &Lexeme| word.start as usize..word.end as usize;
            let all: Vec<_> = words.iter().map(bytes).collect();
            let in_tree = spans(&victim);
            words.retain(|word| {
                word.token == Token::Lower
                    && in_tree.contains(&(word.start as usize, word.end as usize))
            });

            for gap in gaps(&all) {
                let mut damaged = text.to_owned();
                damaged.replace_range(gap.clone(), &" ".repeat(gap.len()));
                let (mut items, _) = parse(&damaged);
                survival.trials += 1;
                survival.neighbours +=
                    usize::from(neighbours.iter().all(|item| items.contains(item)));
                items.retain(|item| !neighbours.contains(item));
                let kept = spans(&items);
                let is_kept = |name: Range<usize>| {
                    gap.contains(&name.start) || kept.contains(&(name.start, name.end))
                };
                survival.names += usize::from(words.iter().map(bytes).all(is_kept));
            }
        }
    }
    println!("{survival:?}");
    survival
}

#[test]
fn every_prefix_of_a_definition_keeps_its_names_and_its_neighbours() {
    let Survival { trials, names, neighbours } = survival(|words| {
        let end = words[words.len() - 1].end;
        words.iter().map(|word| word.end..end).collect()
    });
    assert!(names * 100 >= trials * 99 && neighbours * 1000 >= trials * 998);
}

#[test]
fn a_definition_that_lacks_a_token_keeps_its_names_and_its_neighbours() {
    let mut random = fastrand::Rng::with_seed(3);
    // The keyword stays, since without it the rest would join the definition before.
    let Survival { trials, names, neighbours } =
        survival(|words| random.choose_multiple(words[1..].iter().cloned(), 20));
    assert!(names * 100 >= trials * 96 && neighbours * 1000 >= trials * 998);
}
