//! What checking one project found.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use refrain_diagnostics::{Diagnostic, Fault, FileId, Sources, Span, Topic, catch_fault};
use refrain_verify::Status;

use crate::Project;

#[derive(Debug, Default)]
pub struct Report {
    /// The roots, and then the modules that they use, the library's among them.
    pub sources: Arc<Sources>,
    /// The sources that are not the library's, and where each is.
    pub files: Vec<(FileId, PathBuf)>,
    /// In order of position.
    pub diagnostics: Vec<Diagnostic>,
    pub definitions: Vec<Entry>,
    pub crashes: Vec<Crash>,
    /// How many proofs were looked for in the cache, and had to be attempted.
    pub cache_misses: usize,
    /// The source of each lemma that the search found, and the definition that it serves.
    pub found_lemmas: Vec<(Span, String)>,
    pub times: Vec<Time>,
}

#[derive(Debug)]
pub struct Time {
    pub spent: Duration,
    pub task: Task,
}

#[derive(Debug)]
pub enum Task {
    /// With reading and parsing, which typing asks for.
    Typing,
    Modes,
    Definition(Span),
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// From best to worst.
pub const STATUSES: [(Status, &str); 7] = [
    (Status::Proved, "proved"),
    (Status::Tested, "tested"),
    (Status::Trusted, "trusted"),
    (Status::Blocked, "blocked"),
    (Status::Unproved, "unproved"),
    (Status::Refuted, "refuted"),
    (Status::Invalid, "invalid"),
];

pub fn badness(status: Status) -> usize {
    STATUSES.iter().position(|&(listed, _)| listed == status).expect("every status is listed")
}

pub fn status_word(status: Status) -> &'static str {
    STATUSES[badness(status)].1
}

/// A top-level name, and the verdict on its definition.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub span: Span,
    pub status: Status,
}

/// A fault in Refrain itself.
#[derive(Clone, Debug)]
pub struct Crash {
    /// The file or the definition that was being checked.
    pub subject: String,
    /// Where that is, if it is a definition.
    pub span: Option<Span>,
    pub message: String,
}

impl Crash {
    /// Turns a panic into a value, so that the rest of the work can go on.
    pub fn catch<T>(subject: impl Fn() -> String, work: impl FnOnce() -> T) -> Result<T, Crash> {
        catch_fault(work).map_err(|it| Crash {
            subject: subject(),
            span: None,
            message: it.message,
        })
    }

    /// Names the definition that was being checked, or else the project.
    pub(crate) fn of(fault: Fault, project: &Project, sources: &Sources) -> Crash {
        match fault.topic {
            Some(topic) => Crash::at(topic, sources, fault.message),
            None => Crash { subject: project.name(), span: None, message: fault.message },
        }
    }

    pub(crate) fn at(Topic { span, name }: Topic, sources: &Sources, message: String) -> Crash {
        let place = crate::output::place(span, sources);
        let subject = name.map_or_else(|| place.clone(), |name| format!("`{name}`, {place}"));
        Crash { subject, span: Some(span), message }
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Accepted,
    Rejected,
    Crashed,
}

impl Outcome {
    pub fn of(reports: &[Report]) -> Outcome {
        reports.iter().map(Report::outcome).max().unwrap_or(Outcome::Accepted)
    }
}

impl Report {
    pub(crate) fn error_count(&self) -> usize {
        self.crashes.len() + self.diagnostics.iter().filter(|it| it.is_error()).count()
    }

    pub fn outcome(&self) -> Outcome {
        if !self.crashes.is_empty() {
            Outcome::Crashed
        } else if self.diagnostics.iter().any(Diagnostic::is_error) {
            Outcome::Rejected
        } else {
            Outcome::Accepted
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_crash_and_outranks_success() {
        let caught: Result<(), _> = Crash::catch(|| "`f`".into(), || panic!("at {}", i8::MAX));
        let crashed = Report { crashes: vec![caught.unwrap_err()], ..Report::default() };
        let reports = [Report::default(), crashed];
        assert_eq!(Outcome::of(&reports), Outcome::Crashed);
        assert!(crate::to_text(&reports, false).contains("internal error in `f`: at 127"));
        assert_eq!(crate::to_json(&reports)["ok"], false);
    }

    #[test]
    fn a_crash_names_the_innermost_definition_that_was_not_finished() {
        let mut sources = Sources::default();
        let file = sources.add("a.ml", "1\n2\n3\n");
        let on = |line: usize, name, work: &dyn Fn()| {
            refrain_diagnostics::working_on(Span::new(file, 2 * line - 2..2 * line), name, work)
        };
        let fail = || {
            on(3, Some("finished"), &|| {});
            panic!("oops")
        };
        let fault = catch_fault(|| on(1, None, &|| on(2, Some("f"), &fail))).unwrap_err();
        let crash = Crash::of(fault, &Project::default(), &sources);
        assert_eq!(crash.subject, "`f`, the definition at a.ml:2");
    }
}
