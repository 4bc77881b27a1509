//! What `refrain build` writes, compiled and run. These need OCaml, dune and Zarith, so they run
//! only with `--ignored`. If that OCaml is older than 5, `OCAML5_PREFIX` must say where one is.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use walkdir::WalkDir;

use super::{Project, Ran, project};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Ran { status: output.status.code().expect("no signal ends it"), stdout, stderr }
}

impl Project {
    /// Puts Refrain on the path, and OCaml 5 too if what was last built has threads.
    fn with_tools<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let refrain = Path::new(env!("CARGO_BIN_EXE_refrain")).with_file_name("");
        let mut path = format!("{}:{}", refrain.display(), env::var("PATH").unwrap());
        let mut built = fs::read_dir(self.0.path().join("out")).into_iter().flatten().flatten();
        if built.any(|it| it.file_name().to_string_lossy().ends_with("_threads.ml"))
            && let Ok(prefix) = env::var("OCAML5_PREFIX")
        {
            path = format!("{prefix}/bin:{path}");
            command.env("OCAMLLIB", format!("{prefix}/lib/ocaml"));
        }
        command.env("PATH", path)
    }

    pub(super) fn dune(&self, args: &str) -> Ran {
        let mut dune = Command::new("dune");
        dune.args(args.split(' ')).args(["--root", "."]).current_dir(&self.0);
        finish(self.with_tools(&mut dune).env("XDG_CACHE_HOME", self.0.path().join(".cache")))
    }

    fn program(&self) -> Command {
        let mut program = Command::new(self.0.path().join("program"));
        program.current_dir(&self.0);
        program
    }

    /// Compiles a client of the libraries that are built, and everything else, with no warning.
    fn client(&self, libraries: &str, text: &str) -> Ran {
        self.write("dune-project", "(lang dune 2.0)");
        let dune =
            format!("(data_only_dirs src)\n(executable (name client) (libraries {libraries}))");
        self.write("dune", &dune);
        self.write("client.ml", text);
        match self.dune("build") {
            Ran { status: 0, stderr, .. } if stderr.is_empty() => self.dune("exec ./client.exe"),
            failed => failed,
        }
    }
}

/// The status, which must be that of `run`, as must the output.
fn status_of_both(scratch: &Project, source: &Path) -> i32 {
    let input = || fs::File::open(source.with_extension("in")).map_or(Stdio::null(), Stdio::from);
    let build = || scratch.command("build --out out --exe program");
    let mut built = finish(build().arg(source));
    if built.stderr.contains("needs OCaml 5") {
        built = finish(scratch.with_tools(build().arg(source)));
    }
    assert_eq!(built.status, 0, "{}: {}", source.display(), built.stderr);
    let run = finish(scratch.command("run").arg(source).stdin(input()));
    let native = finish(scratch.program().stdin(input()));
    assert_eq!((native.status, native.stdout), (run.status, run.stdout), "{}", source.display());
    run.status
}

#[test]
#[ignore = "needs OCaml"]
fn every_program_prints_what_it_prints_under_run() {
    let folders = ["tests/run", "examples", "../shared/cases/ocaml"];
    let files = folders.iter().flat_map(|it| WalkDir::new(Path::new(ROOT).join(it))).flatten();
    let outputs = files.filter(|it| it.path().extension().is_some_and(|it| it == "out"));
    let programs: Vec<PathBuf> = outputs.map(|it| it.path().with_extension("ml")).collect();
    assert!(programs.len() > 10);
    let share = programs.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for programs in programs.chunks(share) {
            scope.spawn(|| {
                let scratch = project(&[("dune-project", "(lang dune 2.0)")]);
                for program in programs.iter() {
                    assert_eq!(status_of_both(&scratch, program), 0);
                    let dune = scratch.dune("build @check");
                    assert_eq!((dune.status, &*dune.stderr), (0, ""), "{}", program.display());
                }
            });
        }
    });
}

#[test]
#[ignore = "needs OCaml"]
fn a_program_starts_and_ends_as_under_run() {
    let endings = [
        ("let () = raise Not_found", 2),
        ("let () = exit 300", 44),
        ("let () = at_exit (fun () -> raise Exit); try exit 0 with Exit -> print_int 9", 2),
    ];
    for (ending, status) in endings {
        let main = format!("let () = ghost_ (ignore Z1.n); print_int (Y.n + A.n)\n{ending}");
        let module = |name| format!("let () = print_string \"{name}\"\nlet n = 1");
        let [a, y, z] = ["a", "y", "z"].map(module);
        let project = project(&[("a.ml", a), ("y.ml", y), ("z1.ml", z), ("1-main.ml", main)]);
        assert_eq!(status_of_both(&project, Path::new("1-main.ml")), status);
    }
}

const BOUNDED: &str = "
type span = { lo : int; hi : {h : int | h >= lo} }
let rec sorted (xs : int list) = match xs with a :: (b :: _ as rest) -> a <= b && sorted rest | _ -> true
let small n = 0 <= n && n < 10
val width : span -> int
val digit : {n : int | small n} -> int
val least : {l : int list | l <> [] && sorted l} -> int
val pick : from:(a : int iarray) -> {i : int | 0 <= i && i < Iarray.length a} -> int
val table : int iarray
val counter : int -> {step : int | step > 0} -> int
module Inner : sig val half : {n : int | n mod 2 = 0} -> int end
";

