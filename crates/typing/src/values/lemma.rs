//! Two conveniences for lemmas: the `f_def` of `let[@def] f`, and premises that a proof may assume.

use refrain_ir::{
    Arrow, Binding, Connective, Constant, ExprId, ExprKind, Modes, Node, Refinement, Scalar, Shape,
    Type, TypeId, VarId,
};
use refrain_syntax::ast::{self, AttributeKind, Name};
use smol_str::{SmolStr, format_smolstr};

use crate::build::plain_binding;
use crate::errors;
use crate::typer::{Checked, Typer};

/// The name of the lemma that a binding asks for.
pub fn lemma_name(binding: &ast::Binding) -> Option<Name> {
    let asks = binding
        .attributes
        .iter()
        .any(|attribute| matches!(attribute.kind, AttributeKind::Def { .. }));
    match &binding.pattern.kind {
        ast::PatternKind::Variable(name) if asks => {
            Some(Name { text: format_smolstr!("{}_def", name.text), ..*name })
        }
        _ => None,
    }
}

impl Typer<'_> {
    /// `f_def : (x : …) -> (y : …) -> {u : unit | Unfold (f x y)}`, once `f` is generalised.
    pub fn definition_lemma(
        &mut self,
        written: &ast::Binding,
        binding: &Binding,
    ) -> Checked<Option<(SmolStr, Binding)>> {
        let is_def =
            |attribute: &&ast::Attribute| matches!(attribute.kind, AttributeKind::Def { .. });
        let Some(attribute) = written.attributes.iter().find(is_def) else { return Ok(None) };
        let mut arrows = self.spine_arrows(binding);
        let (Some(Name { text, span }), Some(function), false) =
            (lemma_name(written), self.program.bound_var(binding), arrows.is_empty())
        else {
            return Err(errors::needs_function(attribute.span, "[@def]").into());
        };
        let (mut result, mut args) = (self.program[function].shape, Vec::new());
        for arrow in &mut arrows {
            let parameter;
            (_, parameter, result) = self.head_arrow(result).expect("a function has its arrows");
            let var = *arrow.binder.get_or_insert_with(|| self.made_up_var(parameter, span));
            arrow.result_modes = Modes::default();
            args.push(self.read(var, span));
        }
        let callee = self.read(function, span);
        let call = self.expr(ExprKind::Apply { callee, args }, result, span);
        let predicate = self.condition(ExprKind::Unfold(call), span);
        let unit = self.plain(self.scalar(Scalar::Unit));
        let binder = self.var("u".into(), unit.shape, span);
        let claim = self.ty(Type::Refined(Refinement { binder, base: unit.ty, predicate }));
        let proof = if self.attempt.salvaging {
            ExprKind::Error
        } else {
            ExprKind::Constant(Constant::Unit)
        };
        let body = self.statement(proof, span);
        let value = self.lambda(arrows, Some(claim), body, span);

        let var = self.var(text.clone(), self.program[value].shape, span);
        self.program[var].generics = self.program[function].generics.clone();
        let signature = self.program.lambda(value).map(|lambda| lambda.signature);
        self.program[var].declared = self.program[function].declared.and(signature);
        let mut lemma = plain_binding(self.variable_pattern(var), value);
        lemma.modes.total = true;
        Ok(Some((text, lemma)))
    }

    /// An arrow for each parameter of a function: that of its annotation, if that shows them all.
    fn spine_arrows(&self, binding: &Binding) -> Vec<Arrow> {
        let (mut own, mut expr) = (Vec::new(), binding.value);
        while let Some(lambda) = self.program.lambda(expr) {
            own.extend(self.program.signature(lambda).0.into_iter().cloned());
            expr = lambda.body;
        }
        let annotated = binding.annotation.map(|ty| self.leading_arrows(ty, own.len()));
        annotated.filter(|arrows| arrows.len() == own.len()).unwrap_or(own)
    }

    /// `assume_premise` for `let f : annotation = value`.
    pub fn assume_annotated_premise(&mut self, value: ExprId, annotation: TypeId) {
        let (parameters, body) = self.program.spine(value);
        let arrows = self.leading_arrows(annotation, parameters.len());
        if let Some(last) = arrows.last().filter(|_| arrows.len() == parameters.len()) {
            let names =
                arrows.iter().zip(parameters).filter_map(|(arrow, var)| Some((arrow.binder?, var)));
            self.assume_premise(body, last.result, &names.collect::<Vec<_>>());
        }
    }

    /// A proof `ghost_ e` of `p ==> q` becomes `ghost_ (if p then e else ())`. In `names`, the first
    /// of each pair is what `p` calls the parameter that is the second.
    pub fn assume_premise(&mut self, body: ExprId, result: TypeId, names: &[(VarId, VarId)]) {
        let ExprKind::Ghost(then) = self.program[body].kind else { return };
        let Type::Refined(Refinement { binder, predicate, .. }) = self.program[result] else {
            return;
        };
        let premise = match self.program[predicate].kind {
            ExprKind::Connective { op: Connective::Implies, left, .. } => left,
            ExprKind::If { condition, otherwise, .. }
                if matches!(
                    self.program[otherwise].kind,
                    ExprKind::Constant(Constant::Bool(true))
                ) =>
            {
                condition
            }
            _ => return,
        };
        let mentioned = self.program.mentions(Node::Expr(premise)).vars;
        let is_unit =
            matches!(self.head(self.program[binder].shape), Some(Shape::Scalar(Scalar::Unit)));
        if !is_unit || mentioned.contains(&binder) {
            return;
        }
        let span = self.program[body].span;
        let otherwise = self.constant(Constant::Unit, span);
        let mut proof = self.statement(ExprKind::If { condition: premise, then, otherwise }, span);
        for &(name, parameter) in names.iter().filter(|(name, _)| mentioned.contains(name)) {
            let binding = plain_binding(self.variable_pattern(name), self.read(parameter, span));
            proof = self.let_in(binding, proof, span);
        }
        self.program[body].kind = ExprKind::Ghost(proof);
    }
}
