//! Inputs that grow in one direction each.

use std::fs;
use std::path::PathBuf;

use crate::Result;
use crate::measure::{folder, median_ms, peak_megabytes, refrain};

pub const METHOD: &str = "\
The median of five checks with one job and no cache, and the most resident memory.";

const ROUNDS: usize = 5;

type Generator = fn(usize) -> String;

/// Each is timed at this size, and at ten times this size.
const INPUTS: [(&str, usize, Generator); 14] = [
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
    ("a large variant", 100, |n| {
        let cases = repeat(n, |i| format!(" | C{i} of {{x : int | 0 <= x && x <= {i}}}"));
        let reads = repeat(n, |i| format!("  | C{i} x -> x\n"));
        format!("type t ={cases}\nlet f (t : t) : {{r : int | r < {n}}} = match t with\n{reads}")
    }),
    ("a large record", 100, |n| {
        let fields = repeat(n, |i| format!("  f{i} : {{x : int | 0 <= x && x <= {i}}};\n"));
        let halves = repeat(n, |i| format!("  f{i} = t.f{i} / 2;\n"));
        let reset = "let reset (t : t) : {r : t | r.f1 = 0} = { t with f1 = 0 }";
        format!("type t = {{\n{fields}}}\nlet halve (t : t) : t = {{\n{halves}}}\n{reset}")
    }),
    ("many modules", 50, |n| {
        let signature = "sig type t val zero : t val size : t -> {n : int | n >= 0} end";
        let module = |i| {
            let size = format!("let size x = max x (M{i}.size M{i}.zero)");
            format!(
                "module M{} : {signature} = struct type t = int let zero = 0 {size} end\n",
                i + 1
            )
        };
        format!("module M0 = struct let zero = 0 let size _ = 0 end\n{}", repeat(n, module))
    }),
    ("deep functor application", 40, |n| {
        let signature = "module type S = sig val f : (x : int) -> {r : int | r >= x} @@ total end";
        let functor = "module F (X : S) : S = struct let f x = max 0 (X.f x) end";
        let applied = format!("{}struct let f x = x end{}", "F (".repeat(n), ")".repeat(n));
        let user = "let g (x : int) : {r : int | r >= x} = M.f x";
        format!("{signature}\n{functor}\nmodule M = {applied}\n{user}")
    }),
    ("automatic lemmas", 30, |n| {
        repeat(n, |i| {
            format!(
                "let[@def] [@opaque] f{i} (x : int) = max x {i}\n\
                 let (law{i} @ total) x : {{u : unit | f{i} x >= x}} = f{i}_def x [@@auto]\n\
                 let g{i} (x : int) : {{r : int | r >= x}} = f{i} (f{} x)\n",
                i / 2
            )
        })
    }),
];

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

pub fn report(_: &[PathBuf]) -> Result<()> {
    println!(
        "| Input | Size | Time | Memory | At ten times the size | Growth in time | In memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, size, generate) in INPUTS {
        let check = |size: usize| {
            let file = folder(&format!("{name} {size}"))?.join("input.ml");
            fs::write(&file, generate(size)).map(|()| refrain("check --no-cache --jobs 1", file))
        };
        let (small, large) = (check(size)?, check(10 * size)?);
        let (memory, more_memory) = (peak_megabytes(&small)?, peak_megabytes(&large)?);
        let [time, more_time] = median_ms(ROUNDS, [small, large])?;
        print!("| {name} | {size} | {time:.0} ms | {memory:.0} MB | {more_time:.0} ms ");
        println!("| {:.1} | {:.1} |", more_time / time, more_memory / memory);
    }
    Ok(())
}
