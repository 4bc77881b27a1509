//! Renaming. The renamed project is typed, and every name in it must mean what it did.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use refrain_diagnostics::{Diagnostic, Span};
use refrain_driver::Analysis;
use refrain_syntax::Token;
use refrain_syntax::ast::{Expr, ExprKind, Name};
use refrain_typing::Namespace;

use crate::declaration::{Declaration, label_name};
use crate::reader::Reader;
use crate::tree::Node;
use crate::{Kind, Place, Refusal, document_symbols};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// The part of the text at a place that a rename would replace.
pub fn prepare_rename(analysis: &Analysis, at: Place) -> Result<Span, Refusal> {
    Reader::new(analysis).subject(at).map(|subject| subject.at_cursor)
}

/// The edits, in order, that give a new name to the thing at a place.
pub fn rename(analysis: &Analysis, at: Place, new: &str) -> Result<Vec<Edit>, Refusal> {
    let reader = Reader::new(analysis);
    let Subject { namespace, at_cursor, spans } = reader.subject(at)?;
    let old = reader.text(at_cursor);
    let new = match namespace {
        Some(Namespace::TypeVariable) => &format!("'{}", new.trim_start_matches('\'')),
        _ => new,
    };
    if only_token(new) != only_token(old) {
        let is_capitalized = only_token(old) == Some(Token::Upper);
        return Err(Refusal::InvalidName { new: new.into(), is_capitalized });
    }
    if new == old {
        return Ok(Vec::new());
    }
    // Type variables need no binder, so two would merge and leave no trace.
    if namespace == Some(Namespace::TypeVariable)
        && let Some(item) = reader.item_at(at_cursor)
        && let Some(other) = (analysis.index.occurrences(at.file).iter())
            .find(|it| item.contains(it.span) && reader.text(it.span) == new)
    {
        return Err(Refusal::Capture { new: new.into(), place: place(analysis, other.span) });
    }
    if let Some(rival) = namespace.and_then(|_| rival(analysis, &spans, new)) {
        return Err(Refusal::Duplicate { new: new.into(), place: place(analysis, rival) });
    }
    let edits = spans.into_iter().map(|span| reader.edit(span, namespace, new));
    let edits: Vec<Edit> = edits.collect::<BTreeSet<_>>().into_iter().collect();
    compare(analysis, &analysis.edited(&apply(analysis, &edits)), new)?;
    Ok(edits)
}

/// The new text of each file that some edits change. They must be in order.
pub fn apply(analysis: &Analysis, edits: &[Edit]) -> Vec<(PathBuf, String)> {
    let files = edits.chunk_by(|a, b| a.span.file == b.span.file).filter_map(|edits| {
        let file = edits[0].span.file;
        let (old, mut new, mut done) = (&analysis.sources[file].text, String::new(), 0);
        for Edit { span, text } in edits {
            new.extend([&old[done..span.start as usize], text]);
            done = span.end as usize;
        }
        Some((analysis.path(file)?.to_owned(), new + &old[done..]))
    });
    files.collect()
}

/// What is to be renamed. Of `f_def`, a span holds the `f` alone.
struct Subject {
    /// A label has none.
    namespace: Option<Namespace>,
    at_cursor: Span,
    spans: Vec<Span>,
}

impl Reader<'_> {
    fn subject(&self, at: Place) -> Result<Subject, Refusal> {
        let (namespace, at_cursor, declared, references) = match self.name_at(at) {
            Some(name) => {
                (Some(name.namespace), name.span, name.declaration, self.name_references(name))
            }
            None => {
                let label = self.label_at(at).ok_or(Refusal::NoName)?;
                let family = self.family(label.function);
                (None, label.span, Some(label.function), self.label_references(label, &family))
            }
        };
        let name = self.text(at_cursor).to_owned();
        let is_library = |span: &Span| self.analysis.is_library(span.file);
        let declared =
            declared.or((namespace == Some(Namespace::TypeVariable)).then_some(at_cursor));
        let Some(declared) = declared.filter(|it| !is_library(it)) else {
            return Err(Refusal::Library { name });
        };
        if declared.end == 0 {
            return Err(Refusal::File { name });
        }
        if namespace.is_some() && self.family(declared).iter().any(is_library) {
            return Err(Refusal::Required { name });
        }
        if !matches!(only_token(&name), Some(Token::Lower | Token::Upper | Token::TypeVariable)) {
            return Err(Refusal::Operator { name });
        }
        // The types of later fields name a field as if it were a variable.
        let is_field = matches!(self.declaration(declared), Some(Declaration::Field(_)));
        let namespace = if is_field { Some(Namespace::Field) } else { namespace };
        let spans = references.into_iter().map(|it| it.span);
        let length = spans.clone().map(|it| it.end - it.start).min().ok_or(Refusal::NoName)?;
        let stem = |span: Span| Span { end: span.start + length, ..span };
        Ok(Subject { namespace, at_cursor: stem(at_cursor), spans: spans.map(stem).collect() })
    }

    /// A pun such as `{ x }` or `~x` is written out, since only one of its two names changes.
    fn edit(&self, span: Span, namespace: Option<Namespace>, new: &str) -> Edit {
        let old = self.text(span);
        let is_both = |a, b| [a, b].iter().all(|&it| self.name_with_span(span, it).is_some());
        let nodes = self.ancestors(span);
        // A field's declaration binds a variable too, for the types of later fields.
        let is_declared =
            nodes.iter().any(|it| matches!(it, Node::Field(it) if it.name.span == span));
        if is_both(Namespace::Field, Namespace::Value) && !is_declared {
            let (field, value) =
                if namespace == Some(Namespace::Field) { (new, old) } else { (old, new) };
            return Edit { span, text: format!("{field} = {value}") };
        }
        if !nodes.into_iter().any(|node| has_punned_label(node, span)) {
            return Edit { span, text: new.to_owned() };
        }
        // In `~(x : t)`, the label goes before the bracket.
        let before = &self.file_text(span.file)[..span.start as usize];
        let after_sign = before.rfind(['~', '?']).map_or(before.len(), |sign| sign + 1);
        let bracket = before[after_sign..].trim_start();
        let (label, value) = if namespace.is_none() { (new, old) } else { (old, new) };
        let span = Span { start: after_sign as u32, ..span };
        Edit { span, text: format!("{label}:{bracket}{value}") }
    }
}

