//! Code that fails on an input for which one `[@@raises]` claim allows more than another.

use std::collections::BTreeSet;

use refrain_diagnostics::Span;
use refrain_ir::{
    Connective, Constant, ConstructorId, ExprId, ExprKind, Node, PatternId, PatternKind,
    RaisesCase, Scalar,
};

use crate::typer::Typer;

/// An exception that some case names, or else any other.
type Exception = Option<ConstructorId>;

impl Typer<'_> {
    /// For each exception, `prove_ (given allows it ==> wanted allows it)`, at the given case.
    /// It is only for finding an input, so it leaves out what depends on an exception's arguments.
    pub(super) fn no_wider(&mut self, claims: [&[RaisesCase]; 2], span: Span) -> ExprId {
        let alternatives = claims.iter().flat_map(|cases| cases.iter());
        let alternatives = alternatives.flat_map(|case| self.alternatives_of(case.pattern));
        let exceptions: BTreeSet<Exception> = alternatives.map(|it| it.0).chain([None]).collect();
        let mut steps: Vec<_> =
            exceptions.into_iter().filter_map(|it| self.allowed_by_both(it, claims)).collect();
        steps.push(self.constant(Constant::Unit, span));
        self.expr(ExprKind::Sequence(steps), self.scalar(Scalar::Unit), span)
    }

    fn allowed_by_both(
        &mut self,
        exception: Exception,
        [given, wanted]: [&[RaisesCase]; 2],
    ) -> Option<ExprId> {
        let (given, _) = self.deciding_case(given, exception)?;
        let pattern = self.program[given.pattern].span;
        let span = given.condition.map_or(pattern, |it| pattern.to(self.program[it].span));
        let left = self.allowed_when(given, span)?;
        let right = match self.deciding_case(wanted, exception) {
            Some((case, is_whole)) => self.allowed_when(case, span).filter(|_| is_whole)?,
            None => self.constant(Constant::Bool(false), span),
        };
        let op = Connective::Implies;
        let claim = self.condition(ExprKind::Connective { op, left, right }, span);
        Some(self.expr(ExprKind::Prove(claim), self.scalar(Scalar::Unit), span))
    }

    /// The first case that can match, and whether it does so whatever the arguments are.
    fn deciding_case(
        &self,
        cases: &[RaisesCase],
        exception: Exception,
    ) -> Option<(RaisesCase, bool)> {
        cases.iter().find_map(|&case| {
            let mut alternatives = self.alternatives_of(case.pattern).into_iter();
            let (_, is_whole) = alternatives.find(|it| it.0.is_none() || it.0 == exception)?;
            Some((case, is_whole))
        })
    }

    fn allowed_when(&mut self, case: RaisesCase, span: Span) -> Option<ExprId> {
        let Some(condition) = case.condition else {
            return Some(self.constant(Constant::Bool(true), span));
        };
        let used = self.program.mentions(Node::Expr(condition)).vars;
        let is_free = self.program.bound_vars(case.pattern).iter().all(|var| !used.contains(var));
        is_free.then(|| self.renamed_expr(condition, &mut Default::default()))
    }

    /// The exception that each side of a pattern names, and whether it takes all of that one.
    fn alternatives_of(&self, pattern: PatternId) -> Vec<(Exception, bool)> {
        let (mut found, mut pending) = (Vec::new(), vec![pattern]);
        while let Some(pattern) = pending.pop() {
            match &self.program[pattern].kind {
                PatternKind::Or(left, right) => pending.extend([right, left]),
                PatternKind::Bind { inner: Some(inner), .. }
                | PatternKind::Annotated { inner, .. } => pending.push(*inner),
                PatternKind::Construct { constructor, fields } => {
                    let is_open = |&field: &PatternId| {
                        let kind = &self.program[field].kind;
                        matches!(kind, PatternKind::Any | PatternKind::Bind { inner: None, .. })
                    };
                    found.push((Some(*constructor), fields.iter().all(is_open)));
                }
                _ => found.push((None, true)),
            }
        }
        found
    }
}
