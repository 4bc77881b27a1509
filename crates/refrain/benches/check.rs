//! Times whole `refrain check` processes: `cargo bench --bench check [-- PEERS]`.
//!
//! `PEERS` is a folder with `clamp.ml`, the same theorems in `clamp.mlw`, and a `why3.conf`.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use common::median_ms;

mod common;

const ROUNDS: usize = 11;

type Generator = fn(usize) -> String;

/// Each is timed at this size, and at ten times this size.
const INPUTS: [(&str, usize, Generator); 9] = [
    ("plain definitions", 500, |n| {
        repeat(n, |i| format!("let f{i} xs = List.map (fun x -> x + {i}) xs\n"))
    }),
    ("proved definitions", 50, |n| {
        let spec = |i| format!("(x : {{x : int | x < {i}}}) : {{r : int | x < r && r <= {i}}}");
        repeat(n, |i| format!("let f{i} {} = x + 1\n", spec(i)))
    }),
    ("one long function", 100, |n| {
        let steps = repeat(n, |_| "  let x = x + 1 in\n".into());
        format!("let f (x : {{x : int | 0 <= x && x < 9}}) : {{r : int | r >= {n}}} =\n{steps}  x")
    }),
    ("calls with preconditions", 200, |n| {
        let callee = "let g m (x : {x : int | x <= m}) : {r : int | r <= x} = x";
        let steps = repeat(n, |_| "  let x = g m x in\n".into());
        format!("{callee}\nlet f m (x : {{x : int | x < m}}) : {{r : int | r < m}} =\n{steps}  x")
    }),
    ("closures with inferred types", 50, |n| {
        let steps = repeat(n, |_| "  let xs = List.map (fun x -> x / 2) xs in\n".into());
        format!("type t = {{x : int | x >= 0}} list\nlet f (xs : t) : t =\n{steps}  xs")
    }),
    ("sequential ifs", 40, |n| {
        let steps = repeat(n, |i| format!("  let x = if y > {i} then x + 1 else x in\n"));
        format!("let f (y : int) : {{r : int | 0 <= r && r <= {n}}} =\n  let x = 0 in\n{steps}  x")
    }),
    ("wide match", 100, |n| {
        let cases = repeat(n, |i| format!("  | C{i} -> x + {i}\n"));
        let header = "let f t (x : {x : int | 0 <= x && x < 9}) : {r : int | r >= x}";
        format!("type t ={}\n{header} = match t with\n{cases}", repeat(n, |i| format!(" | C{i}")))
    }),
    ("heap operations", 20, |n| {
        let header = "module P = Ghost_pref\nlet f (p : int P.t) (x : int) \
            (t : {t : int P.token | P.Heap.mem (P.own t) p} @ unique ghost) : {r : int | r = x} =";
        let steps = repeat(n / 4, |i| {
            format!(
                "  let c = P.alloc {i} t in\n  let t = P.write c.value x c.state in\n  \
                 let x = P.read c.value (borrow_ t) in\n  let t = P.write p x t in\n"
            )
        });
        format!("{header}\n{steps}  P.read p (borrow_ t)")
    }),
    ("long list literal", 1000, |n| {
        format!("let xs : {{x : int | x >= 0}} list = [{}]", repeat(n, |i| format!("{i}; ")))
    }),
];

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo starts a benchmark in its crate, and paths are given from the repository's root.
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let scratch = tempfile::tempdir()?;
    let generated = |name: &str, text: String| {
        let file = scratch.path().join(name);
        fs::write(&file, text).map(|()| refrain_check(&file))
    };
    let [empty] = median_ms(ROUNDS, [generated("empty.ml", String::new())?])?;
    println!("An empty file: {empty:.1} ms\n");

    if let Some(peers) = env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        let peers = Path::new(&peers);
        let mut why3 = Command::new("why3");
        why3.arg("-C").arg(peers.join("why3.conf")).args(["prove", "-P", "CVC5"]);
        why3.arg(peers.join("clamp.mlw"));
        let [ours, theirs] = median_ms(ROUNDS, [refrain_check(&peers.join("clamp.ml")), why3])?;
        println!("clamp: {ours:.1} ms, against {theirs:.1} ms for Why3: {:.1}x\n", theirs / ours);
    }

    println!("| Input | Size | Time | At 10x | Growth |\n|---|---|---|---|---|");
    for (name, size, generate) in INPUTS {
        let small = generated("small.ml", generate(size))?;
        let [small, large] =
            median_ms(ROUNDS, [small, generated("large.ml", generate(10 * size))?])?;
        println!("| {name} | {size} | {small:.1} ms | {large:.1} ms | {:.1}x |", large / small);
    }
    Ok(())
}

fn refrain_check(file: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.args(["check", "--no-cache", "--jobs", "1"]).arg(file);
    command
}
