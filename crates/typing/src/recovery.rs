//! Going on after an error inside a definition, to find its other errors and to index all of it.
//!
//! What fails is replaced by a hole that fits any type. The definition is thrown away all the same,
//! so no later stage meets one. An error is reported only if no earlier one explains it.

use refrain_diagnostics::{Diagnostic, Kind, Span};
use refrain_ir::{DeclId, ExprId, ExprKind, ShapeId};
use refrain_syntax::ast::{self, ExprKind as Ast};
use smol_str::SmolStr;

use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Failure, Typer};

/// After this many errors the rest of a definition is not read.
const MAX_ERRORS: usize = 50;

/// What has gone wrong so far in one definition.
#[derive(Default)]
pub struct Recovery {
    errors: Vec<(Diagnostic, Suspects)>,
    holes: usize,
    /// Whether a hole stands for something with an error elsewhere, of which nothing is known.
    has_silent_hole: bool,
    /// Where each operand starts that the enclosing expressions have checked.
    operands: Vec<u32>,
}

/// What may be the real cause of a mismatch. If so, it causes another wherever it is used.
#[derive(Default)]
pub struct Suspects {
    pub variable: Option<SmolStr>,
    pub expected: Option<ShapeId>,
}

impl Recovery {
    fn add(&mut self, error: Diagnostic, suspects: Suspects) {
        let explains = |(earlier, others): &(Diagnostic, Suspects)| {
            let is_repeated = earlier.message == error.message;
            if !errors::is_mismatch(earlier) || !errors::is_mismatch(&error) {
                return is_repeated;
            }
            (suspects.variable.is_some() && others.variable == suspects.variable)
                || (is_repeated
                    && suspects.expected.is_some()
                    && others.expected == suspects.expected)
        };
        if !self.errors.iter().any(explains) {
            self.errors.push((error, suspects));
        }
    }
}

