//! Changes inside one file.

use serde_json::json;

use super::{SORTED, expect};

const CLAMP: &str = "\
let clamp (x : {x : int | x > -5}) : {r : int | 0 <= r && r <= 9} = max 0 (min x 9)
";

fn pair() -> String {
    format!(
        "{SORTED}let pair (a : int) (b : int) : {{r : int list | sorted r && r <> []}} = [min a b; max a b]\n"
    )
}

#[test]
fn a_dropped_conjunct_is_weaker_although_the_code_still_meets_it() {
    let report = expect(CLAMP, &[(" && r <= 9", "")], "fails: weaker A.clamp");
    let witness = json!({ "allowed_by": "new", "values": { "x": "0" }, "result": "10", "condition": "r <= 9" });
    assert_eq!(report["changes"][0]["witnesses"], json!([witness]));
    expect(CLAMP, &[(" : {r : int | 0 <= r && r <= 9}", "")], "fails: weaker A.clamp");
}

#[test]
fn a_stronger_precondition_is_weaker() {
    let report = expect(CLAMP, &[("x > -5", "x >= 0")], "fails: weaker A.clamp");
    let witness = json!({ "allowed_by": "old", "values": { "x": "-1" }, "result": null, "condition": "x >= 0" });
    assert_eq!(report["changes"][0]["witnesses"], json!([witness]));
    expect("let id x = x + 0\n", &[("id x", "id (x : {x : int | x <> 7})")], "fails: weaker A.id");
}

#[test]
fn a_report_quotes_the_whole_header() {
    let header = "let least ~(low : int) ?(by = 1) (x, y) : {r : int | r >= low}";
    let report = expect(
        &format!("{header} = max low (x + y + by)"),
        &[(">= low", "<> low || true")],
        "fails: weaker A.least",
    );
    assert_eq!(report["changes"][0]["old"]["text"], header);
}

#[test]
fn a_gain_and_a_loss_are_incomparable() {
    let report = expect(
        CLAMP,
        &[("x > -5", "x > -9"), ("r <= 9", "r <= 10")],
        "fails: incomparable A.clamp",
    );
    assert_eq!(report["changes"][0]["witnesses"].as_array().unwrap().len(), 2);
}

#[test]
fn more_promises_and_fewer_demands_pass() {
    expect(CLAMP, &[("r <= 9", "r <= 9 && (x = 3 ==> r = 3)")], "passes: stronger A.clamp");
    expect(CLAMP, &[("{x : int | x > -5}", "int")], "passes: stronger A.clamp");
    expect(CLAMP, &[("0 <= r && r <= 9", "r < 10 && r >= 0")], "passes: equivalent A.clamp");
    expect(
        CLAMP,
        &[("let clamp", "let one : {n : int | n > 0} = 1\nlet clamp")],
        "passes: added A.one",
    );
}

#[test]
fn code_layout_names_and_order_do_not_count() {
    let renamed = "(* Hi. *)\r\nlet clamp (n : {m : int | m > -5})\r\n\t: {out : int | (0 <= out) && out <= 9} = 4";
    expect(CLAMP, &[(CLAMP, renamed)], "passes:");
    let both = format!("{CLAMP}{}", pair());
    expect(&both, &[(&both, &format!("{}{CLAMP}", pair()))], "passes:");
    let user = format!("{CLAMP}let use () = clamp 3\nlet three = clamp 3\n");
    expect(&user, &[("= clamp 3", "= 3 + 20")], "passes:");
    expect(&pair(), &[("sorted", "ascending")], "passes: added A.ascending, removed A.sorted");
}

#[test]
fn an_unchanged_recursive_helper_is_the_same_function() {
    let steps = "let rec steps (n : int) (fuel : int list) =
        match fuel with [] -> n | _ :: rest -> steps (if n land 1 = 0 then n / 2 else 3 * n + 1) rest
        let find (fuel : int list) : {r : int | steps r fuel = 1} = failwith \"none\"";
    expect(steps, &[("= 1}", "= 1 && r > 0}")], "passes: stronger A.find");
}

#[test]
fn a_helper_counts_at_any_depth() {
    let report = expect(&pair(), &[("a <= b", "a <= b || a = 1")], "fails: weaker A.pair");
    assert_eq!(report["changes"][0]["reasons"], json!(["it rests on `A.le`, which changed"]));
    assert_eq!(report["changes"][0]["witnesses"][0]["result"], "[1; 0]");
    expect(&pair(), &[("a <= b", "not (a > b)")], "passes:");
    expect(&pair(), &[("le a b && sorted rest", "sorted rest && le a b")], "passes:");
    expect(
        &pair(),
        &[("a <= b", "a < b"), ("min a b; max a b", "0; 1")],
        "passes: stronger A.pair",
    );
    let limit = "let limit = 9\nlet small () : {r : int | r < limit} = 0\n";
    expect(limit, &[("= 9", "= 99")], "fails: weaker A.small");
}

#[test]
fn shadowing_changes_what_a_contract_means() {
    for trick in
        ["let sorted (_ : int list) = true", "open struct let sorted (_ : int list) = true end"]
    {
        expect(&pair(), &[("let pair", &format!("{trick}\nlet pair"))], "fails: weaker A.pair");
    }
    let operator = "open struct let ( <= ) (_ : int) (_ : int) = true end\nlet clamp";
    expect(CLAMP, &[("let clamp", operator)], "fails: weaker A.clamp");
    expect(CLAMP, &[("9)\n", "9)\nlet clamp (x : int) = x\n")], "fails: incomparable A.clamp");
}

