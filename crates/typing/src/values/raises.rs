//! `[@@raises]`: reading a claim, and handing it from a `val` to what implements it.

use std::iter::successors;

use refrain_diagnostics::Span;
use refrain_ir::{
    Binding, Connective, ConstructorId, ExprId, ExprKind, Hidden, Node, PatternId, PatternKind,
    Raises, RaisesCase, Type, TypeId, TypeVarId, VarId,
};
use refrain_syntax::ast;

use super::pattern::Binders;
use crate::errors;
use crate::modules::Renaming;
use crate::typer::{Checked, Typer};
use crate::types::Written;

/// A claim apart from its binding, with the variables that stand for whatever it is put on.
#[derive(Clone)]
pub struct LooseClaim {
    raises: Raises,
    parameters: Vec<VarId>,
    generics: Vec<TypeVarId>,
}

impl Typer<'_> {
    pub fn read_raises(
        &mut self,
        written: &[ast::RaisesCase],
        span: Span,
        binding: &mut Binding,
    ) -> Checked<()> {
        let value = &self.program[binding.value];
        let is_function = self.head_arrow(value.shape).is_some();
        let stand_in = match value.kind {
            ExprKind::Lambda(_) => None,
            ExprKind::Var(_) | ExprKind::Hidden(_) if is_function => {
                self.claim_stand_in(binding, usize::MAX)
            }
            ExprKind::Error => return Ok(()),
            ExprKind::Hidden(_) => return Err(errors::raises_without_calls(span).into()),
            _ if is_function || !binding.exhaustive => {
                return Err(errors::needs_function(span, "[@@raises]").into());
            }
            _ => None,
        };
        let mut raises = Raises { span, cases: Vec::new(), stand_in };
        // A stand-in has the names of the annotation as its own.
        let (function, annotation) =
            stand_in.map_or((binding.value, binding.annotation), |lambda| (lambda, None));
        for case in written {
            let case = self.raises_case(case, function, annotation)?;
            self.add_case(&mut raises.cases, case);
        }
        binding.raises = Some(Box::new(raises));
        self.demand_total_subjects(binding);
        Ok(())
    }

    /// A parameter that a condition mentions is total, as is one that a refinement mentions. The
    /// library's conditions instead count only where it happens to be.
    fn demand_total_subjects(&mut self, binding: &Binding) {
        let Some(raises) = binding.raises.as_deref().filter(|_| !self.scope.in_library) else {
            return;
        };
        let (program, mentioned) = (&self.program, self.mentioned_by(raises));
        let lambdas =
            successors(program.lambda(program.claimed(binding)), |it| program.lambda(it.body));
        let own =
            lambdas.flat_map(|it| self.written_arrows(it.signature).take(it.parameters.len()));
        let declared: Vec<_> =
            binding.annotation.into_iter().flat_map(|ty| self.written_arrows(ty)).collect();
        let mut declared = declared.into_iter();
        let mut marked = Vec::new();
        for (parameter, own) in program.claim_parameters(binding).into_iter().zip(own) {
            let (declared, shape) = (declared.next(), program[parameter].shape);
            let is_callable = self.head_arrow(shape).is_some()
                || self.decls_in(shape).into_iter().any(|decl| program.has_callable_field(decl));
            // Callers do not see a stand-in, so it may assume only what they are asked for.
            let is_seen = declared.is_some() || raises.stand_in.is_none();
            if mentioned.contains(&parameter) && is_callable && is_seen {
                marked.extend(declared.into_iter().chain([own]));
            }
        }
        for ty in marked {
            if let Type::Arrow(arrow) = &mut self.program[ty] {
                arrow.parameter_modes.total = true;
            }
        }
    }

    /// The arrows that a type starts with, short of any abbreviation.
    fn written_arrows(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        let result = |&ty: &TypeId| match &self.program[ty] {
            Type::Arrow(arrow) => Some(arrow.result),
            _ => None,
        };
        successors(Some(ty), result).take_while(move |ty| result(ty).is_some())
    }

    fn mentioned_by(&self, raises: &Raises) -> Vec<VarId> {
        raises.conditions().flat_map(|it| self.program.mentions(Node::Expr(it)).vars).collect()
    }

    fn raises_case(
        &mut self,
        case: &ast::RaisesCase,
        function: ExprId,
        annotation: Option<TypeId>,
    ) -> Checked<RaisesCase> {
        let (exn, mut binders) = (self.named(self.program.builtins.exn, &[]), Binders::default());
        let pattern = self.pattern(&case.exception, exn, &mut binders)?;
        let is_contract = |node| matches!(node, Node::Type(ty) if self.has_contract(ty));
        if self.program.descendants(Node::Pattern(pattern)).any(is_contract) {
            return Err(errors::refined_exception(case.exception.span).into());
        }
        let condition = case.condition.as_ref().map(|condition| {
            self.over_parameters(function, annotation, |typer| {
                typer.bind_values(binders.entries());
                typer.predicate(condition)
            })
        });
        Ok(RaisesCase { pattern, condition: condition.transpose()? })
    }

    /// A second case for the whole of one exception would never be reached, so it joins the first.
    fn add_case(&mut self, cases: &mut Vec<RaisesCase>, case: RaisesCase) {
        let caught = self.wholly_caught(case.pattern);
        let is_same = |it: &&mut RaisesCase| self.wholly_caught(it.pattern) == caught;
        let Some(first) = caught.and_then(|_| cases.iter_mut().find(is_same)) else {
            return cases.push(case);
        };
        first.condition = first.condition.zip(case.condition).map(|(left, right)| {
            let span = self.program[left].span.to(self.program[right].span);
            self.condition(ExprKind::Connective { op: Connective::Or, left, right }, span)
        });
    }

    /// The `E` of `E` and of `E _`.
    fn wholly_caught(&self, pattern: PatternId) -> Option<ConstructorId> {
        let PatternKind::Construct { constructor, fields } = &self.program[pattern].kind else {
            return None;
        };
        let is_any = |&field: &PatternId| matches!(self.program[field].kind, PatternKind::Any);
        fields.iter().all(is_any).then_some(*constructor)
    }

    /// See [`Raises::stand_in`]. It has a parameter for each arrow of the type, up to `limit`.
    pub(super) fn claim_stand_in(&mut self, binding: &Binding, limit: usize) -> Option<ExprId> {
        let (mut shape, span) =
            (self.program[binding.value].shape, self.program[binding.value].span);
        let ty = binding.annotation.or_else(|| self.type_of(binding.value));
        let (mut ty, mut arrows, mut args) =
            (ty.unwrap_or_else(|| self.plain(shape).ty), Vec::new(), Vec::new());
        while arrows.len() < limit
            && let Some((arrow, (_, parameter, rest))) =
                self.arrow_of(ty).zip(self.head_arrow(shape))
        {
            // The lambda needs binders of its own.
            let shared = self.ty(Type::Arrow(arrow));
            let own = self.copy_type(shared, &[], &[]);
            let mut arrow = self.arrow_of(own)?;
            let binder = *arrow.binder.get_or_insert_with(|| self.made_up_var(parameter, span));
            args.push(self.read(binder, span));
            (ty, shape) = (arrow.result, rest);
            arrows.push(refrain_ir::Arrow { result_modes: Default::default(), ..arrow });
        }
        let body = match self.program[binding.value].kind {
            _ if arrows.is_empty() => return None,
            ExprKind::Hidden(_) => ExprKind::Hidden(Hidden::Declared),
            _ => {
                let callee = self.renamed_expr(binding.value, &mut Renaming::default());
                ExprKind::Apply { callee, args }
            }
        };
        let body = self.expr(body, shape, span);
        Some(self.lambda(arrows, None, body, span))
    }

    /// The claim on the calls of a top-level function, with other definitions for some names.
    pub fn claim_of(&mut self, function: VarId, renaming: &mut Renaming) -> Option<LooseClaim> {
        let binding = self.program.top_level_binding(function)?;
        let (mut raises, originals) =
            (*binding.raises.clone()?, self.program.claim_parameters(binding));
        if originals.is_empty() {
            return None;
        }
        let mut parameters = originals;
        self.copy_claim(&mut parameters, &mut raises.cases, &[], &[], renaming);
        Some(LooseClaim { raises, parameters, generics: self.program[function].generics.clone() })
    }

    /// Makes a claim that of a binding. `types` are what its generics stand for there, if they
    /// do not stand for themselves.
    pub fn put_claim(
        &mut self,
        claim: &LooseClaim,
        types: Option<&[Written]>,
        binding: &mut Binding,
    ) {
        let count = claim.parameters.len();
        let stand_in = match self.program.spine(binding.value).0.len() == count {
            true => None,
            false => self.claim_stand_in(binding, count),
        };
        let parameters = self.program.spine(stand_in.unwrap_or(binding.value)).0;
        let cases = self.cases_over(claim, types, &parameters);
        binding.raises = Some(Box::new(Raises { span: claim.raises.span, cases, stand_in }));
    }

    pub fn cases_over(
        &mut self,
        claim: &LooseClaim,
        types: Option<&[Written]>,
        parameters: &[VarId],
    ) -> Vec<RaisesCase> {
        let (generics, types) = types.map_or((&[][..], &[][..]), |it| (&claim.generics[..], it));
        let vars = claim.parameters.iter().copied().zip(parameters.iter().copied()).collect();
        let (mut cases, renaming) =
            (claim.raises.cases.clone(), &mut Renaming { vars, ..Renaming::default() });
        self.copy_claim(&mut [], &mut cases, generics, types, renaming);
        cases
    }

    /// Gives a function the claim of its `val`, if it is written with as many parameters. Any
    /// other is held to that claim when it is matched.
    pub fn inherit_claim(&mut self, claim: &LooseClaim, binding: &mut Binding) {
        let mentioned = self.mentioned_by(&claim.raises);
        if binding.raises.is_none()
            && let Some(types) =
                self.fit_parameters(&claim.parameters, &claim.generics, &mentioned, binding)
        {
            self.put_claim(claim, Some(&types), binding);
            self.demand_total_subjects(binding);
        }
    }

    /// What the generics of a `val` stand for in a function with the same parameters. That stays
    /// more general than its `val` in the parameters that are not `mentioned`.
    pub(super) fn fit_parameters(
        &mut self,
        declared: &[VarId],
        generics: &[TypeVarId],
        mentioned: &[VarId],
        binding: &Binding,
    ) -> Option<Vec<Written>> {
        let own = self.program.spine(binding.value).0;
        (own.len() == declared.len()).then_some(())?;
        let shapes = self.unknowns(generics.len());
        for (declared, &own) in declared.iter().zip(&own).filter(|(it, _)| mentioned.contains(it)) {
            let wanted = self.substituted(generics, &shapes, self.program[*declared].shape);
            self.unify(self.program[own].shape, wanted).ok()?;
        }
        Some(shapes.into_iter().map(|shape| self.plain(shape)).collect())
    }
}
