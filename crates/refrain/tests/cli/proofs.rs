//! `--show-proofs` and `--profile`.

use crate::project;

const FUNCTIONS: &str = "\
type 'a bag = Empty | With of { item : 'a; rest : 'a bag }
let rec join a b = match a with Empty -> b | With { item; rest } -> With { item; rest = join rest b }
let rec turn a =
  match a with Empty -> Empty | With { item; rest } -> join (turn rest) (With { item; rest = Empty })
let rec count a = match a with Empty -> 0Z | With { rest; _ } -> Bigint.add 1Z (count rest)
";
const CLAIMS: [&str; 2] = [
    "let (twice @ total) a : {u : unit | turn (turn a) === a} = ()\n",
    "let (counts @ total) a : {u : unit | count (turn a) = count a} = ()\n",
];

#[test]
fn the_lemmas_found_can_be_pasted_in() {
    for claim in CLAIMS {
        let first = project(&[("a.ml", format!("{FUNCTIONS}{claim}"))]);
        assert!(!first.refrain("check a.ml").stdout.contains("[@@auto]"));
        let shown = first.refrain("check --show-proofs a.ml").stdout;
        let (lemmas, _summary) = shown.trim_end().rsplit_once('\n').unwrap();
        assert!(lemmas.matches("[@@auto]").count() >= 2, "{shown}");

        let second = project(&[("a.ml", format!("{FUNCTIONS}{lemmas}{claim}"))]);
        let ran = second.refrain("check --show-proofs a.ml");
        assert_eq!(ran.status, 0, "{}", ran.stdout);
        let own_line = FUNCTIONS.lines().count() + lemmas.lines().count() + 1;
        assert!(!ran.stdout.contains(&format!("a.ml:{own_line}.")), "{}", ran.stdout);
    }
}

#[test]
fn a_profile_names_each_definition_on_standard_error() {
    let project = project(&[("a.ml", format!("{FUNCTIONS}{}", CLAIMS[0]))]);
    let (plain, profiled) =
        (project.refrain("check a.ml"), project.refrain("check --profile a.ml"));
    assert_eq!((plain.stdout, plain.stderr), (profiled.stdout, String::new()));
    assert!(profiled.stderr.contains(" ms  the definition at a.ml:6\n"), "{}", profiled.stderr);
}
