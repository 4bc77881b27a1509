//! The answer to each kind of question, as JSON. The other crates do the work.

mod conditions;
mod picture;
mod reading;
mod running;
mod verdicts;

use std::path::Path;

use refrain_build::MAIN;
use refrain_diagnostics::{Cancel, Cancelled, Sources, Span};
use refrain_driver::{Analysis, Options, Project, Report};
use refrain_ide::Place;
use serde_json::{Value, json};

use crate::question::{Ask, Cursor, File, Question};

/// What a worker remembers of the last program, which the next is most often an edit of.
#[derive(Default)]
pub struct Desk(Option<Open>);

struct Open {
    files: Vec<File>,
    exercise: Option<String>,
    analysis: Analysis,
    report: Option<Report>,
}

impl Desk {
    pub fn answer(&mut self, question: &Question, cancel: &Cancel) -> Result<Value, Cancelled> {
        let Open { analysis, report, .. } = self.open(question);
        let (analysis, is_exercise) = (&*analysis, question.exercise.is_some());
        let verify = || {
            let mut report = analysis.verify(None, cancel, &|_| {})?;
            if let Some(exercise) = question.exercise() {
                exercise.task().review(analysis, &mut report);
            }
            Ok(report)
        };
        let place = |at| place(analysis, at);
        Ok(match &question.ask {
            Ask::Check => verdicts::check(analysis, remembered(report, verify)?),
            Ask::Fixes { at } => {
                let report = remembered(report, verify)?;
                let fixes = |at| verdicts::fixes(analysis, report, at, is_exercise, cancel);
                json!(place(at).map(fixes))
            }
            Ask::Erase => verdicts::erased(analysis, remembered(report, verify)?),
            Ask::Facts { at } => json!(place(at).and_then(|at| reading::facts(analysis, at))),
            Ask::Hover { at } => json!(place(at).and_then(|at| reading::hover(analysis, at))),
            Ask::Complete { at } => json!(place(at).map(|at| reading::completions(analysis, at))),
            Ask::Conditions { file } => conditions::of_module(analysis, file),
            Ask::Queries { definition } => conditions::queries(analysis, *definition),
            Ask::Run { monitor, input } => running::run(analysis, *monitor, input),
            Ask::Test => running::test(analysis, project(&question.files)),
        })
    }

    fn open(&mut self, Question { files, exercise, .. }: &Question) -> &mut Open {
        let is_same = |it: &Open| it.files == *files && it.exercise == *exercise;
        if !self.0.as_ref().is_some_and(is_same) {
            let analysis = self.analyze(files);
            let (files, exercise) = (files.clone(), exercise.clone());
            self.0 = Some(Open { files, exercise, analysis, report: None });
        }
        self.0.as_mut().expect("it has just been opened")
    }

    fn analyze(&self, files: &[File]) -> Analysis {
        let has_same_names =
            |it: &&Open| it.files.iter().map(|it| &it.name).eq(files.iter().map(|it| &it.name));
        if let Some(earlier) = self.0.as_ref().filter(has_same_names) {
            let texts = files.iter().map(|it| (it.name.clone().into(), it.text.clone()));
            return earlier.analysis.edited(&Vec::from_iter(texts));
        }
        // An analysis that may be reviewed remembers its proofs, and hands them on to its edits.
        let review = Some(refrain_fix::add_help as _);
        Analysis::new(&project(files), Options { index: true, review, ..Options::default() })
    }
}

fn remembered(
    kept: &mut Option<Report>,
    verify: impl FnOnce() -> Result<Report, Cancelled>,
) -> Result<&Report, Cancelled> {
    let report = kept.take().map_or_else(verify, Ok)?;
    Ok(kept.insert(report))
}

fn project(files: &[File]) -> Project {
    let files = files.iter().map(|it| (it.name.as_str(), it.text.as_str()));
    let mut project = Project::in_memory(&Vec::from_iter(files));
    project.start_with(MAIN);
    project
}

fn place(analysis: &Analysis, Cursor { file, offset }: &Cursor) -> Option<Place> {
    let file = analysis.file(Path::new(file))?;
    Some(Place::new(file, analysis.sources[file].text.floor_char_boundary(*offset) as u32))
}

/// Its offsets count bytes, from after any byte order mark.
fn range(sources: &Sources, span: Span) -> Value {
    let (file, line) = (&sources[span.file].name, sources.start(span).line);
    json!({ "file": file, "line": line, "start": span.start, "end": span.end })
}
