//! What the page asks. `page/src/protocol.ts` has the same types, and those of the answers.

use itertools::Itertools;
use refrain_teach::{Exercise, lessons};
use serde::{Deserialize, Serialize};

use crate::errors::Refusal;
use crate::limits;

const LONGEST_NAME: usize = 64;

/// Each carries the whole program, so the server keeps nothing that a page could be out of step with.
#[derive(Deserialize, Serialize)]
pub struct Question {
    pub files: Vec<File>,
    /// The name of the exercise that the program is meant to solve.
    pub exercise: Option<String>,
    pub ask: Ask,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Ask {
    Check,
    Fixes { at: Cursor },
    Erase,
    Facts { at: Cursor },
    Hover { at: Cursor },
    Complete { at: Cursor },
    Conditions { file: String },
    Queries { definition: usize },
    Run { monitor: bool, input: String },
    Test,
}

#[derive(Deserialize, Serialize)]
pub struct Cursor {
    pub file: String,
    /// In bytes.
    pub offset: usize,
}

impl Question {
    pub fn parse(json: &[u8]) -> Result<Question, Refusal> {
        let question: Question =
            serde_json::from_slice(json).map_err(|why| Refusal::Malformed(why.to_string()))?;
        if question.files.len() > limits::FILES {
            return Err(Refusal::TooManyFiles);
        }
        let names = || question.files.iter().map(|file| &file.name);
        if let Some(name) = names().find(|it| !is_file_name(it)).or(names().duplicates().next()) {
            return Err(Refusal::BadFileName(name.chars().take(LONGEST_NAME).collect()));
        }
        match (&question.exercise, question.exercise()) {
            (Some(_), None) => Err(Refusal::Malformed("these are not an exercise's files".into())),
            _ => Ok(question),
        }
    }

    /// Only if the files are its interface, unchanged, and one implementation of that.
    pub fn exercise(&self) -> Option<&'static Exercise> {
        let (name, [interface, code]) = (self.exercise.as_ref()?, &self.files[..]) else {
            return None;
        };
        let mut all = lessons().iter().flat_map(|lesson| &lesson.exercises);
        all.find(|it| it.name == name).filter(|it| {
            let task = it.task();
            code.name == task.file_name()
                && *interface == File { name: task.interface_name(), text: task.interface }
        })
    }
}

fn is_file_name(name: &str) -> bool {
    let is_stem = |stem: &str| {
        (1..=LONGEST_NAME).contains(&stem.len())
            && stem.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    name.strip_suffix(".ml").or(name.strip_suffix(".mli")).is_some_and(is_stem)
}
