//! Matching a value with its `val` or `let` in a signature.

use refrain_ir::{Binding, DefinitionKind, ExprId, ExprKind, Hidden, Shape, ShapeId, VarId};
use refrain_syntax::ast::Name;
use smol_str::SmolStr;

use super::progress::Matching;
use crate::build::plain_binding;
use crate::errors;
use crate::names::Entry;
use crate::typer::{Checked, Failure, Typer};
use crate::types::Written;

impl Typer<'_> {
    /// Defines `let name : the declared type = found`, which stands for the `val` from here on.
    /// Nothing is `found` for the coercion of a private type, which `:>` provides.
    pub(super) fn match_value(
        &mut self,
        declared: VarId,
        name: &SmolStr,
        found: Option<Entry>,
        matching: &mut Matching,
    ) -> Checked<()> {
        let given = found.as_ref().and_then(Entry::var);
        let site = given.map_or(errors::head_of(matching.site), |var| {
            self.site_of(self.program[var].span, matching)
        });
        let name = Name { text: name.clone(), span: site };
        let is_broken =
            |var: VarId| self.program[var].definition.is_some_and(|id| self.program[id].broken);
        if matches!(found, Some(Entry::Broken)) || given.is_some_and(is_broken) {
            return Err(Failure::Silent);
        }
        let template = self
            .program
            .top_level_binding(declared)
            .cloned()
            .ok_or_else(|| errors::pattern_in_signature(site, &name))?;
        if !self.program.is_hidden(declared) {
            self.check_restated(declared, &template, given, &name, matching)?;
        }
        let binding = self.transaction(site, |typer| {
            typer.attempt.level += 1;
            let generics = typer.program[declared].generics.clone();
            let rigid: Vec<_> = generics.iter().map(|&it| typer.rigid_like(it).1).collect();
            let ty = typer.program[declared].declared.expect("a top-level variable has a type");
            let ty = typer.renamed_type(ty, &generics, &rigid, &mut matching.renaming);
            let shape = typer.erased(ty);
            let value = typer.implementation(
                found.filter(|_| !typer.coerced.contains_key(&declared)),
                &name,
                shape,
                declared,
            )?;
            let var = typer.var(name.text.clone(), shape, site);
            let mut binding = Binding {
                annotation: Some(ty),
                modes: template.modes,
                terminates: template.terminates,
                ..plain_binding(typer.variable_pattern(var), value)
            };
            if let Some(claim) = typer.claim_of(declared, &mut matching.renaming) {
                typer.put_claim(&claim, Some(&rigid), &mut binding);
            }
            if let Some(claim) = typer.cost_of(declared, &mut matching.renaming) {
                typer.put_cost(&claim, Some(&rigid), &mut binding);
            }
            typer.attempt.level -= 1;
            let variable = |written: &Written| match typer.program[written.shape] {
                Shape::Var(variable) => variable,
                _ => unreachable!("it is a variable"),
            };
            typer.program[var].generics = rigid.iter().map(variable).collect();
            typer.program[var].declared = Some(ty);
            typer.generalize(&[var]);
            Ok(binding)
        })?;

        let id = self.define(DefinitionKind::Value(binding), &[&name], site, false);
        self.program[id].is_inclusion = true;
        matching.renaming.vars.insert(declared, self.defined_vars(id)[0]);
        Ok(())
    }

    fn implementation(
        &mut self,
        found: Option<Entry>,
        name: &Name,
        shape: ShapeId,
        declared: VarId,
    ) -> Checked<ExprId> {
        let value = match found {
            Some(entry) => self.value_of(entry, name, name.span)?,
            None => {
                let (_, private, target) = self.head_arrow(shape).expect("it is a function");
                let parameter = self.made_up_var(private, name.span);
                let body = self.read(parameter, name.span);
                let body = self.uncovered(body, target, name.span)?;
                self.plain_lambda(&[parameter], body, name.span)
            }
        };
        let actual = self.printer().show(self.program[value].shape);
        self.unify(self.program[value].shape, shape).map_err(|_| {
            errors::other_value(
                name,
                &actual,
                &self.printer().show(shape),
                self.program[declared].span,
            )
        })?;
        Ok(value)
    }

    /// Clients unfold the signature's `let`, so the module's must be the same code.
    fn check_restated(
        &mut self,
        declared: VarId,
        template: &Binding,
        given: Option<VarId>,
        name: &Name,
        matching: &mut Matching,
    ) -> Checked<()> {
        let wanted = self.renamed_expr(template.value, &mut matching.renaming);
        let given = given.map(|var| self.unchecked(var));
        let found = given.and_then(|var| Some((var, self.program.top_level_binding(var)?.value)));
        let is_alias = matches!(&self.program[wanted].kind, ExprKind::Var(other) if Some(self.unchecked(other.var)) == given);
        let is_hidden =
            |value: ExprId| matches!(self.program[value].kind, ExprKind::Hidden(Hidden::Sealed(_)));
        match found {
            _ if is_alias => Ok(()),
            Some(found) if !is_hidden(found.1) && self.same_code([(declared, wanted), found]) => {
                Ok(())
            }
            _ => Err(errors::other_definition(name, self.program[declared].span).into()),
        }
    }
}