impl Typer<'_> {
    /// A transaction that goes on after an error. It fails with all that there are to report.
    pub fn recovering<T>(
        &mut self,
        span: Span,
        step: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Result<T, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let result = self.transaction(span, |typer| {
            typer.attempt.recovery = Some(Recovery::default());
            let result = step(typer);
            let Recovery { errors: found, holes, .. } =
                typer.attempt.recovery.take().unwrap_or_default();
            errors.extend(found.into_iter().map(|(error, _)| error));
            if holes == 0 { result } else { Err(Failure::Silent) }
        });
        result.map_err(|failure| match failure {
            Failure::Error(error) => vec![*error],
            Failure::Silent => errors,
        })
    }

    /// Reads a definition that has a syntax error, for its names alone. This happens with or without
    /// an index, so that an editor and `refrain check` read the same files.
    pub fn skim<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Checked<T>) {
        let (reported, defined) = (self.diagnostics.len(), self.program.arenas.definitions.len());
        _ = self.recovering(span, |typer| step(typer).and(Err::<(), _>(Failure::Silent)));
        // The items of a local module report their own errors, and may move to the top level.
        let later = self.diagnostics.split_off(reported);
        self.diagnostics.extend(later.into_iter().filter(|error| !span.contains(error.span)));
        let made = self.program.arenas.definitions.values_mut().skip(defined);
        for definition in made.filter(|definition| span.contains(definition.span)) {
            definition.broken = true;
            definition.names.clear();
        }
    }

    fn holes(&self) -> usize {
        self.attempt.recovery.as_ref().map_or(0, |recovery| recovery.holes)
    }

    /// Runs `step`, and gives nothing if it fails and the caller is to make a hole. Code with a hole
    /// in it gets no error of its own.
    pub fn tolerate<T>(
        &mut self,
        suspects: impl FnOnce(&Self) -> Suspects,
        step: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<Option<T>> {
        let (attempt, holes) = (&self.attempt, self.holes());
        let state = (attempt.level, attempt.function_depth, attempt.declaring);
        let defining = attempt.defining.len();
        let failure = match step(self) {
            Ok(done) => return Ok(Some(done)),
            Err(failure) => failure,
        };
        let (suspects, attempt) = (suspects(self), &mut self.attempt);
        let is_limit = matches!(&failure, Failure::Error(error) if error.kind() == Kind::Limit);
        let recovery = attempt.recovery.as_mut().filter(|it| it.errors.len() < MAX_ERRORS);
        let Some(recovery) = recovery.filter(|_| !is_limit) else { return Err(failure) };
        match failure {
            _ if recovery.holes > holes => {}
            Failure::Error(error) => recovery.add(*error, suspects),
            Failure::Silent => recovery.has_silent_hole = true,
        }
        recovery.holes += 1;
        (attempt.level, attempt.function_depth, attempt.declaring) = state;
        attempt.defining.truncate(defining);
        Ok(None)
    }

    /// Goes on whatever the outcome of a check that builds nothing.
    pub fn despite(&mut self, outcome: Checked<()>) -> Checked<()> {
        self.tolerate(|_| Suspects::default(), |_| outcome).map(drop)
    }

    /// The shape that an annotation and its place agree on. If they do not, either may be wrong, so
    /// the code goes on with an unknown.
    pub fn agreed(
        &mut self,
        subject: Subject,
        span: Span,
        written: ShapeId,
        expected: ShapeId,
    ) -> Checked<ShapeId> {
        let agree = |typer: &mut Self| typer.expect_of(subject, span, written, expected);
        let agreement = self.tolerate(|_| Suspects::default(), agree)?;
        Ok(agreement.map_or_else(|| self.unknown(), |()| expected))
    }

    /// Runs `step` on an expression, which becomes a hole if that fails.
    pub fn or_hole(
        &mut self,
        expr: &ast::Expr,
        expected: ShapeId,
        step: impl FnOnce(&mut Self) -> Checked<ExprId>,
    ) -> Checked<ExprId> {
        let Some(first) = self.attempt.recovery.as_ref().map(|it| it.operands.len()) else {
            return step(self);
        };
        let suspects = |typer: &Self| Suspects {
            variable: match &expr.kind {
                Ast::Variable(path) => Some(path.name.text.clone()),
                _ => None,
            },
            expected: typer.was_inferred(expected).then_some(expected),
        };
        let built = match self.tolerate(suspects, step)? {
            Some(built) => built,
            None => {
                self.check_skipped(expr, first)?;
                self.expr(ExprKind::Error, expected, expr.span)
            }
        };
        if let Some(Recovery { operands, .. }) = &mut self.attempt.recovery {
            operands.truncate(first);
            operands.push(expr.span.start);
        }
        Ok(built)
    }

    /// Checks the operands that an expression had not come to when it failed.
    fn check_skipped(&mut self, expr: &ast::Expr, first: usize) -> Checked<()> {
        let recovery = self.attempt.recovery.as_ref();
        let mut checked = recovery.map_or(Vec::new(), |it| it.operands[first..].to_vec());
        checked.sort_unstable();
        for operand in operands(expr) {
            let next = checked.get(checked.partition_point(|&start| start < operand.span.start));
            if next.is_none_or(|&start| start >= operand.span.end) {
                self.infer(operand)?;
            }
        }
        Ok(())
    }

    /// Fails silently after a hole, where a guess would stand for what the hole did not tell.
    pub fn refuse_to_guess(&self) -> Checked<()> {
        if self.holes() == 0 { Ok(()) } else { Err(Failure::Silent) }
    }

    /// The same for a constructor or field of an unknown type, if the type could have picked another.
    pub fn refuse_to_guess_member(&self, namespace: Namespace, name: &SmolStr) -> Checked<()> {
        let Some(recovery) = self.attempt.recovery.as_ref().filter(|it| it.holes > 0) else {
            return Ok(());
        };
        let is_doubtful = match self.scope.get(namespace, name) {
            None if recovery.has_silent_hole => true,
            found => {
                let program = &self.program;
                let in_scope = match found {
                    Some(&(Entry::Constructor(id) | Entry::Field(id, _))) => {
                        Some(program[id].owner)
                    }
                    _ => None,
                };
                // An editor has read more of the library than a check has, so that must not count.
                let is_own =
                    |it: DeclId| program[it].definition.is_some_and(|id| !program[id].library);
                let mut owners = self.members.keys().filter(|(_, member)| member == name);
                owners.any(|&(owner, _)| Some(owner) != in_scope && is_own(owner))
            }
        };
        if is_doubtful { Err(Failure::Silent) } else { Ok(()) }
    }
}

/// The parts of an expression that are in the same scope as the whole.
fn operands(expr: &ast::Expr) -> Vec<&ast::Expr> {
    match &expr.kind {
        Ast::Apply(_, arguments) => arguments.iter().map(|argument| &argument.value).collect(),
        Ast::Construct(_, Some(argument)) => match argument.kind {
            Ast::Record { base: None, .. } => operands(argument),
            _ => vec![argument],
        },
        Ast::Tuple(parts) | Ast::List(parts) | Ast::Array(parts) | Ast::Iarray(parts) => {
            parts.iter().collect()
        }
        Ast::Record { base, fields } => {
            base.as_deref().into_iter().chain(fields.iter().map(|(_, value)| value)).collect()
        }
        Ast::SetField(_, _, value)
        | Ast::Assign(_, value)
        | Ast::Annotated(value, ..)
        | Ast::Keyword(_, value) => vec![value],
        _ => Vec::new(),
    }
}
