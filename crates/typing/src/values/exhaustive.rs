//! Whether some patterns match every value.
//!
//! The rows of a matrix are split by the constructor in their first column. The problem is hard in
//! general, so past a budget the answer is no, which only leaves the verifier one more thing to prove.

use std::collections::BTreeMap;

use refrain_diagnostics::deep;
use refrain_ir::{Constant, DeclKind, Node, PatternId, PatternKind, Program};

use crate::typer::Typer;

const BASE_BUDGET: usize = 100_000;
const BUDGET_PER_NODE: usize = 64;

/// The position of a row's first cell. Rows share their tails.
type Row = usize;

#[derive(Clone, Copy)]
struct Cell {
    /// `None` matches anything.
    pattern: Option<PatternId>,
    rest: Row,
    /// Whether this cell and all after it match anything.
    matches_all: bool,
}

const EMPTY_ROW: Row = 0;

struct Search<'a> {
    program: &'a Program,
    cells: Vec<Cell>,
    budget: usize,
}

/// The first column of a matrix, sorted by what it tests.
#[derive(Default)]
struct Split {
    /// How many constructors the column's type has, if patterns can list them all.
    constructors: Option<usize>,
    /// For each constructor that is tested: its number of fields, and the rows with those in front.
    tested: BTreeMap<usize, (usize, Vec<Row>)>,
    /// What is left of the rows that do not test the column.
    others: Vec<Row>,
}

impl Typer<'_> {
    pub fn covers(&self, patterns: &[PatternId]) -> bool {
        let end = Cell { pattern: None, rest: EMPTY_ROW, matches_all: true };
        let mut search = Search { program: &self.program, cells: vec![end], budget: BASE_BUDGET };
        let rows: Vec<Row> =
            patterns.iter().map(|&pattern| search.push(Some(pattern), EMPTY_ROW)).collect();
        if search.has_full_row(&rows) {
            return true;
        }
        let size = |&pattern| self.program.descendants(Node::Pattern(pattern)).count();
        search.budget += BUDGET_PER_NODE * patterns.iter().map(size).sum::<usize>();
        search.covers(rows)
    }
}

impl Search<'_> {
    fn push(&mut self, mut pattern: Option<PatternId>, rest: Row) -> Row {
        while let Some(id) = pattern {
            pattern = match self.program[id].kind {
                PatternKind::Any | PatternKind::Constant(Constant::Unit) => None,
                PatternKind::Bind { inner, .. } => inner,
                PatternKind::Annotated { inner, .. } => Some(inner),
                _ => break,
            };
        }
        self.budget = self.budget.saturating_sub(1);
        let matches_all = pattern.is_none() && self.cells[rest].matches_all;
        self.cells.push(Cell { pattern, rest, matches_all });
        self.cells.len() - 1
    }

    fn has_full_row(&self, rows: &[Row]) -> bool {
        rows.iter().any(|&row| self.cells[row].matches_all)
    }

    fn covers(&mut self, rows: Vec<Row>) -> bool {
        self.budget = self.budget.saturating_sub(rows.len());
        if self.has_full_row(&rows) {
            return true;
        }
        if rows.is_empty() || self.budget == 0 {
            return false;
        }
        let Split { constructors, tested, others } = self.split(rows);
        if constructors != Some(tested.len()) {
            return deep(|| self.covers(others));
        }
        tested.into_values().all(|(fields, mut rows)| {
            for &other in &others {
                if self.budget == 0 {
                    return false;
                }
                rows.push((0..fields).fold(other, |row, _| self.push(None, row)));
            }
            deep(|| self.covers(rows))
        })
    }

    fn split(&mut self, mut rows: Vec<Row>) -> Split {
        let (program, mut split) = (self.program, Split::default());
        while let Some(row) = rows.pop() {
            let Cell { pattern, rest, .. } = self.cells[row];
            let Some(pattern) = pattern else {
                split.others.push(rest);
                continue;
            };
            let (count, tags, fields) = match &program[pattern].kind {
                PatternKind::Or(left, right) => {
                    rows.extend([left, right].map(|&side| self.push(Some(side), rest)));
                    continue;
                }
                PatternKind::Tuple(components) => (1, 0..=0, &components[..]),
                PatternKind::Construct { constructor, fields } => {
                    let (owner, tag) =
                        (&program[program[*constructor].owner], program[*constructor].tag);
                    if matches!(owner.kind, DeclKind::Exception) {
                        continue;
                    }
                    (owner.constructors().len(), tag..=tag, &fields[..])
                }
                &PatternKind::Constant(Constant::Bool(b)) => (2, b.into()..=b.into(), &[][..]),
                &PatternKind::Constant(Constant::Char(c)) => (256, c.into()..=c.into(), &[][..]),
                &PatternKind::CharRange(low, high) => (256, low.into()..=high.into(), &[][..]),
                // No list of numbers, strings or array lengths is complete.
                _ => continue,
            };
            split.constructors = Some(count);
            let row = fields.iter().rfold(rest, |row, &field| self.push(Some(field), row));
            for tag in tags {
                split.tested.entry(tag).or_insert((fields.len(), Vec::new())).1.push(row);
            }
        }
        split
    }
}
