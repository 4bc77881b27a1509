//! `refrain spec`: what the map shows, and how it counts lines.

use serde_json::{Value, json};

use super::{PROVED, REFUTED, column, project};

fn map(files: &[(&str, &str)], flags: &str) -> Value {
    let ran = project(files).refrain(&format!("spec --json {flags}"));
    let map: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    assert_eq!(ran.status, i32::from(map["ok"] != true), "{ran:?}");
    map
}

fn rows<'a>(map: &'a Value, list: &'a str) -> impl Iterator<Item = &'a Value> {
    map["modules"].as_array().unwrap().iter().flat_map(move |it| it[list].as_array().unwrap())
}

fn item<'a>(map: &'a Value, name: &str) -> &'a Value {
    let mut all = rows(map, "items").chain(rows(map, "helpers"));
    all.find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name} in {map:#}"))
}

/// Each line that counts starts with its role: `S`, `C` or `P`.
#[track_caller]
fn assert_lines(files: &[(&str, &str)]) {
    let strip = |text: &str| text.lines().map(|it| format!("{}\n", &it[2..])).collect::<String>();
    let texts: Vec<_> = files.iter().map(|(name, text)| (*name, strip(text))).collect();
    let map = map(&texts.iter().map(|(name, text)| (*name, &**text)).collect::<Vec<_>>(), "");
    let count =
        |role| files.iter().flat_map(|it| it.1.lines()).filter(|it| it.starts_with(role)).count();
    assert_eq!(map["ok"], true, "{}", map["diagnostics"]);
    assert_eq!(
        map["lines"],
        json!({ "spec": count('S'), "code": count('C'), "proof": count('P') })
    );
}

#[test]
fn a_val_has_the_status_of_its_code() {
    let interface = "val good : int -> {r : int | r > 0}\nval bad : int -> {r : int | r > 0}
        val absent : int\nval ill : int\nval leans : int -> {r : int | r > 0}
        val strong : (n : int) -> {r : int | r > 5}\n";
    let code = "let good _ = 1\nlet bad n = n\nlet ill = 1 + true\nlet leans n = bad n
        let strong (n : int) : {r : int | r > 0} = 1\nlet inner = 3\n";
    let map = map(&[("a.mli", interface), ("a.ml", code)], "");
    let statuses = column(&map["modules"][0]["items"], "status");
    assert_eq!(statuses, ["proved", "refuted", "invalid", "invalid", "blocked", "refuted"]);
    assert_eq!(map["modules"][0]["status"], "invalid");
}

#[test]
fn weak_type_variables_have_names_of_their_own() {
    let map = map(&[("a.ml", "let swap = Fun.id (fun x y -> (y, x))\n")], "");
    assert_eq!(item(&map, "A.swap")["text"], "val swap : '_a -> '_b -> '_b * '_a");
}

#[test]
fn a_file_with_no_interface_shows_what_it_exports() {
    let code = "let old = 1\nlet old = true\n(** Adds one. *)\nlet next (n : {n : int | n < 9}) : {r : int | r > n} = n + 1
        module Sealed : sig val shown : int end = struct let shown = 1 let hidden = 2 end
        module Twice (X : sig val n : int end) = struct let m = X.n + X.n end
        module Four = Twice (struct let n = 2 end)\ninclude Sealed\n";
    let map = map(&[("a.ml", code)], "");
    let texts = [
        "val old : bool",
        "val next : (n : {n : int | n < 9}) -> {r : int | r > n}",
        "module Sealed : sig … end = struct … end",
        "val shown : int",
        "module Twice (X : sig val n : int end) = struct … end",
        "val m : int",
        "module Four = Twice (struct … end)",
        "val m : int",
        "include Sealed",
        "val shown : int",
    ];
    assert_eq!(column(&map["modules"][0]["items"], "text"), texts);
    assert_eq!(item(&map, "A.next")["doc"], "Adds one.");
    assert_eq!(item(&map, "A.Four.m")["depth"], 1);
}

#[test]
fn a_named_signature_is_spelt_out_with_the_statuses_of_each_module() {
    let signature = "module type S = sig type t val size : t -> {n : int | n >= 0} end\n";
    let map = map(
        &[
            ("sized.ml", signature),
            ("a.mli", "include Sized.S with type t = int\n"),
            ("a.ml", "let size n = n\n"),
            ("b.mli", "include Sized.S\n"),
            ("b.ml", "type t = unit\nlet size () = 0\n"),
        ],
        "",
    );
    let statuses = ["A.size", "B.size", "Sized.S.size"].map(|name| &item(&map, name)["status"]);
    assert_eq!(statuses, [&json!("refuted"), &json!("proved"), &Value::Null]);
    assert_eq!(item(&map, "A.t")["text"], "type t = int");
    assert_eq!(column(&map["modules"][0]["uses"], "name"), ["Sized"]);
}

