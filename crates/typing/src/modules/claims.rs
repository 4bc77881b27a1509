//! Claims that one version's specification implies another's, each as an ordinary definition.
//!
//! A type is compared as the function that takes one of its values: a constructor takes its fields.

use refrain_diagnostics::Span;
use refrain_ir::{
    Arrow, Binding, Constant, DeclKind, DefId, DefinitionKind, ExprId, ExprKind, Hidden, Label,
    Modes, Node, Refinement, Scalar, ShapeId, Type, TypeId, TypeVarId, VarId,
};

use super::{Renaming, Subject, Translation};
use crate::build::plain_binding;
use crate::infer::Slot;
use crate::typer::{Checked, Failure, Typer};
use crate::types::Written;
use crate::versions::contract;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// `let _ : wanted = (some value of the given type)`, as when a signature is matched.
    Includes,
    /// `fun (x : wanted parameter) -> let _ : given parameter = x in ()`, which can be run.
    Accepts,
    /// `fun (x : wanted parameter) (r : given result) : wanted result -> r`, which can be run.
    Returns,
    /// `fun (x : wanted parameter) -> prove_ (what given may raise, wanted may)`, which can be run.
    Raises,
    /// `fun (x : wanted parameter) : {u : unit | given x === wanted x} -> ()`, of two definitions.
    Equals,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub question: Question,
    /// That of `given`. Only what holds in this version is assumed.
    pub version: usize,
    pub given: Subject,
    pub wanted: Subject,
    /// Definitions that the proof may not unfold, each as `given` and as `wanted` name it.
    pub opaque: Vec<[VarId; 2]>,
    pub span: Span,
}

impl Claim {
    /// What a counterexample calls the last parameter of [`Question::Returns`].
    pub const RESULT: &str = "the result";
}

struct Scheme {
    generics: Vec<TypeVarId>,
    ty: TypeId,
}

/// Two function types of one shape, taken apart. The given one comes first.
struct Spines {
    arrows: Vec<[Arrow; 2]>,
    results: [TypeId; 2],
}

