//! Fixing the order of operands with `let`, where OCaml's two compilers could differ.

use refrain_ir::Shape;
use refrain_syntax::ast::{self, ArgumentLabel, ExprKind};
use refrain_typing::Namespace;

use crate::code::Code;
use crate::effects::Effect;
use crate::printer::Printer;

impl<'a> Printer<'a> {
    /// Prints what `whole` prints, having first run the operands whose turn matters.
    pub fn in_order(
        &mut self,
        operands: impl IntoIterator<Item = &'a ast::Expr>,
        whole: impl FnOnce(&mut Self) -> Code,
    ) -> Code {
        let mut early = self.with_effects(operands);
        let is_open = early.iter().any(|operand| self.facts.effect(operand) == Effect::Acts);
        early.truncate(if is_open { early.len() - 1 } else { 0 });
        self.after_running(early, whole)
    }

    /// The operands that have an effect and have not run yet, in the order that they run.
    pub fn with_effects(
        &mut self,
        operands: impl IntoIterator<Item = &'a ast::Expr>,
    ) -> Vec<&'a ast::Expr> {
        let mut found: Vec<_> = operands.into_iter().collect();
        found.retain(|&it| {
            !self.hoisted.contains_key(&(it as _)) && self.facts.effect(it) != Effect::None
        });
        found.reverse();
        found.sort_by_key(|operand| self.facts.node(operand).map(|node| node.turn));
        found
    }

    pub fn after_running(
        &mut self,
        early: Vec<&'a ast::Expr>,
        whole: impl FnOnce(&mut Self) -> Code,
    ) -> Code {
        let mut definitions = Vec::new();
        for &operand in &early {
            let outer = std::mem::replace(&mut self.is_hoisting, true);
            let value = self.expr(operand);
            self.is_hoisting = outer;
            let (value, name) = (self.as_format(operand, value), self.fresh("v"));
            self.hoisted.insert(operand, Code::word(&name));
            definitions.push((name, value));
        }
        let code = whole(self);
        early.into_iter().for_each(|operand| _ = self.hoisted.remove(&(operand as _)));
        definitions.into_iter().rfold(code, |body, (name, value)| body.under_let(&name, value))
    }

    /// Away from its place, a format would be taken for a string.
    fn as_format(&self, operand: &ast::Expr, value: Code) -> Code {
        let program = self.program;
        let is_format = self.facts.shape(operand).is_some_and(|shape| {
            matches!(program[shape], Shape::Named(decl, _) if program[decl].name == "format4" && self.analysis.is_library(program[decl].span.file))
        });
        if is_format { self.stdlib("format_of_string").call([value]) } else { value }
    }

    /// The operands of a call. `x |> f a` and `f a @@ x` are the one call `f a x`.
    pub fn operands(
        &self,
        callee: &'a ast::Expr,
        arguments: &'a [ast::Argument],
    ) -> Vec<&'a ast::Expr> {
        let (mut found, mut call) = (Vec::new(), (callee, arguments));
        loop {
            let (callee, arguments) = call;
            let Some(at) = self.piped_function(callee, arguments) else {
                found.extend(arguments.iter().map(|it| &it.value).chain([callee]));
                return found;
            };
            let others = arguments.iter().enumerate().filter(|&(index, _)| index != at);
            found.extend(others.map(|(_, it)| &it.value));
            call = match &arguments[at].value.kind {
                ExprKind::Apply(callee, arguments) => (callee, arguments),
                _ => (&arguments[at].value, &[]),
            };
        }
    }

    fn piped_function(&self, callee: &ast::Expr, arguments: &[ast::Argument]) -> Option<usize> {
        let ExprKind::Variable(path) = &callee.kind else { return None };
        let at = ["@@", "|>"].iter().position(|&pipe| path.name.text == pipe)?;
        let declaration = self.facts.declaration(Namespace::Value, &path.name)?;
        let are_plain = arguments.get(..2)?.iter().all(|it| it.label == ArgumentLabel::None);
        (are_plain && self.analysis.is_library(declaration.file)).then_some(at)
    }
}
