//! Each code has an explanation, whose first example gets that code and whose second gets none.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use libtest_mimic::{Failed, Trial};
use refrain_driver::{Options, check_text, to_lines};
use refrain_teach::{Explanation, Fence, explanations, fences};
use walkdir::WalkDir;

const FOLDER: &str = "docs/errors";

/// In the order of their digits.
const KINDS: &str = "Syntax Type Mode Refuted Unproved Termination Trust Unsupported Limit";

/// Whether a page is tested here, and not as any other.
pub fn includes(page: &Path) -> bool {
    page.starts_with(FOLDER) && !page.ends_with("README.md")
}

pub fn trials() -> impl Iterator<Item = Trial> {
    let trial =
        |it: &'static Explanation| Trial::test(format!("{FOLDER}/{}", it.code), || holds(it));
    explanations().iter().map(trial).chain([Trial::test(format!("{FOLDER}/all"), is_complete)])
}

fn holds(Explanation { code, body, .. }: &Explanation) -> Result<(), Failed> {
    let [example, fix] = &fences(body).collect::<Vec<_>>()[..] else {
        return Err("it needs just two blocks: an example and its fix".into());
    };
    let ((_, shown), (is_accepted, mended)) = (report_on(example)?, report_on(fix)?);
    if !shown.contains(&format!("[{code}]")) {
        Err(format!("the example does not get {code}:\n{shown}").into())
    } else if !is_accepted || mended.contains("[R0") {
        Err(format!("the fix is not accepted:\n{mended}").into())
    } else {
        Ok(())
    }
}

/// A program is checked, and a script is run in an empty folder.
fn report_on(Fence { language, code, .. }: &Fence) -> Result<(bool, String), Failed> {
    if *language == "ocaml" {
        let text = to_lines(&[check_text("example.ml", code, Options::default())?]);
        return Ok((text.is_empty(), text));
    }
    let scratch = tempfile::tempdir()?;
    let binaries = Path::new(env!("CARGO_BIN_EXE_refrain")).with_file_name("");
    let path = format!("{}:{}", binaries.display(), env::var("PATH")?);
    let mut shell = Command::new("sh");
    shell.args(["-ec", code]).current_dir(&scratch).stdin(Stdio::null());
    let ran =
        shell.env("PATH", path).env("XDG_CACHE_HOME", scratch.path().join(".cache")).output()?;
    Ok((ran.status.success(), String::from_utf8([ran.stdout, ran.stderr].concat())?))
}

fn is_complete() -> Result<(), Failed> {
    let explained: BTreeSet<_> = explanations().iter().map(|it| it.code.to_owned()).collect();
    let reported = codes_in_the_sources()?;
    if explained.len() < explanations().len() {
        return Err("a code is explained twice".into());
    }
    let lacking: Vec<_> = reported.difference(&explained).collect();
    let stale: Vec<_> = explained.difference(&reported).collect();
    match lacking.is_empty() && stale.is_empty() {
        true => Ok(()),
        false => Err(format!("not explained: {lacking:?}; never reported: {stale:?}").into()),
    }
}

/// A code is written `Code(Kind::Type, 7)`; or a function has `Code(Kind::Type, number)`, and the
/// files beside it call that with a literal.
fn codes_in_the_sources() -> Result<BTreeSet<String>, Failed> {
    let mut sources = Vec::new();
    for entry in WalkDir::new("crates").into_iter().filter_entry(|it| it.file_name() != "tests") {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "rs") {
            sources.push((path.with_file_name(""), fs::read_to_string(&path)?));
        }
    }
    let mut codes = BTreeSet::new();
    for (folder, text) in &sources {
        for (before, mut arguments) in calls(text, "Code") {
            let kind = arguments.next().unwrap_or_default().trim_start_matches("Kind::");
            let Some(digit) = KINDS.split(' ').position(|it| it == kind) else { continue };
            let mut numbers: Vec<_> = arguments.next().into_iter().collect();
            if numbers == ["number"] {
                let helper = before.rsplit("fn ").next().and_then(|it| it.split('(').next());
                let neighbours = sources.iter().filter(|(other, _)| other == folder);
                let uses = neighbours.flat_map(|(_, text)| calls(text, helper.unwrap_or_default()));
                numbers = uses.filter_map(|(_, mut arguments)| arguments.next()).collect();
            }
            for number in numbers.into_iter().filter(|it| !it.contains("..")) {
                let number: u8 = number.parse().map_err(|_| format!("`{number}` is no literal"))?;
                codes.insert(format!("R{:02}{number:02}", digit + 1));
            }
        }
    }
    Ok(codes)
}

/// The text before each call of a function, and its first arguments.
fn calls<'a>(
    text: &'a str,
    name: &'a str,
) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a str>)> {
    text.match_indices(name).filter_map(move |(at, _)| {
        let (before, arguments) = (&text[..at], text[at + name.len()..].strip_prefix('(')?);
        let is_call = !before.ends_with(|it: char| it.is_alphanumeric() || it == '_' || it == ':')
            && !before.ends_with("fn ");
        is_call.then(|| (before, arguments.split([',', ')']).map(str::trim)))
    })
}