#[test]
fn values_that_are_computed_alike_are_not_the_same() {
    let bounds =
        "let low = read_int ()\nlet high = read_int ()\nlet get () : {r : int | r = low} = low\n";
    expect(bounds, &[("r = low} = low", "r = high} = high")], "fails: unknown A.get");
    expect(bounds, &[("} = low", "} = low + 0")], "passes:");
}

#[test]
fn a_law_is_about_the_new_code() {
    let law = "let double (x : int) = x + x\nlet even (x : int) : {u : unit | double x land 1 = 0} = ()\n";
    expect(law, &[("double x land 1 = 0", "true")], "fails: unknown A.even");
    expect(law, &[("x + x", "0")], "fails: unknown A.even");
    expect(law, &[("()\n", "()\nlet double (x : int) = x\n")], "fails: unknown A.even");
    expect(
        law,
        &[("let even (x : int) : {u : unit | double x land 1 = 0} = ()", "")],
        "fails: removed A.even",
    );
    expect(law, &[("x + x", "2 * x")], "passes:");
    expect(law, &[("= 0}", "= 0 && double 0 = 0}")], "passes: stronger A.even");
}

#[test]
fn modes_are_promises() {
    let total =
        "let (next @ total) (x : int) = x + 1\nlet greet () = print_string \"hi\" [@@terminates]\n";
    expect(total, &[("(next @ total)", "next")], "fails: weaker A.next");
    expect(total, &[("[@@terminates]", "")], "fails: weaker A.greet");
    let apply = "let apply (f : int -> int) : {r : int | r >= 0} = max 0 (f 1)\n";
    expect(apply, &[("(f : int -> int)", "(f : (int -> int) @ total)")], "fails: weaker A.apply");
}

#[test]
fn a_plain_type_may_only_become_more_general() {
    let first = "let first (xs : 'a list) : {r : 'a list | List.size r <= 1Z} = []\n";
    expect(first, &[("'a", "int")], "fails: incomparable A.first");
    expect(&first.replace("'a", "int"), &[("int list", "'a list")], "passes: stronger A.first");
    expect(first, &[("<= 1Z", "<= 2Z")], "fails: weaker A.first");
    expect("let helper x = x + 1\n", &[("x + 1", "x ^ \"!\"")], "passes: incomparable A.helper");
}

#[test]
fn invariants_count() {
    let alias = "type digit = {n : int | 0 <= n && n <= 9}\nlet zero () : digit = 0\n";
    expect(alias, &[("<= 9", "<= 10")], "fails: weaker A.digit, weaker A.zero");
    expect(alias, &[("<= 9", "<= 8")], "passes: stronger A.digit, stronger A.zero");

    let range = "type range = { low : int; high : {h : int | low <= h} }\nlet unit () = { low = 0; high = 1 }\n";
    let report = expect(range, &[("low <= h", "true")], "fails: weaker A.range");
    assert_eq!(report["changes"][0]["witnesses"][0]["values"], json!({ "low": "0", "high": "-1" }));
    expect(range, &[("low <= h", "h >= low")], "passes: equivalent A.range");
    expect(range, &[("low <= h", "low < h")], "passes: stronger A.range");
    let taken = format!("{range}let top (r : range) : {{t : int | t >= r.low}} = r.high\n");
    expect(&taken, &[("low <= h", "low < h")], "fails: incomparable A.range");
    expect(&taken, &[("t >= r.low", "t >= r.low && t = r.high")], "passes: stronger A.top");

    let all = format!(
        "{range}let (law @ total) () : {{u : unit | forall_ (r : range) -> r.low <= r.high}} = ()\n"
    );
    expect(&all, &[("low <= h", "low < h")], "fails: incomparable A.range");

    let tree = "type 'a tree = Leaf | Node of 'a tree * 'a
        let rec size t = match t with Leaf -> 0Z | Node (t, _) -> Bigint.succ (size t)
        let one (x : 'a) : {t : 'a tree | size t = 1Z} = Node (Leaf, x)";
    expect(tree, &[("= 1Z", ">= 1Z")], "fails: weaker A.one");
    let other = [("Leaf | Node", "Leaf | Other | Node"), ("Leaf ->", "Leaf | Other ->")];
    expect(tree, &other, "fails: incomparable A.tree, incomparable A.size, incomparable A.one");
}

#[test]
fn an_assumption_is_new_trust() {
    expect(CLAMP, &[("max 0 (min x 9)", "assume_ x")], "fails: assume A.clamp, status A.clamp");
    let tested =
        format!("{SORTED}let check (xs : int list) : {{r : int list | sorted r}} = assume_ xs\n");
    expect(&tested, &[("let check", "\n\nlet check"), ("xs", "ys")], "passes:");
    expect(
        &tested,
        &[("assume_ xs", "if xs = [] then assume_ xs else assume_ xs")],
        "fails: assume A.check",
    );
    expect(&tested, &[("a <= b", "a < b")], "fails: stronger A.check, assume A.check");
    expect(&tested, &[("assume_ xs", "[]")], "passes:");
}

#[test]
fn the_new_version_must_check_as_well_as_the_old() {
    expect(CLAMP, &[("max 0 (min x 9)", "x")], "fails: status A.clamp");
    expect(
        CLAMP,
        &[("let clamp", "let no : {n : int | n > 0} = 0\nlet clamp")],
        "fails: added A.no, status A.no",
    );
    for broken in ["max 0 (", "true"] {
        let report = expect(CLAMP, &[("max 0 (min x 9)", broken)], "fails: problem");
        assert_eq!(report["diagnostics"][0]["file"], "a.ml");
    }
    let unfinished = CLAMP.replace("max 0 (min x 9)", "x");
    expect(&unfinished, &[("= x", "= x + 0")], "passes:");
    expect(&unfinished, &[("0 <= r && r <= 9", "true")], "fails: weaker A.clamp");
}