const BOUNDED_CODE: &str = "
let width s = s.hi - s.lo
let digit n = n
let least xs = match xs with x :: _ -> x | [] -> 0
let pick ~from i = Iarray.get from i
let table = [: 4; 5 :]
let counter start = let now = ref start in fun step -> now := !now + step; !now
module Inner = struct let half (n : {n : int | n mod 2 = 0}) = n / 2 end
";

const CLIENT: &str = "
open Bounded
let show f = print_endline (try string_of_int (f ()) with Invalid_argument why -> why)
let next = counter 0
let () = List.iter show [
  (fun () -> digit 3); (fun () -> digit 10); (fun () -> width { lo = 1; hi = 0 });
  (fun () -> pick ~from:table 1); (fun () -> pick ~from:(Bounded_iarray.of_list []) 0);
  (fun () -> next 2); (fun () -> next 0); (fun () -> next 2); (fun () -> Inner.half 3);
  (fun () -> least []); (fun () -> least [2; 1]) ]
";

#[test]
#[ignore = "needs OCaml"]
fn a_client_has_its_broken_preconditions_caught() {
    let project = project(&[("src/bounded.mli", BOUNDED), ("src/bounded.ml", BOUNDED_CODE)]);
    let quick = "3\nBounded.digit: requires small n\nBounded.width: requires h >= lo\n5\n\
        Bounded.pick: requires 0 <= i && i < Iarray.length a\n\
        2\nBounded.counter: requires step > 0\n4\nBounded.Inner.half: requires n mod 2 = 0\n";
    let slow = "Bounded.least: requires l <> [] && sorted l\n".repeat(2);
    for (flag, rest) in [("", "Bounded.least: requires l <> []\n2\n"), ("--check-contracts", &slow)]
    {
        project.builds(&format!("src/bounded.ml --out out {flag}"));
        let ran = project.client("bounded", CLIENT);
        assert_eq!(ran.stdout, [quick, rest].concat(), "{}", ran.stderr);
    }
    for intruder in ["Bounded.table.(0) <- 1", "match Bounded.table with Frozen a -> a.(0) <- 1"] {
        let ran = project.client("bounded", &format!("let () = {intruder}"));
        assert!(ran.status == 1 && ran.stderr.contains("client.ml"), "{ran:?}");
    }
}

#[test]
#[ignore = "needs OCaml"]
fn two_libraries_link_together_and_start_no_program() {
    let zeros = "let zeros = Bytes.create 2";
    let files = [
        ("src/a/one.ml", zeros),
        ("src/a/main.ml", "let () = print_int 0"),
        ("src/b/two.ml", zeros),
    ];
    let project = project(&files);
    project.builds("src/a --out a");
    project.builds("src/b --out b");
    let ran = project.client("a b", "let () = print_bytes (Bytes.cat One.zeros Two.zeros)");
    assert_eq!(ran.stdout, "\0\0\0\0", "{}", ran.stderr);
}

#[test]
#[ignore = "needs OCaml"]
fn an_external_is_bound_to_a_value_or_a_stub() {
    let main = "external quote : string -> string = \"Str.quote\"\n\
        external twice : int -> int = \"Host.twice\"\n\
        external triple : int -> int = \"host_triple\"\n\
        let () = Printf.printf \"%s %d\" (quote \"a.\") (twice (triple 7))";
    let stub = "#include <caml/mlvalues.h>\nvalue host_triple(value n) { return Val_long(3 * Long_val(n)); }";
    let manifest =
        "sources = [\"src\"]\ntrusted = [\"Main.quote\", \"Main.twice\", \"Main.triple\"]";
    let project = project(&[
        ("refrain.toml", manifest),
        ("src/main.ml", main),
        ("host.ml", "let twice n = 2 * n"),
        ("stubs.c", stub),
    ]);
    assert!(project.refrain("run src/main.ml").stderr.contains("has no code to run"));
    project.refuses(". --out out --exe program", "must come from a `--library`");
    project.builds(". --out out --exe program --library str --foreign host.ml --foreign stubs.c");
    assert_eq!(finish(&mut project.program()).stdout, "a\\. 42");
}

#[test]
#[ignore = "needs OCaml"]
fn the_rule_in_the_manual_verifies_during_a_build() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/build.md")).unwrap();
    let block = |language| {
        let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let project = project(&[
        ("dune-project", "(lang dune 2.0)"),
        ("dune", block("dune")),
        ("verified/percent.ml", block("ocaml")),
        ("app.ml", "let () = print_int (Percent.share 1 4)"),
    ]);
    let ran = project.dune("exec ./app.exe");
    assert_eq!(ran.stdout, "25", "{}", ran.stderr);
    project.write("verified/percent.ml", &block("ocaml").replace("* 100", "* 101"));
    let ran = project.dune("build");
    assert!(ran.status == 1 && ran.stderr.contains("verified/percent.ml"), "{ran:?}");
}
