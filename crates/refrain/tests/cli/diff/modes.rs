//! Changes to modes and kinds.

use super::expect;

const PERMIT: &str = "\
module Permit : sig
  type t : immutable_data
  val grant : int -> t @ unique @@ portable
  val spend : t @ aliased -> int
end = struct
  type t = { level : int }
  let grant level = { level }
  let spend p = p.level
end
";

#[test]
fn a_lost_mode_or_kind_fails() {
    expect(PERMIT, &[(" @@ portable", "")], "fails: weaker A.Permit.grant");
    expect(PERMIT, &[(" @ unique", "")], "fails: weaker A.Permit.grant");
    expect(PERMIT, &[("aliased", "unique")], "fails: weaker A.Permit.spend");
    expect(
        PERMIT,
        &[("immutable_data", "value mod portable contended")],
        "fails: weaker A.Permit.t",
    );
}

#[test]
fn an_inferred_mode_counts_where_there_is_a_specification() {
    let old = "let eat (xs : int list @ unique) = ()\n\
               let one (xs : int list) : {n : int | n = 1} = ignore xs; 1\n";
    expect(old, &[("ignore xs", "eat xs")], "fails: weaker A.one");
    expect(&old.replace("{n : int | n = 1}", "int"), &[("ignore xs", "eat xs")], "passes:");
}

#[test]
fn a_gained_mode_passes() {
    expect(PERMIT, &[("aliased", "local")], "passes: stronger A.Permit.spend");
    expect(PERMIT, &[(" @ aliased", "")], "passes: equivalent A.Permit.spend");
    expect(
        &PERMIT.replace(" @ unique", ""),
        &[("t @@", "t @ unique @@")],
        "passes: stronger A.Permit.grant",
    );
}
