//! The facts and goals at the cursor, which `$` marks, and the values along a failing path.

use std::path::Path;

use refrain_driver::{Analysis, Options, Project, check_text};

/// The facts, a rule, and the goals.
fn shown(marked: &str) -> String {
    let (offset, text) = (marked.find('$').expect("there is a cursor"), marked.replace('$', ""));
    let options = Options { index: true, ..Options::default() };
    let analysis = Analysis::new(&Project::in_memory(&[("main.ml", &text)]), options);
    let file = analysis.file(Path::new("main.ml")).expect("it is in the project");
    match refrain_ide::goal(&analysis, file, offset as u32) {
        Some(goal) => [goal.facts, vec!["|-".into()], goal.goals].concat().join("\n"),
        None => "nothing".into(),
    }
}

#[test]
fn a_branch_knows_its_condition_and_owes_the_result() {
    let abs =
        "let abs (x : {n : int | n > min_int}) : {r : int | r >= 0} = if x < 0 then -x else x";
    assert_eq!(shown(&abs.replace("-x", "-$x")), "x > min_int\nx < 0\n|-\n-x >= 0");
    assert_eq!(shown(&format!("{abs}$")), "x > min_int\nnot (x < 0)\n|-\nx >= 0");
    assert_eq!(shown(&abs.replace("if", "$if")), "x > min_int\n|-\nr >= 0");
    assert_eq!(shown(&abs.replace("abs", "a$bs")), "x > min_int\n|-\nr >= 0");
}

#[test]
fn patterns_bindings_and_contracts_give_facts() {
    let text = "let root (n : {n : int | n >= 0}) : {r : int | r <= n} = n
        let f (xs : int list) : {r : int | r < 9} =
          match xs with
          | [] -> 0
          | x :: rest ->
            let y = root x in
            y";
    assert_eq!(shown(&text.replace("root x", "ro$ot x")), "xs = x :: rest\n|-\nx >= 0\nr < 9");
    assert_eq!(shown(&format!("{text}$")), "xs = x :: rest\nroot x <= x\ny = root x\n|-\ny < 9");
    assert_eq!(shown(&text.replace("[] ->", "[$] ->")), "xs = []\n|-\n0 < 9");
}

#[test]
fn total_code_owes_the_domain_of_each_operation() {
    assert_eq!(shown("let (f @ total) (n : int) (d : int) = n $/ d"), "|-\nd <> 0");
}

#[test]
fn a_loop_knows_its_invariant_and_owes_it() {
    let text = "let f (n : int) =
          let count = ref 0 in
          for[@invariant !count = i] i = 0 to n - 1 do
            incr count;
            ignore i
          done";
    let (range, owed) = ("0 <= i && i <= n - 1", "|-\n!count = i (* after this turn *)");
    assert_eq!(shown(&text.replace("incr", "$incr")), format!("{range}\n!count = i\n{owed}"));
    let later = format!("{range}\n!count = i (* of the earlier count *)\n{owed}");
    assert_eq!(shown(&text.replace("ignore", "$ignore")), later);
}

#[test]
fn a_fact_about_a_hidden_name_says_so() {
    let text = "let f (x : {n : int | n > 0}) = let x = 0 - x in $x";
    assert_eq!(shown(text), "x > 0 (* of the earlier x *)\nx = 0 - x (* of the earlier x *)\n|-");
}

#[test]
fn half_written_code_has_a_goal_too() {
    assert_eq!(
        shown("let f (x : int) : {r : int | r > x} = if x < 0 then 0 else $"),
        "not (x < 0)\n|-\nr > x"
    );
}

#[test]
fn a_type_has_none() {
    assert_eq!(shown("type t = $int"), "nothing");
}

/// The text with the hints of its first error in it.
fn traced(text: &str) -> String {
    let report = check_text("main.ml", text, Options::default()).expect("it is checked");
    let mut shown = text.to_owned();
    for hint in report.diagnostics[0].trace.iter().rev() {
        shown.insert_str(hint.span.end as usize, &format!("«{}»", hint.message));
    }
    shown
}

fn assert_trace(expected: &str) {
    let plain: String = expected.split(['«', '»']).step_by(2).collect();
    assert_eq!(traced(&plain), expected);
}

#[test]
fn a_trace_follows_the_failing_branch() {
    assert_trace(
        "let abs (x«= min_int» : int) : {r : int | r >= 0} = if x < 0«is true» then -x«= min_int» else x",
    );
}

#[test]
fn a_trace_is_of_the_call_that_failed() {
    assert_trace(
        "let rec count (xs«= [0]» : int list) : {r : int | r <> 1} =
           match xs with [] -> 0 | x«= 0» :: rest«= []» -> let n«= 0» = count rest in n + 1«= 1»",
    );
}

#[test]
fn a_trace_has_the_last_turn_of_a_loop() {
    assert_trace(
        "let small (n : {n : int | n < 2}) = ignore n
         let f () = for i«= 2» = 0 to 5 do if i = 0«is false» then (let j = i + 1 in small j) else small i«= 2» done",
    );
}
