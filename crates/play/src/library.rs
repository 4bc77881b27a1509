//! All that the page offers to open: the lessons, the examples, and what each error code means.

use refrain_teach::{Block, Exercise, Lesson, explanations, lessons};
use serde_json::{Value, json};

use crate::examples::examples;
use crate::prose::to_html;

pub fn library() -> Value {
    json!({
        "lessons": Vec::from_iter(lessons().iter().map(lesson)),
        "examples": examples(),
        "explanations": Value::from_iter(explanations().iter().map(|it| (it.code, to_html(it.body)))),
    })
}

fn lesson(Lesson { id, title, blocks, exercises }: &Lesson) -> Value {
    let block = |block: &Block| match block {
        Block::Prose(markdown) => json!({ "kind": "prose", "text": to_html(markdown) }),
        other => json!(other),
    };
    let exercise = |exercise: &Exercise| {
        let mut fields = json!(exercise);
        fields["prose"] = to_html(exercise.prose).into();
        fields
    };
    json!({
        "id": id,
        "title": title,
        "blocks": Vec::from_iter(blocks.iter().map(block)),
        "exercises": Vec::from_iter(exercises.iter().map(exercise)),
    })
}