#[test]
fn helpers_are_shown_in_full_however_far_away() {
    let base =
        "let least = 3\nlet big (n : int) = n > least\nlet least = 0\nlet apart (n : int) = n\n";
    let client = "let long (xs : int list) = Base.big (List.length xs)
        let keep (xs : {l : int list | long l}) : {r : int list | long r} = xs\n";
    let map = map(&[("base.ml", base), ("client.ml", client)], "");
    assert_eq!(column(&item(&map, "Client.keep")["rests_on"], "name"), ["Client.long"]);
    assert_eq!(item(&map, "Client.long")["library"], json!(["List.length"]));
    assert_eq!(item(&map, "Base.big")["text"], "let big (n : int) = n > least");
    let helper = &map["modules"][0]["helpers"][0];
    assert_eq!(helper["text"], "let least = 3");
    assert_eq!(item(&map, "Base.big")["rests_on"][0]["id"], helper["id"]);
    assert_eq!(item(&map, "Base.apart")["text"], "val apart : int -> int");
}

#[test]
fn each_function_says_how_much_is_specified() {
    let interface = "type small = {n : int | n < 9}\nlet is_even (n : int) = n land 1 = 0
        val size : int -> int @@ total\nval make : unit -> small\nval take : small -> int
        val zero : {n : int | size n = 0}\nval plain : int -> int\n";
    let code = "let size n = n\nlet make () = 0\nlet take n = n\nlet zero = 0\nlet plain n = n\n";
    let map = map(&[("a.mli", interface), ("a.ml", code)], "");
    let found = ["is_even", "size", "make", "take", "plain"]
        .map(|name| &item(&map, &format!("A.{name}"))["specification"]);
    assert_eq!(found, ["definition", "mentioned", "contract", "precondition", "none"]);
    assert_eq!(column(&map["unspecified"], "name"), ["A.plain"]);
}

#[test]
fn all_trust_is_listed_with_what_needs_it() {
    let map = map(
        &[
            ("refrain.toml", "trusted = [\"Host.cores\"]\n"),
            ("host.ml", "external cores : unit -> {n : int | n > 0} = \"cores\"\n"),
            ("clock.mli", "val now : unit -> {t : int | t >= 0}\n"),
            ("port.mli", "val open_ : string -> int\nval fixed : int\n"),
            (
                "port.ml",
                "let is_port n = n > 0\nlet read s : {n : int | is_port n} = assume_ (int_of_string s)
                 let open_ s = read s\nlet fixed = 80\n",
            ),
            ("main.ml", "let () = print_int (Port.open_ \"1\" + Host.cores ())\nlet t () = Clock.now ()\n"),
        ],
        "--interfaces",
    );
    let trust = &map["trust"];
    assert_eq!(column(trust, "kind"), ["interface", "axiom", "assume"]);
    assert_eq!(column(trust, "name"), ["Clock.now", "Host.cores", "Port.read"]);
    let needs = |at: usize| column(&trust[at]["dependents"], "name");
    assert_eq!(needs(0), ["Clock.now", "Main.t"]);
    assert_eq!(needs(1), ["Host.cores", "Main (line 1)"]);
    assert_eq!(needs(2), ["Port.open_", "Port.read", "Main (line 1)"]);
    assert_eq!(trust[2]["claims"], json!(["{n : int | is_port n}"]));
    assert_eq!(item(&map, "Port.is_port")["text"], "let is_port n = n > 0");
    assert_eq!(item(&map, "Port.open_")["trusts"][0]["id"], trust[2]["id"]);
    assert_eq!(item(&map, "Port.fixed")["trusts"], json!([]));
}

#[test]
fn trust_passes_through_a_lemma_that_is_never_named() {
    let code = "let[@opaque] twist (n : int) = n lxor 5
        external law : (n : int) -> {u : unit | twist n <> n} @@ total = \"law\"
        let moves (n : int) : {u : unit | twist n <> n} = law n [@@auto]
        let other (n : int) : {r : int | r <> n} = twist n\n";
    let folder = project(&[("refrain.toml", "trusted = [\"A.law\"]\n"), ("a.ml", code)]);
    // The second run has the cache.
    for _ in 0..2 {
        let map: Value = serde_json::from_str(&folder.refrain("spec --json").stdout).unwrap();
        assert_eq!(column(&map["trust"][0]["dependents"], "name"), ["A.law", "A.moves", "A.other"]);
    }
}