/// A declaration of `new` beside one that is to be renamed. One would hide the other from clients.
fn rival(analysis: &Analysis, renamed: &[Span], new: &str) -> Option<Span> {
    let files: BTreeSet<_> = renamed.iter().map(|span| span.file).collect();
    let mut pending: Vec<_> = files.into_iter().map(|it| document_symbols(analysis, it)).collect();
    let namespace = |kind| if kind == Kind::Function { Kind::Variable } else { kind };
    while let Some(siblings) = pending.pop() {
        if let Some(own) = siblings.iter().find(|it| renamed.binary_search(&it.name_span).is_ok()) {
            let mut same_kind =
                siblings.iter().filter(|it| namespace(it.kind) == namespace(own.kind));
            if let Some(rival) = same_kind.find(|it| it.name == new) {
                return Some(rival.name_span);
            }
        }
        pending.extend(siblings.into_iter().map(|it| it.children));
    }
    None
}

fn has_punned_label(node: Node, span: Span) -> bool {
    let is_it = |label: Option<&Name>| label.is_some_and(|label| label.span == span);
    match node {
        Node::Parameter(parameter, _) => is_it(label_name(&parameter.label)),
        Node::Expr(Expr { kind: ExprKind::Apply(_, arguments), .. }) => {
            arguments.iter().any(|argument| is_it(label_name(&argument.label)))
        }
        _ => false,
    }
}

/// The kind of token that a text is, if it is one token and nothing else.
fn only_token(text: &str) -> Option<Token> {
    match refrain_syntax::tokens(text)[..] {
        [only] if (only.end - only.start) as usize == text.len() => Some(only.token),
        _ => None,
    }
}

fn place(analysis: &Analysis, span: Span) -> String {
    format!("{}:{}", analysis.sources[span.file].name, analysis.sources.start(span).line)
}

/// Refuses a renamed project that has a new error, or in which a name has a new meaning.
fn compare(before: &Analysis, after: &Analysis, new: &str) -> Result<(), Refusal> {
    let (old_names, new_names) = (meanings(before), meanings(after));
    let changed = old_names.iter().find_map(|(key, old)| {
        // A name that is lost comes with an error, which explains more.
        let new = new_names.get(key).filter(|new| new.len() == old.len())?;
        old.iter().zip(new).find(|(old, new)| old.1 != new.1).map(|(old, _)| old.0)
    });
    if let Some(span) = changed {
        return Err(Refusal::Capture { new: new.into(), place: place(before, span) });
    }
    let key = |analysis, error: &Diagnostic| (place(analysis, error.span), error.code);
    let known: Vec<_> = before.diagnostics.iter().map(|it| key(before, it)).collect();
    let mut errors = after.diagnostics.iter().filter(|it| it.is_error());
    if let Some(error) = errors.find(|it| !known.contains(&key(after, it))) {
        let (place, message) = (place(after, error.span), error.message.clone());
        return Err(Refusal::Breaks { place, message });
    }
    // What is left is a name that had no meaning, and would now have one.
    let gained = new_names.iter().find_map(|(key, names)| {
        let old = old_names.get(key).map_or(&[][..], Vec::as_slice);
        let differs =
            |&(at, name): &(usize, &(Span, usize))| old.get(at).is_none_or(|it| it.1 != name.1);
        names.iter().enumerate().find(differs).map(|(_, name)| name.0)
    });
    gained
        .map_or(Ok(()), |span| Err(Refusal::Capture { new: new.into(), place: place(after, span) }))
}

/// The names of each file and namespace in order, each with a number for what it means. Renaming
/// moves spans and writes out puns, and changes neither that order nor those numbers.
fn meanings(analysis: &Analysis) -> BTreeMap<(&PathBuf, u8), Vec<(Span, usize)>> {
    let mut names: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (file, path) in &analysis.files {
        for name in analysis.index.occurrences(*file) {
            names.entry((path, name.namespace as u8)).or_default().push(name);
        }
    }
    let mut numbers = HashMap::new();
    for name in names.values().flatten().filter(|it| it.declaration == Some(it.span)) {
        let next = numbers.len() + 1;
        numbers.entry(name.span).or_insert(next);
    }
    // No name outside the project's own declarations can turn into another of those.
    let number =
        |declared: Option<Span>| declared.and_then(|it| numbers.get(&it).copied()).unwrap_or(0);
    let numbered = names.iter().map(|(&key, names)| {
        (key, names.iter().map(|it| (it.span, number(it.declaration))).collect())
    });
    numbered.collect()
}
