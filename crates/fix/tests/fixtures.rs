//! Each file in `tests/fixtures` holds small projects, and its snapshot shows every fix that each is offered.
//!
//! A project starts at a line `==== title`, and a further file of it at `---- name`. The first is
//! `main.ml`. `$` marks the cursor. With `INSTA_UPDATE=always`, the snapshots are rewritten.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use refrain_diagnostics::{Cancel, Span};
use refrain_driver::{Analysis, Options, Project, with_workers};
use refrain_fix::{Fix, fixes};
use refrain_ide::apply;

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let files = fs::read_dir(folder).expect("the fixtures are there").flatten().map(|it| it.path());
    let mut trials = vec![
        Trial::test("line ends", keeps_line_ends),
        Trial::test("cancelled", stops_when_cancelled),
    ];
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "txt")) {
        let name = file.file_stem().unwrap_or_default().display().to_string();
        trials.push(Trial::test(name.clone(), move || matches_its_snapshot(&name, &file)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn matches_its_snapshot(name: &str, file: &Path) -> Result<(), Failed> {
    let mut shown = String::new();
    for case in fs::read_to_string(file)?.split("==== ").skip(1) {
        let (title, text) = case.split_once('\n').ok_or("a case has a title")?;
        let offered = offers(text, &Cancel::default())?;
        writeln!(
            shown,
            "==== {title}\n{}",
            if offered.is_empty() { "No fix.\n" } else { &offered }
        )?;
    }
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(file.with_file_name(""));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, shown));
    Ok(())
}

/// The title of each fix at the cursor, and the lines that differ once it is applied.
fn offers(case: &str, cancel: &Cancel) -> Result<String, Failed> {
    let case = format!("main.ml\n{case}");
    let marked: Vec<_> = case
        .split("---- ")
        .filter_map(|it| it.split_once('\n'))
        .filter(|it| !it.1.is_empty())
        .collect();
    let cursor = marked.iter().find_map(|(name, text)| Some((*name, text.find('$')?)));
    let (name, offset) = cursor.ok_or("there is no cursor")?;
    let texts: Vec<_> = marked.iter().map(|(_, text)| text.replace('$', "")).collect();
    let files: Vec<_> =
        marked.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect();
    let projects = [Project::in_memory(&files)];
    with_workers(None, &projects, || {
        let analysis = Analysis::new(&projects[0], Options::default());
        let report = analysis.verify(None, &Cancel::default(), &|_| {}).map_err(|_| "cancelled")?;
        let at = Span::new(analysis.file(Path::new(name)).ok_or("no such file")?, offset..offset);
        Ok(fixes(&analysis, &report.diagnostics, at, cancel)
            .iter()
            .map(|fix| shown(&analysis, fix))
            .collect())
    })?
}

fn shown(analysis: &Analysis, fix: &Fix) -> String {
    let mut shown = format!("* {}\n", fix.title);
    let created = fix.new_file.iter().map(|it| (it.path.clone(), it.text.clone()));
    for (path, text) in apply(analysis, &fix.edits).into_iter().chain(created) {
        let old = analysis.file(&path).map_or("", |file| &analysis.sources[file].text);
        let [old, new] = [old, &text].map(|it| it.split_inclusive('\n').collect::<Vec<_>>());
        let front = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let back = old[front..]
            .iter()
            .rev()
            .zip(new[front..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        shown += &format!(
            "---- {}:{}\n{}",
            path.display(),
            front + 1,
            new[front..new.len() - back].concat()
        );
    }
    shown
}

const PARTIAL_MATCH: &str = "(* é *)\nlet f xs =\n  $match xs with\n  | [] -> 0\n";

fn keeps_line_ends() -> Result<(), Failed> {
    let offered = offers(&PARTIAL_MATCH.replace('\n', "\r\n"), &Cancel::default())?;
    assert_eq!(
        offered,
        "* Add the missing case `_ :: _`\n---- main.ml:5\n  | _ :: _ -> assert false\r\n"
    );
    Ok(())
}

fn stops_when_cancelled() -> Result<(), Failed> {
    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(offers(PARTIAL_MATCH, &cancel)?, "");
    Ok(())
}