#[test]
fn lines_of_a_module_with_an_interface() {
    let interface = "  (* No line of a comment counts. *)
S let rec size (xs : int list) = match xs with [] -> 0Z | _ :: r -> Bigint.succ (size r)
S val twice : (xs : int list) -> {r : int list | size r = Bigint.add (size xs) (size xs)}
S val size_is_natural : (xs : int list) -> {u : unit | size xs >= 0Z} @@ total
S val check : (n : int) -> {u : unit | n > 0}";
    let code = "C let rec append xs (ys : int list) =
C   match xs with [] -> ys | x :: r -> x :: append r ys  (* Nor does this one
      go on as code. *)
P let sum a b = Bigint.add a b
P let rec adds xs ys : {u : unit | size (append xs ys) = sum (size xs) (size ys)} =
P   match xs with [] -> () | _ :: r -> adds r ys
P let rec size_is_natural xs = match xs with [] -> () | _ :: r -> size_is_natural r
C let twice xs =
P   let same =
P     xs
P   in
P   adds xs same;
P   (match xs with
P    | [] -> ()
P    | _ :: r -> ghost_ (size_is_natural r));
C   append xs xs
C let check n = if n <= 0 then failwith \"negative\"";
    assert_lines(&[("a.mli", interface), ("a.ml", code)]);
}

#[test]
fn lines_of_a_file_with_no_interface() {
    let code = "P let is_small (n : int) = n < 100
C let is_zero (n : int) = n = 0
C let[@def] unused (n : int) = n
C type counter = {
P   seen : int list @@ ghost;
C   count : int }
C let step (n : {n : int | is_small n || is_zero n}) =
P   prove_ (n < 100); if is_zero n then 1 else n
C let also (n : int) = is_zero n
C let rec down (n : {n : int | n >= 0}) = if n = 0 then 0 else down (n - 1)
P [@@decreases n]
C let sum () =
C   let total = ref 0 in
P   for[@invariant
P     i >= 1]
C     i = 1 to 3 do total := !total + i done;
C   !total
S module type Named = sig
S   val name : string
S end
C let banner = \"two
C lines\"";
    assert_lines(&[("a.ml", code)]);
}

#[test]
fn code_behind_a_named_signature_or_in_a_functor_is_code() {
    let code = "S module type Box = sig
S   val get : int -> int @@ total
S   val fixed : (n : int) -> {u : unit | get n = n} @@ total
S end
C module Plain : Box = struct
C   let get n = n
P   let fixed _ = ()
C end
C module Make (B : Box) : Box = struct
P   let twice n = B.get (B.get n)
C   let get n = B.get n
P   let fixed n = B.fixed n; prove_ (twice n = n)
C end
C module Made = Make (Plain)";
    assert_lines(&[("a.ml", code)]);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean =
        "(** Café.\n    Two. *)\nlet ok (n : int) =\n\tn > 0\n\nlet one : {n : int | ok n} = 1\n";
    let odd = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n"));
    assert_eq!(map(&[("a.ml", &odd)], ""), map(&[("a.ml", clean)], ""));
}

#[test]
fn a_broken_program_still_gets_its_map() {
    let broken = format!("{PROVED}let unfinished = (1 +\ntype t = | |\n{REFUTED}");
    let files = [("a.ml", &*broken), ("b.mli", "val = 3\nval f : int\n"), ("c.ml", "")];
    let map = map(&files, "");
    assert_eq!(column(&map["modules"], "status"), ["invalid", "invalid", "proved"]);
    let statuses = ["A.above", "A.unfinished", "A.same"].map(|name| &item(&map, name)["status"]);
    assert_eq!(statuses, ["proved", "invalid", "refuted"]);
    let ran = project(&files).refrain("spec");
    assert_eq!(ran.status, 1);
    assert!(ran.stdout.contains("Error[R0401]") && ran.stdout.contains("refuted   val same :"));

    let misconfigured = self::map(&[("refrain.toml", "sauces = []\n"), ("a.ml", PROVED)], "");
    assert_eq!((&misconfigured["ok"], &misconfigured["modules"]), (&json!(false), &json!([])));
}

#[test]
fn the_page_is_written_where_it_is_asked_for_but_never_over_a_source() {
    let folder = project(&[("a.ml", PROVED)]);
    let read = |name| std::fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert_eq!(folder.refrain("spec --html map.html").status, 0);
    assert!(read("map.html").contains("<title>Specification of A</title>"));
    for (target, cause) in [("a.ml", "is a source file"), ("absent/map.html", "cannot write")] {
        let ran = folder.refrain(&format!("spec --html {target}"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(read("a.ml"), PROVED);
}

#[test]
fn what_a_function_raises_is_claimed_or_inferred() {
    let code = "let is_small (n : int) = n < 2
        let claimed n = if n < 0 then raise Exit else n [@@raises Exit -> is_small n]
        let inferred n = 1 / claimed n\n";
    let map = map(&[("a.ml", code)], "");
    let (claimed, inferred) = (item(&map, "A.claimed"), item(&map, "A.inferred"));
    assert_eq!(claimed["specification"], "raises");
    assert_eq!(claimed["text"], "val claimed : (n : int) -> int\n[@@raises Exit -> is_small n]");
    assert_eq!(column(&claimed["rests_on"], "name"), ["A.is_small"]);
    assert_eq!(inferred["specification"], "none");
    assert_eq!(inferred["may_raise"], "Division_by_zero, Exit");
}
