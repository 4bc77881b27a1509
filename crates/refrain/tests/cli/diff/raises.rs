//! Changes to `[@@raises]`.

use super::{edited, expect, expect_of_files};

const CHECKED: &str = "let checked n = if n < 0 then raise Exit else n [@@raises Exit -> n < 1]\n";
const CLAIM: &str = "[@@raises Exit -> n < 1]";

#[test]
fn a_claim_that_allows_more_is_weaker() {
    for wider in
        ["", "[@@raises Exit]", "[@@raises _ -> n < 1]", "[@@raises Exit -> n < 1 | Not_found]"]
    {
        expect(CHECKED, &[(CLAIM, wider)], "fails: weaker A.checked");
    }
    let repository = edited(&[("a.ml", CHECKED)], &[("a.ml", &CHECKED.replace("< 1", "< 2"))]);
    let report = repository.refrain("spec --diff HEAD").stdout;
    let witness = "Only the new version allows the exception of `Exit -> n < 2` for n = 1.";
    assert!(report.contains(witness) && report.contains(CLAIM), "{report}");
}

#[test]
fn a_claim_that_allows_less_is_stronger() {
    expect(CHECKED, &[("< 1", "< 0")], "passes: stronger A.checked");
    expect(CHECKED, &[("< 1", "<= 0")], "passes: equivalent A.checked");
    expect(
        &CHECKED.replace(CLAIM, ""),
        &[("else n", "else n [@@raises Exit]")],
        "passes: stronger A.checked",
    );
    let old = "let same (n : int) = n [@@raises nothing]\n";
    expect(
        old,
        &[("same", "(same @ total)"), (" [@@raises nothing]", "")],
        "passes: stronger A.same",
    );
}

#[test]
fn a_claim_of_an_interface_is_compared_by_its_own_exceptions() {
    let interface = "exception Bad of int\nval f : (n : int) -> int [@@raises Bad m -> m = n]\n";
    let code = "exception Bad of int\nlet f n = if n < 0 then raise (Bad n) else n\n";
    let old = [("a.mli", interface), ("a.ml", code)];
    expect_of_files(
        &old,
        &[("a.mli", &interface.replace("m = n", "m = n && n < 0"))],
        "passes: stronger A.f",
    );
    expect_of_files(
        &old,
        &[("a.mli", &interface.replace("m = n", "m = n | Exit"))],
        "fails: weaker A.f",
    );
}
