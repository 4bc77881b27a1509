//! The type of the function that is being called, and which of its parameters comes now.

use std::ops::Range;

use refrain_driver::Analysis;

use crate::Place;
use crate::call::Call;
use crate::reader::Reader;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `name : type`, on one line.
    pub label: String,
    /// The bytes of each parameter in `label`.
    pub parameters: Vec<Range<usize>>,
    pub active: Option<usize>,
    /// In Markdown.
    pub doc: Option<String>,
}

pub fn signature_help(analysis: &Analysis, at: Place) -> Option<Signature> {
    let reader = Reader::new(analysis);
    let call = reader.call_at(at)?;
    let mut label = format!("{} : ", reader.text(call.callee.span));
    let mut parameters = Vec::new();
    for parameter in &call.ty.parameters {
        parameters.push(label.len()..label.len() + parameter.text.len());
        label.extend([&parameter.text, " -> "]);
    }
    label += &call.ty.result;
    let doc = call.callee.declaration.and_then(|name| reader.doc(name));
    Some(Signature { label, parameters, active: active_parameter(&call), doc })
}

fn active_parameter(call: &Call) -> Option<usize> {
    let (current, earlier) = call.arguments.split_last()?;
    let labels = || call.ty.parameters.iter().map(|it| it.label_name()).enumerate();
    let unused = || labels().filter(|(_, label)| label.is_some() && !earlier.contains(label));
    let found = match current {
        Some(typed) => unused()
            .find(|(_, label)| label == current)
            .or_else(|| unused().find(|(_, label)| label.is_some_and(|it| it.starts_with(typed)))),
        None => {
            let position = earlier.iter().filter(|label| label.is_none()).count();
            labels().filter(|(_, label)| label.is_none()).nth(position).or_else(|| unused().next())
        }
    };
    found.map(|(index, _)| index)
}