impl Typer<'_> {
    pub fn state(&mut self, claim: &Claim, translation: &mut Translation) -> Option<DefId> {
        let span = claim.span;
        let given = self.scheme_of(claim.given, span, translation)?;
        let wanted = self.scheme_of(claim.wanted, span, translation)?;
        let raises = value_of(claim.wanted).and_then(|var| self.program.raises(var));
        let mut nodes: Vec<_> = raises.iter().flat_map(|it| it.nodes()).collect();
        let binding = value_of(claim.wanted).and_then(|var| self.program.top_level_binding(var));
        nodes.extend(binding.and_then(|it| Some(Node::Expr(it.cost.as_ref()?.bound))));
        for node in [Node::Type(wanted.ty)].into_iter().chain(nodes) {
            self.translate_mentions(node, translation);
        }
        if claim.question == Question::Equals {
            self.translate(claim.wanted.definition(&self.program)?, translation);
        }
        let shadowed = self.make_opaque(&claim.opaque, translation);
        let renaming = &mut translation.renaming;
        let given = self.stand_for(claim, &given, renaming);
        let binding = self.transaction(span, |typer| typer.claim(claim, given, &wanted, renaming));
        for (var, earlier) in shadowed.into_iter().rev() {
            renaming.vars.remove(&var);
            renaming.vars.extend(earlier.map(|earlier| (var, earlier)));
        }
        let id = self.define(DefinitionKind::Value(binding.ok()?), &[], span, false);
        self.program[id].is_inclusion = claim.question == Question::Includes;
        Some(id)
    }

    fn scheme_of(&mut self, it: Subject, span: Span, translation: &Translation) -> Option<Scheme> {
        let (owner, fields) = match it {
            Subject::Value(var) => {
                let ty = contract(&self.program, translation.written, var);
                return Some(Scheme { generics: self.program[var].generics.clone(), ty });
            }
            Subject::Type(decl) => {
                let DeclKind::Alias(body) = self.program[decl].kind else { return None };
                let shape = self.erased(body);
                (decl, vec![(Some(self.var("value".into(), shape, span)), body, Modes::default())])
            }
            Subject::Constructor(id) => {
                let fields = self.program[id].fields.iter().map(|it| (it.binder, it.ty, it.modes));
                (self.program[id].owner, fields.collect())
            }
            Subject::Functor | Subject::Broken => return None,
        };
        let unit = self.plain(self.scalar(Scalar::Unit)).ty;
        let ty = fields.into_iter().rfold(unit, |result, (binder, parameter, modes)| {
            self.ty(Type::Arrow(Arrow { result, ..taking(binder, parameter, modes) }))
        });
        Some(Scheme { generics: self.parameters_of(owner), ty })
    }

    /// Lets values of which only the type is known stand for these. Gives what stood for them.
    fn make_opaque(
        &mut self,
        definitions: &[[VarId; 2]],
        translation: &mut Translation,
    ) -> Vec<(VarId, Option<VarId>)> {
        let (mut definitions, mut shadowed) = (definitions.to_vec(), Vec::new());
        definitions.sort();
        for names @ [given, _] in definitions {
            let ty = contract(&self.program, translation.written, given);
            let (generics, span) = (self.program[given].generics.clone(), self.program[given].span);
            let renaming = &mut translation.renaming;
            let opaque = self.some_value(&Scheme { generics, ty }, true, span, renaming);
            shadowed.extend(names.map(|var| (var, renaming.vars.insert(var, opaque))));
        }
        shadowed
    }

    /// A value of which only the given version's promises are known.
    fn stand_for(&mut self, claim: &Claim, given: &Scheme, renaming: &mut Renaming) -> VarId {
        let original = value_of(claim.given);
        // A total function raises nothing.
        let total = original
            .and_then(|var| self.program.top_level_binding(var))
            .is_some_and(|it| it.modes.total);
        let var = self.some_value(given, total, claim.span, renaming);
        let id = self.program[var].definition.expect("it was just defined");
        let mut binding = self.program[id].bindings()[0].clone();
        if let Some(raises) = original.and_then(|var| self.claim_of(var, renaming)) {
            self.put_claim(&raises, None, &mut binding);
        }
        if let Some(cost) = original.and_then(|var| self.cost_of(var, renaming)) {
            self.put_cost(&cost, None, &mut binding);
        }
        self.program[id].kind = DefinitionKind::Value(binding);
        var
    }

    /// Declares a `val` that nothing implements.
    fn some_value(&mut self, of: &Scheme, total: bool, span: Span, names: &mut Renaming) -> VarId {
        let ty = self.renamed_type(of.ty, &[], &[], names);
        let shape = self.erased(ty);
        let var = self.var("it".into(), shape, span);
        (self.program[var].generics, self.program[var].declared) = (of.generics.clone(), Some(ty));
        let binding =
            self.hidden_binding(var, Modes { total, ..Modes::default() }, Hidden::Declared, span);
        self.define(DefinitionKind::Value(binding), &[], span, false);
        var
    }

    fn claim(
        &mut self,
        claim: &Claim,
        given: VarId,
        wanted: &Scheme,
        renaming: &mut Renaming,
    ) -> Checked<Binding> {
        let span = claim.span;
        self.attempt.level += 1;
        let (generics, rigid): (Vec<_>, Vec<_>) =
            wanted.generics.iter().map(|&generic| self.rigid_like(generic)).unzip();
        let wanted = self.renamed_type(wanted.ty, &wanted.generics, &rigid, renaming);
        let shape = self.erased(wanted);
        let (some_value, instance) = self.use_at(given, shape, span)?;

        let raises = value_of(claim.wanted).and_then(|var| self.claim_of(var, renaming));

        let binding = if claim.question == Question::Includes {
            let mut binding =
                Binding { annotation: Some(wanted), ..self.named_claim(some_value, span) };
            if let Some(raises) = &raises {
                self.put_claim(raises, Some(&rigid), &mut binding);
            }
            if let Some(cost) = value_of(claim.wanted).and_then(|var| self.cost_of(var, renaming)) {
                self.put_cost(&cost, Some(&rigid), &mut binding);
            }
            binding
        } else {
            let allowed = self.claim_of(given, &mut Renaming::default());
            let (variables, ty) =
                (self.program[given].generics.clone(), self.program[given].declared);
            let given = self.copy_type(ty.expect("a `val` has a type"), &variables, &instance);
            let spines = self.spines(given, wanted, span);
            let function = match (claim.question, claim.given, claim.wanted) {
                (Question::Equals, Subject::Value(given), Subject::Value(wanted)) => {
                    self.equals(spines, [given, renaming.var(wanted)], shape, span)?
                }
                (Question::Accepts, ..) => self.accepts(spines, span),
                (Question::Raises, ..) => {
                    let parameters: Vec<_> =
                        spines.arrows.iter().map(|[_, it]| binder(it)).collect();
                    let (allowed, raises) = allowed.zip(raises).ok_or(Failure::Silent)?;
                    let given = self.cases_over(&allowed, Some(&instance), &parameters);
                    let wanted = self.cases_over(&raises, Some(&rigid), &parameters);
                    let body = self.no_wider([&given, &wanted], span);
                    self.of_wanted(spines, None, None, body)
                }
                _ => self.returns(spines, span),
            };
            self.named_claim(function, span)
        };
        self.attempt.level -= 1;
        let var = self.program.bound_var(&binding).expect("it has a name");
        let signature = self.program.lambda(binding.value).map(|lambda| lambda.signature);
        (self.program[var].generics, self.program[var].declared) =
            (generics, binding.annotation.or(signature));
        self.generalize(&[var]);
        Ok(binding)
    }

    fn named_claim(&mut self, value: ExprId, span: Span) -> Binding {
        let var = self.var("claim".into(), self.program[value].shape, span);
        plain_binding(self.variable_pattern(var), value)
    }

    /// Stands for a variable of a signature, and has its kind and no more.
    pub(super) fn rigid_like(&mut self, generic: TypeVarId) -> (TypeVarId, Written) {
        let name = self.program[generic].name.clone();
        let (variable, shape) = self.type_variable(name, Slot::Rigid(self.attempt.level));
        self.kinds.extend(self.kinds.get(&generic).copied().map(|kind| (variable, kind)));
        self.attempt.pending_kinds.close(variable);
        (variable, self.plain(shape))
    }

    /// A use of a variable at this shape, and the types that its generics then stand for.
    fn use_at(
        &mut self,
        var: VarId,
        shape: ShapeId,
        span: Span,
    ) -> Checked<(ExprId, Vec<Written>)> {
        let (instance, found) = self.instantiate(var, span)?;
        self.unify(found, shape).map_err(|_| Failure::Silent)?;
        let types = instance.shapes.iter().map(|&shape| self.plain(shape)).collect();
        Ok((self.expr(ExprKind::Var(instance), found, span), types))
    }

    /// Every arrow gets a binder.
    fn spines(&mut self, given: TypeId, wanted: TypeId, span: Span) -> Spines {
        let (mut arrows, mut results) = (Vec::new(), [given, wanted]);
        while let [Some(given), Some(wanted)] = results.map(|ty| self.arrow_of(ty)) {
            let mut pair = [given, wanted];
            for arrow in &mut pair {
                let shape = self.erased(arrow.parameter);
                arrow.binder.get_or_insert_with(|| self.made_up_var(shape, span));
            }
            results = [pair[0].result, pair[1].result];
            arrows.push(pair);
        }
        Spines { arrows, results }
    }

    /// A function of the wanted parameters, and then of `last`, or else of `()` if it has none.
    fn of_wanted(
        &mut self,
        spines: Spines,
        last: Option<Arrow>,
        result: Option<TypeId>,
        body: ExprId,
    ) -> ExprId {
        let span = self.program[body].span;
        let own = |[_, arrow]: [Arrow; 2]| Arrow { result_modes: Modes::default(), ..arrow };
        let mut arrows: Vec<_> = spines.arrows.into_iter().map(own).chain(last).collect();
        if arrows.is_empty() {
            let unit = self.made_up_var(self.scalar(Scalar::Unit), span);
            arrows.push(self.inferred_arrow(Label::None, unit));
        }
        self.lambda(arrows, result, body, span)
    }

    fn accepts(&mut self, spines: Spines, span: Span) -> ExprId {
        let mut body = self.constant(Constant::Unit, span);
        for [given, wanted] in spines.arrows.iter().rev() {
            let (pattern, value) =
                (self.variable_pattern(binder(given)), self.read(binder(wanted), span));
            let binding =
                Binding { annotation: Some(given.parameter), ..plain_binding(pattern, value) };
            body = self.let_in(binding, body, span);
        }
        self.of_wanted(spines, None, None, body)
    }

    fn returns(&mut self, spines: Spines, span: Span) -> ExprId {
        let [given, wanted] = spines.results;
        let vars = spines.arrows.iter().map(|[given, wanted]| (binder(given), binder(wanted)));
        let renaming = &mut Renaming { vars: vars.collect(), ..Renaming::default() };
        let given = self.renamed_type(given, &[], &[], renaming);
        let shape = self.erased(given);
        let result = self.var(Claim::RESULT.into(), shape, span);
        let body = self.read(result, span);
        let last = taking(Some(result), given, Modes::default());
        self.of_wanted(spines, Some(last), Some(wanted), body)
    }

    fn equals(
        &mut self,
        spines: Spines,
        functions: [VarId; 2],
        shape: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let result = self.erased(spines.results[1]);
        let [left, right] = functions.map(|function| -> Checked<ExprId> {
            let (callee, _) = self.use_at(function, shape, span)?;
            let args: Vec<_> =
                spines.arrows.iter().map(|[_, it]| self.read(binder(it), span)).collect();
            Ok(match args.is_empty() {
                true => callee,
                false => self.expr(ExprKind::Apply { callee, args }, result, span),
            })
        });
        let predicate = self.condition(ExprKind::Same { left: left?, right: right? }, span);
        let unit = self.plain(self.scalar(Scalar::Unit));
        let binder = self.made_up_var(unit.shape, span);
        let law = self.ty(Type::Refined(Refinement { binder, base: unit.ty, predicate }));
        let proof = self.constant(Constant::Unit, span);
        Ok(self.of_wanted(spines, None, Some(law), proof))
    }
}

/// An arrow whose result is yet to be set.
fn taking(binder: Option<VarId>, parameter: TypeId, parameter_modes: Modes) -> Arrow {
    let (label, result_modes) = (Label::None, Modes::default());
    Arrow { label, binder, parameter, parameter_modes, result: parameter, result_modes }
}

fn binder(arrow: &Arrow) -> VarId {
    arrow.binder.expect("each arrow of a spine has one")
}

fn value_of(subject: Subject) -> Option<VarId> {
    match subject {
        Subject::Value(var) => Some(var),
        _ => None,
    }
}
