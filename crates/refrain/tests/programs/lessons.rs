//! The tutorial's exercises. Its snippets and outputs are checked like those of any page.

use std::collections::HashSet;
use std::slice;

use libtest_mimic::{Failed, Trial};
use refrain_diagnostics::{Diagnostic, Kind};
use refrain_driver::{Report, to_text, with_all_workers};
use refrain_teach::{Exercise, is_solved, lessons};

pub fn trials() -> impl Iterator<Item = Trial> {
    let exercises = lessons().iter().flat_map(|lesson| {
        lesson.exercises.iter().map(|exercise| {
            let name = format!("docs/tutorial/{}/{}", lesson.id, exercise.name);
            Trial::test(name, || is_worth_doing(exercise))
        })
    });
    exercises.chain([Trial::test("docs/tutorial/contents", is_complete)])
}

fn is_worth_doing(exercise: &Exercise) -> Result<(), Failed> {
    let task = exercise.task();
    let [vetted, starter, solution] = with_all_workers(Some(1.try_into()?), || {
        [task.vet(), task.judge(exercise.starter), task.judge(exercise.solution)]
    })?;
    let fault = |what, report: &Report| {
        Err(format!("{what}\n{}", to_text(slice::from_ref(report), false)).into())
    };
    let is_ill_formed = |it: &Diagnostic| matches!(it.kind(), Kind::Syntax | Kind::Type);
    if !is_solved(&vetted) || !vetted.diagnostics.is_empty() {
        fault("the interface is at fault", &vetted)
    } else if !starter.diagnostics.iter().any(Diagnostic::is_error) {
        fault("the starter has no error", &starter)
    } else if starter.diagnostics.iter().any(is_ill_formed) {
        fault("the starter is not well typed", &starter)
    } else if !is_solved(&solution) || !solution.diagnostics.is_empty() {
        fault("the solution does not pass", &solution)
    } else {
        Ok(())
    }
}

fn is_complete() -> Result<(), Failed> {
    let index = std::fs::read_to_string("docs/tutorial/README.md")?;
    let mut names = HashSet::new();
    for lesson in lessons() {
        if !index.contains(&format!("[{}]({}.md)", lesson.title, lesson.id)) {
            return Err(format!("the README does not list {}", lesson.id).into());
        }
        if lesson.exercises.is_empty() || !lesson.exercises.iter().all(|it| names.insert(it.name)) {
            return Err(format!("{} needs exercises with names of their own", lesson.id).into());
        }
    }
    Ok(())
}
