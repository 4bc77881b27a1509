//! The grade of each submission for each exercise, and the forms that it is shown in.

use std::iter::once;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use refrain_driver::Outcome;
use serde_json::{Value, json};

use crate::{Grade, Mark, Set, Submission, pointer_to_explanation};

pub struct Gradebook<'a> {
    set: &'a Set,
    /// Each submission's marks, in the order of the tasks.
    pub rows: Vec<(&'a Submission, Vec<Mark<'a>>)>,
}

impl<'a> Gradebook<'a> {
    /// Call it inside [`refrain_driver::with_all_workers`].
    pub fn new(set: &'a Set, submissions: &'a [Submission]) -> Gradebook<'a> {
        let row = |submission| {
            (submission, set.tasks.par_iter().map(|task| Mark::new(task, submission)).collect())
        };
        Gradebook { set, rows: submissions.par_iter().map(row).collect() }
    }

    pub fn outcome(&self) -> Outcome {
        match self.rows.iter().flat_map(|(_, marks)| marks).map(|mark| mark.grade).max() {
            None | Some(Grade::Solved) => Outcome::Accepted,
            Some(Grade::Crashed) => Outcome::Crashed,
            Some(_) => Outcome::Rejected,
        }
    }

    /// What a student is told: each grade with its errors, and the score.
    pub fn feedback(marks: &[Mark], colour: bool) -> String {
        let each = marks.iter().map(|mark| mark.feedback(colour)).join("");
        let pointer = pointer_to_explanation(marks.iter().map(|mark| &mark.report));
        format!("{each}{pointer}Solved {} of {}.\n", score(marks), marks.len())
    }

    fn cells(&self) -> Vec<Vec<String>> {
        let names = self.set.tasks.iter().map(|task| task.name.clone());
        let header = once("submission".into()).chain(names).chain(["score".into()]).collect();
        let rows = self.rows.iter().map(|(submission, marks)| {
            let grades = marks.iter().map(|mark| mark.grade.word());
            once(submission.name.clone()).chain(grades).chain([score(marks).to_string()]).collect()
        });
        once(header).chain(rows).collect()
    }

    pub fn to_table(&self) -> String {
        let mut rows = self.cells();
        rows.iter_mut()
            .flatten()
            .for_each(|cell| *cell = cell.replace(char::is_control, "\u{fffd}"));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
        let line = |row: &Vec<String>| {
            let mut padded = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
            padded.join("  ").trim_end().to_owned() + "\n"
        };
        rows.iter().map(line).collect()
    }

    pub fn write_csv(&self, file: &Path) -> csv::Result<()> {
        // A spreadsheet would run a name that looks like a formula.
        let as_text = |cell: String| match cell.trim_start().starts_with(['=', '+', '-', '@']) {
            true => format!("'{cell}"),
            false => cell,
        };
        let mut writer = csv::Writer::from_path(file)?;
        for row in self.cells() {
            writer.write_record(row.into_iter().map(as_text))?;
        }
        Ok(writer.flush()?)
    }

    pub fn to_json(&self) -> Value {
        let submissions = self.rows.iter().map(|(submission, marks)| {
            let each: Vec<_> = marks.iter().map(Mark::to_json).collect();
            json!({ "name": submission.name, "score": score(marks), "marks": each })
        });
        json!({
            "version": 1,
            "ok": self.outcome() == Outcome::Accepted,
            "submissions": submissions.collect::<Vec<_>>(),
        })
    }
}

fn score(marks: &[Mark]) -> usize {
    marks.iter().filter(|mark| mark.grade == Grade::Solved).count()
}
