//! Patterns for the values that some others do not match.

use refrain_diagnostics::{Sources, deep};
use refrain_ir::{Constant, ConstructorId, DeclKind, PatternId, PatternKind, Program};

/// The steps of the search, which can take exponential time, and the cases worth writing.
const BUDGET: usize = 20_000;
const MOST_CASES: usize = 200;

/// `None` matches anything.
type Row = Vec<Option<PatternId>>;

/// One way to build a value of a column's type.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Tuple(usize),
    Data(ConstructorId),
    Truth(bool),
}

struct Search<'a> {
    program: &'a Program,
    sources: &'a Sources,
    budget: usize,
}

pub fn uncovered(
    program: &Program,
    sources: &Sources,
    patterns: &[PatternId],
) -> Option<Vec<String>> {
    let rows = patterns.iter().map(|&pattern| vec![Some(pattern)]).collect();
    let found = Search { program, sources, budget: BUDGET }.missing(rows, 1)?;
    Some(found.concat()).filter(|found| !found.is_empty())
}

impl<'a> Search<'a> {
    /// Rows of patterns that match just what none of `rows` does. A row's first column is its last.
    fn missing(&mut self, rows: Vec<Row>, width: usize) -> Option<Vec<Vec<String>>> {
        self.budget = self.budget.checked_sub(1 + rows.len())?;
        if rows.is_empty() {
            return Some(vec![vec!["_".into(); width]]);
        } else if rows.iter().any(|row| row.iter().all(Option::is_none)) {
            return Some(Vec::new());
        }
        let split = self.first_column(rows);
        let Some((example, forms)) =
            split.iter().find_map(|(head, _)| Some(((*head)?, self.forms((*head)?)?)))
        else {
            let others = split.into_iter().filter(|(head, _)| head.is_none()).map(|(_, rest)| rest);
            let mut found = deep(|| self.missing(others.collect(), width - 1))?;
            found.iter_mut().for_each(|row| row.push("_".into()));
            return Some(found);
        };
        let mut found = Vec::new();
        for form in forms {
            let arity = self.arity(form);
            let narrowed = |(head, rest): &(Option<PatternId>, Row)| {
                let fields: Row = match *head {
                    None => vec![None; arity],
                    Some(head) => self
                        .tested(head)
                        .filter(|it| it.0 == form)?
                        .1
                        .iter()
                        .rev()
                        .map(|&it| Some(it))
                        .collect(),
                };
                Some([&rest[..], &fields].concat())
            };
            let rows = split.iter().filter_map(narrowed).collect();
            for mut row in deep(|| self.missing(rows, width - 1 + arity))? {
                let fields: Vec<_> = row.drain(width - 1..).rev().collect();
                row.push(self.written(form, &fields, example));
                found.push(row);
            }
        }
        (found.len() <= MOST_CASES).then_some(found)
    }

    /// What each row tests first, and the rest of it. An or-pattern gives a row for each side.
    fn first_column(&self, mut rows: Vec<Row>) -> Vec<(Option<PatternId>, Row)> {
        let mut split = Vec::new();
        while let Some(mut row) = rows.pop() {
            let head = row.pop().flatten();
            let mut again = |head| rows.push([&row[..], &[head]].concat());
            match head.map(|it| &self.program[it].kind) {
                Some(PatternKind::Any | PatternKind::Constant(Constant::Unit)) => again(None),
                Some(&PatternKind::Bind { inner, .. }) => again(inner),
                Some(&PatternKind::Annotated { inner, .. }) => again(Some(inner)),
                Some(&PatternKind::Or(left, right)) => {
                    [left, right].into_iter().for_each(|it| again(Some(it)))
                }
                _ => split.push((head, row)),
            }
        }
        split
    }

    fn tested(&self, pattern: PatternId) -> Option<(Form, &'a [PatternId])> {
        match &self.program[pattern].kind {
            PatternKind::Tuple(parts) => Some((Form::Tuple(parts.len()), parts)),
            PatternKind::Construct { constructor, fields } => {
                Some((Form::Data(*constructor), fields))
            }
            &PatternKind::Constant(Constant::Bool(truth)) => Some((Form::Truth(truth), &[])),
            _ => None,
        }
    }

    /// Every form of the pattern's type, if they can be listed.
    fn forms(&self, pattern: PatternId) -> Option<Vec<Form>> {
        Some(match self.tested(pattern)?.0 {
            Form::Data(constructor) => {
                let owner = &self.program[self.program[constructor].owner];
                (!matches!(owner.kind, DeclKind::Exception)).then_some(())?;
                owner.constructors().iter().copied().map(Form::Data).collect()
            }
            Form::Truth(_) => vec![Form::Truth(true), Form::Truth(false)],
            tuple => vec![tuple],
        })
    }

    fn arity(&self, form: Form) -> usize {
        match form {
            Form::Tuple(arity) => arity,
            Form::Data(constructor) => self.program[constructor].fields.len(),
            Form::Truth(_) => 0,
        }
    }

    /// A constructor is qualified as the one in `example` is.
    fn written(&self, form: Form, fields: &[String], example: PatternId) -> String {
        let constructor = match form {
            Form::Tuple(_) => return format!("({})", fields.join(", ")),
            Form::Truth(truth) => return truth.to_string(),
            Form::Data(constructor) => constructor,
        };
        let name = self.program[constructor].name.as_str();
        let mut fields = fields.to_vec();
        if let Some(first) =
            fields.first_mut().filter(|it| it.contains(' ') && !crate::layout::is_enclosed(it))
            && (name == "::" && first.contains("::") || self.arity(form) == 1)
        {
            *first = format!("({first})");
        }
        let shown = refrain_eval::show_constructed(self.program, constructor, &fields);
        if !name.starts_with(char::is_uppercase) {
            return shown;
        }
        let code = self.sources.text(self.program[example].span).trim_start_matches('(');
        let path = code
            .split(|it: char| !crate::layout::is_word(&it.to_string()))
            .next()
            .unwrap_or_default();
        let qualifier = path.rfind('.').map_or("", |dot| &path[..=dot]);
        let is_any = !fields.is_empty() && fields.iter().all(|it| it == "_");
        let payload = if is_any { " _" } else { &shown[name.len()..] };
        format!("{qualifier}{}{payload}", name.rsplit('.').next().unwrap_or(name))
    }
}
