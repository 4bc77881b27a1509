//! `refrain lsp` as an editor sees it.

#[allow(dead_code)]
#[path = "../../tests/lsp/client.rs"]
mod client;

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use client::{Client, position, uri};
use serde_json::json;

use crate::Result;
use crate::project::generate;

pub const METHOD: &str = "\
From sending an edit to receiving the status of the edited definition, over 60 samples.";
pub const MEMORY_METHOD: &str = "The server's resident memory over 5,000 edits.";

const PROJECT_MODULES: usize = 50;
const FILE_MODULES: usize = 15;
const SAMPLES: usize = 60;
const MANY_EDITS: usize = 5000;
/// Long enough for the server to reach the hard proof, and not to end it.
const PAUSE: Duration = Duration::from_millis(300);
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(5);

/// A definition, a part of its body, and a right and a wrong text for that. `#` is a number that is
/// new each time, so that no proof is remembered.
type Change = (&'static str, &'static str, [&'static str; 2]);

const CHANGES: [Change; 5] = [
    ("score", "second) / 2", ["second) / #", "second) / 2 - #"]),
    ("middle", "(hi - lo) / 2", ["(hi - lo) / #", "(hi - lo) + #"]),
    ("search", "hi then -1", ["hi || key = # then -1", "hi then #"]),
    ("wrap", "index mod", ["index / # mod", "# + index mod"]),
    ("largest", "(max best x)", ["(max best (x / #))", "(x / #)"]),
];
const IN_MAIN: Change = ("run", "score x", ["score (x + #)", "score x - #"]);
/// It keeps the solver busy for its whole budget.
const HARD: &str = "
let hard (a : {a : int | 0 < a && a < #}) (b : {b : int | 0 < b && b < 999999})
    (c : {c : int | 0 < c && c < 999999}) : {u : unit | a * a * a + b * b * b <> c * c * c} =
  ignore (List.length [])
";

/// Where a change is made: in a file, from the first occurrence of `after`.
struct Site {
    uri: String,
    after: String,
    name: String,
    change: Change,
}

struct Session {
    client: Client,
    random: fastrand::Rng,
    edits: usize,
}

/// What to do with a server that has settled, the places to edit, and the worst of them.
type Trial = fn(Session, &[Site], (&str, Site)) -> Result<()>;

pub fn report(_: &[PathBuf]) -> Result<()> {
    on_both_inputs(time_edits)
}

pub fn report_memory(_: &[PathBuf]) -> Result<()> {
    on_both_inputs(|session, sites, _| watch_memory(session, sites))
}

fn on_both_inputs(trial: Trial) -> Result<()> {
    let [project, lone] = [tempfile::tempdir()?, tempfile::tempdir()?];

    let mut files = generate::files(PROJECT_MODULES);
    let calls: String = (1..=PROJECT_MODULES).map(|it| format!("  M{it}.report [];\n")).collect();
    let header = "let run (x : int) : {r : int | r >= 0} =";
    files.push(("main.ml".into(), format!("{header}\n{calls}  M{PROJECT_MODULES}.score x\n")));
    files.push(("refrain.toml".into(), String::new()));
    println!("A project of {} lines\n", generate::write(project.path(), &files)?);
    let site = |file: &str, change: Change| {
        let uri = uri(&project.path().join(file));
        Site { uri, after: String::new(), name: change.0.into(), change }
    };
    let in_module = |index| CHANGES.map(|change| site(&format!("m{index}.ml"), change));
    let sites: Vec<_> = (1..=PROJECT_MODULES).flat_map(in_module).collect();
    let top = ("the module that uses all", site("main.ml", IN_MAIN));
    let cache = tempfile::tempdir()?;
    trial(start(cache.path(), project.path(), &files, &top.1), &sites, top)?;

    let files = [("all.ml".to_owned(), one_file())];
    println!("One file of {} lines\n", generate::write(lone.path(), &files)?);
    let site = |index: usize, change: Change| Site {
        uri: uri(&lone.path().join("all.ml")),
        after: format!("module M{index} "),
        name: format!("M{index}.{}", change.0),
        change,
    };
    let in_module = |index| CHANGES.map(|change| site(index, change));
    let sites: Vec<_> = (1..=FILE_MODULES).flat_map(in_module).collect();
    let last = ("the end of the file", site(FILE_MODULES, CHANGES[4]));
    trial(start(cache.path(), lone.path(), &files, &last.1), &sites, last)
}

fn one_file() -> String {
    let files = generate::files(FILE_MODULES);
    let module = |(index, [(_, interface), (_, code)]): (usize, &[(String, String); 2])| {
        format!("module M{index} : sig\n{interface}end = struct\n{code}end\n")
    };
    let modules: String = (1..).zip(files[1..].as_chunks().0).map(module).collect();
    format!("module M0 = struct\n{}end\n{modules}", files[0].1)
}

fn start(cache: &Path, folder: &Path, files: &[(String, String)], last: &Site) -> Session {
    let mut client = Client::start(cache, json!({}));
    for (name, text) in files.iter().filter(|(name, _)| name.ends_with(".ml")) {
        client.open(&uri(&folder.join(name)), text);
    }
    client.settle(&last.uri);
    Session { client, random: fastrand::Rng::with_seed(1), edits: 0 }
}

fn time_edits(mut session: Session, sites: &[Site], (place, worst): (&str, Site)) -> Result<()> {
    println!("| From | To | Median | 95% | Slowest |\n|---|---|---|---|---|");
    for (place, sites) in [("any body", sites), (place, std::slice::from_ref(&worst))] {
        for verdict in ["proved", "refuted"] {
            let times = (0..SAMPLES).map(|_| session.edit_and_undo(sites, verdict, true));
            row(&format!("An edit in {place}"), verdict, times.collect());
        }
    }
    let times = (0..SAMPLES).map(|_| session.edit_and_undo(sites, "proved", false));
    row("Edits with no pause between", "proved", times.collect());
    row("An edit while a proof runs", "proved", session.edit_during_proofs(&worst));
    let [hovers, completions] = session.ask_during_proofs(&worst.uri);
    row("A hover while a proof runs", "its answer", hovers);
    row("A completion while a proof runs", "its answer", completions);
    println!();
    Ok(())
}

fn watch_memory(mut session: Session, sites: &[Site]) -> Result<()> {
    print!("Resident megabytes after each {} edits:", MANY_EDITS / 10);
    for _ in 0..10 {
        for round in (0..MANY_EDITS / 20).rev() {
            session.edit_and_undo(sites, ["proved", "refuted"][round % 2], round % 50 == 0);
        }
        print!(" {}", resident_megabytes(session.client.process_id())?);
    }
    println!("\n");
    Ok(())
}

impl Session {
    /// Gives the time from the edit to its verdict. With `rests`, the server finishes after each step.
    fn edit_and_undo(&mut self, sites: &[Site], verdict: &str, rests: bool) -> Duration {
        let site = &sites[self.random.usize(..sites.len())];
        let (_, old, texts) = site.change;
        let new = self.numbered(texts[usize::from(verdict == "refuted")]);
        let text = self.client.text(&site.uri);
        let module = text.find(&site.after).expect("the module is there");
        let start = module + text[module..].find(old).expect("the body is there");
        let mut step = |old: &str, new: &str, verdict: &str| {
            let text = self.client.text(&site.uri);
            let (from, to) = (position(text, start), position(text, start + old.len()));
            let clock = Instant::now();
            self.client.edit(&site.uri, from, to, new);
            assert_eq!(self.client.verdict(&site.uri, &site.name), verdict, "{}: {new}", site.name);
            let spent = clock.elapsed();
            if rests {
                self.client.settle(&site.uri);
            }
            self.client.log.clear();
            spent
        };
        let spent = step(old, &new, verdict);
        step(&new, old, "proved");
        spent
    }

    fn edit_during_proofs(&mut self, site: &Site) -> Vec<Duration> {
        let hard = self.start_hard_proof(&site.uri);
        let edit = |_| {
            thread::sleep(PAUSE);
            self.edit_and_undo(std::slice::from_ref(site), "proved", false)
        };
        let times = (0..SAMPLES / 2).map(edit).collect();
        self.client.replace(&site.uri, &hard, "");
        times
    }

    /// Gives the text that it has added to the file.
    fn start_hard_proof(&mut self, uri: &str) -> String {
        let (hard, client) = (self.numbered(HARD), &mut self.client);
        let end = position(client.text(uri), client.text(uri).len());
        client.edit(uri, end, end, &hard);
        while client.status(uri, "hard").is_none() {
            client.receive();
        }
        hard
    }

    fn ask_during_proofs(&mut self, uri: &str) -> [Vec<Duration>; 2] {
        let mut times = [Vec::new(), Vec::new()];
        while times[0].len() < SAMPLES {
            let hard = self.start_hard_proof(uri);
            let client = &mut self.client;
            let (_, at) = client.find(uri, "ignore (List.le");
            while client.status(uri, "hard") == Some("checking") && times[0].len() < SAMPLES {
                for (method, times) in ["hover", "completion"].into_iter().zip(&mut times) {
                    let clock = Instant::now();
                    assert!(!client.ask(&format!("textDocument/{method}"), uri, at).is_null());
                    times.push(clock.elapsed());
                    thread::sleep(BETWEEN_QUESTIONS);
                }
            }
            client.replace(uri, &hard, "");
        }
        times
    }

    fn numbered(&mut self, text: &str) -> String {
        self.edits += 1;
        text.replace('#', &(100_000 + self.edits).to_string())
    }
}

fn row(from: &str, to: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, most, all] =
        [50, 95, 100].map(|share| 1000.0 * times[(times.len() - 1) * share / 100].as_secs_f64());
    println!("| {from} | {to} | {median:.1} ms | {most:.1} ms | {all:.1} ms |");
}

fn resident_megabytes(process: u32) -> Result<usize> {
    let mut ps = std::process::Command::new("ps");
    let output = ps.args(["-o", "rss=", "-p", &process.to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse::<usize>()? / 1024)
}
