//! The grade of one solution, with the errors that explain it.

use std::slice;

use itertools::Itertools;
use refrain_diagnostics::{Diagnostic, Kind};
use refrain_driver::{Outcome, Report, to_json, to_text};
use serde_json::{Value, json};

use crate::{Submission, Task};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Solved,
    /// It rests on something other than proof.
    Assumed,
    Unproved,
    Refuted,
    Invalid,
    Missing,
    Unreadable,
    Crashed,
}

pub struct Mark<'a> {
    pub task: &'a Task,
    pub grade: Grade,
    /// Empty if there was no text to check.
    pub report: Report,
    /// Why there was none.
    obstacle: Option<String>,
}

impl Grade {
    fn of(report: &Report) -> Grade {
        let of_error = |error: &Diagnostic| match error.kind() {
            Kind::Trust => Grade::Assumed,
            Kind::Unproved | Kind::Termination => Grade::Unproved,
            Kind::Refuted => Grade::Refuted,
            Kind::Syntax | Kind::Type | Kind::Mode | Kind::Unsupported | Kind::Limit => {
                Grade::Invalid
            }
        };
        let errors = report.diagnostics.iter().filter(|it| it.is_error()).map(of_error);
        let crash = (report.outcome() == Outcome::Crashed).then_some(Grade::Crashed);
        errors.chain(crash).max().unwrap_or(Grade::Solved)
    }

    pub(crate) fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl<'a> Mark<'a> {
    pub(crate) fn new(task: &'a Task, submission: &Submission) -> Mark<'a> {
        let (grade, obstacle) = match submission.solution(task) {
            Ok(Some(text)) => {
                let report = task.judge(&text);
                return Mark { task, grade: Grade::of(&report), report, obstacle: None };
            }
            Ok(None) => (Grade::Missing, format!("there is no file `{}`", task.file_name())),
            Err(why) => (Grade::Unreadable, why),
        };
        Mark { task, grade, report: Report::default(), obstacle: Some(obstacle) }
    }

    pub(crate) fn feedback(&self, colour: bool) -> String {
        let obstacle = self.obstacle.iter().map(|why| format!(" ({why})")).join("");
        let errors = to_text(slice::from_ref(&self.report), colour);
        format!("{}: {}{obstacle}\n{errors}", self.task.name, self.grade.word())
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "exercise": self.task.name,
            "grade": self.grade.word(),
            "reason": self.obstacle,
            "diagnostics": to_json(slice::from_ref(&self.report))["diagnostics"],
        })
    }
}
