//! Showing that a module has a signature. Types and `let`s are compared; each `val` becomes a
//! definition for the verifier.

use std::rc::Rc;

use refrain_diagnostics::{Diagnostic, Span, deep};
use refrain_ir::{
    Binding, ConstructorId, DeclId, DeclKind, DefId, DefinitionKind, ExprId, ExprKind, Hidden,
    ShapeId, VarId,
};
use refrain_syntax::ast::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Functor, Renaming, Template};
use crate::build::plain_binding;
use crate::errors;
use crate::infer::Slot;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// No item of the signature names it, so it is copied when something needs it.
    Unnamed,
    Open,
    Done,
    /// The error is reported, and a copy stands in for it.
    Failed,
}

/// What is known so far of how a module has a signature.
pub struct Matching {
    /// From the signature's definitions to the module's.
    pub renaming: Renaming,
    progress: FxHashMap<DefId, Progress>,
    /// For each functor in the signature, the definitions that show its result to have its type.
    pub functors: FxHashMap<*const Functor, Vec<DefId>>,
    /// The module, where a mismatch is reported unless the item at fault is written inside it.
    pub site: Span,
}

/// An item of a signature.
pub type Row<'t> = (Namespace, &'t SmolStr, &'t Entry);

impl Typer<'_> {
    pub(super) fn start_matching(&self, signature: &Template, site: Span) -> Matching {
        let renaming = self.renaming_for(signature);
        let mut matching = Matching {
            renaming,
            progress: FxHashMap::default(),
            functors: FxHashMap::default(),
            site,
        };
        self.also_match(signature, &mut matching);
        matching
    }

    pub(super) fn also_match(&self, signature: &Template, matching: &mut Matching) {
        matching.progress.extend(signature.definitions.iter().map(|&id| (id, Progress::Unnamed)));
        let mut pending = vec![&signature.module];
        while let Some(entry) = pending.pop() {
            if let Entry::Module(table) = entry {
                pending.extend(table.visible().map(|(_, _, entry)| entry));
            } else if let Some(progress) =
                self.definition_of(entry).and_then(|id| matching.progress.get_mut(&id))
            {
                *progress = Progress::Open;
            }
        }
    }

    pub(super) fn definition_of(&self, entry: &Entry) -> Option<DefId> {
        match *entry {
            Entry::Var(var) => self.program[var].definition,
            Entry::Decl(decl) => self.program[decl].definition,
            Entry::Constructor(constructor) => self.program[constructor].definition,
            _ => None,
        }
    }

    /// Whether the signature gives the item in full, so that the module need not.
    pub(super) fn is_inheritable(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Var(var) => !self.program.is_hidden(*var),
            Entry::Decl(decl) => !matches!(self.program[*decl].kind, DeclKind::Sealed(_)),
            Entry::Module(table) => {
                table.visible().all(|(_, _, entry)| deep(|| self.is_inheritable(entry)))
            }
            Entry::Functor(_) => false,
            _ => true,
        }
    }

    /// Whether all that an item mentions in its signature is matched already.
    pub(super) fn is_ready(&mut self, entry: &Entry, matching: &mut Matching) -> bool {
        match entry {
            Entry::Module(_) | Entry::Functor(_) | Entry::Signature(_) => {
                let mut own = FxHashSet::default();
                self.definitions_in(entry, &mut own);
                let mut needed: Vec<_> =
                    own.iter().flat_map(|&id| self.program.dependencies(id)).collect();
                needed.retain(|id| !own.contains(id));
                needed.sort_unstable();
                needed.into_iter().all(|id| self.is_matched(id, matching))
            }
            _ => self.definition_of(entry).is_none_or(|id| self.has_all_it_needs(id, matching)),
        }
    }

    fn definitions_in(&self, entry: &Entry, found: &mut FxHashSet<DefId>) {
        let templates = match entry {
            Entry::Module(table) => {
                return table
                    .visible()
                    .for_each(|(_, _, entry)| deep(|| self.definitions_in(entry, found)));
            }
            Entry::Functor(functor) => functor.parameter.iter().chain([&functor.body]).collect(),
            Entry::Signature(signature) => vec![&**signature],
            _ => return found.extend(self.definition_of(entry)),
        };
        for template in templates {
            found.extend(&template.definitions);
            deep(|| self.definitions_in(&template.module, found));
        }
    }

    fn has_all_it_needs(&mut self, id: DefId, matching: &mut Matching) -> bool {
        self.program.dependencies(id).into_iter().all(|needed| self.is_matched(needed, matching))
    }

    fn is_matched(&mut self, id: DefId, matching: &mut Matching) -> bool {
        match matching.progress.get(&id) {
            None | Some(Progress::Done | Progress::Failed) => true,
            Some(Progress::Open) => false,
            Some(Progress::Unnamed) => {
                let can_copy = !self.is_hole(id) && deep(|| self.has_all_it_needs(id, matching));
                if can_copy {
                    self.copy_definition(id, &mut matching.renaming);
                    matching.progress.insert(id, Progress::Done);
                }
                can_copy
            }
        }
    }

    /// Whether a definition of a signature leaves something to the implementation.
    fn is_hole(&self, id: DefId) -> bool {
        let is_abstract = |&decl: &DeclId| matches!(self.program[decl].kind, DeclKind::Sealed(_));
        matches!(&self.program[id].kind, DefinitionKind::Types(decls) if decls.iter().any(is_abstract))
            || self.defined_vars(id).into_iter().any(|var| self.program.is_hidden(var))
    }

    /// Matches whatever is not matched yet.
    pub(super) fn conform(&mut self, found: &Entry, wanted: &Entry, matching: &mut Matching) {
        match (found, wanted) {
            (Entry::Module(found), Entry::Module(wanted)) => {
                let lost = found.is_incomplete.then_some(Entry::Broken);
                let find = |_: &Self, namespace, name: &SmolStr| {
                    found.get(namespace, name).cloned().or(lost.clone())
                };
                wanted
                    .visible()
                    .for_each(|row| deep(|| self.match_row(row, wanted, &find, false, matching)));
            }
            (Entry::Functor(found), Entry::Functor(wanted)) => {
                self.conform_functor(found, wanted, matching)
            }
            (_, Entry::Module(_) | Entry::Functor(_)) => {
                let error =
                    errors::other_module_form(matching.site, matches!(wanted, Entry::Functor(_)));
                self.give_up(
                    wanted,
                    matches!(found, Entry::Module(_) | Entry::Functor(_)).then_some(error),
                    matching,
                );
            }
            _ => {}
        }
    }

    /// Reports why an item is not matched, and puts broken copies in place of all that it declares.
    pub(super) fn give_up(
        &mut self,
        wanted: &Entry,
        error: Option<Diagnostic>,
        matching: &mut Matching,
    ) {
        self.diagnostics.extend(error);
        if let Entry::Module(table) = wanted {
            return table
                .visible()
                .for_each(|(_, _, entry)| deep(|| self.give_up(entry, None, matching)));
        }
        if let Some(id) = self
            .definition_of(wanted)
            .filter(|id| matching.progress.get(id) == Some(&Progress::Open))
        {
            self.has_all_it_needs(id, matching);
            self.fail(id, matching);
        }
    }

    fn fail(&mut self, id: DefId, matching: &mut Matching) {
        if let Some(copy) = self.copy_definition(id, &mut matching.renaming) {
            self.program[copy].broken = true;
        }
        matching.progress.insert(id, Progress::Failed);
    }

    /// `find` looks a name up in the module. With `inherits`, it may leave out what the signature
    /// gives in full; any module may leave out a `let`.
    pub(super) fn match_row(
        &mut self,
        (namespace, name, wanted): Row,
        siblings: &Table,
        find: &dyn Fn(&Self, Namespace, &SmolStr) -> Option<Entry>,
        inherits: bool,
        matching: &mut Matching,
    ) {
        let found = find(self, namespace, name);
        let missing = |typer: &Self, site| {
            Some(errors::missing_item(site, namespace, name, typer.span_of(wanted)))
        };
        if let Entry::Module(_) | Entry::Functor(_) = wanted {
            return match found {
                Some(found) => self.conform(&found, wanted, matching),
                None if self.is_inheritable(wanted) => self.inherit_whole(wanted, matching),
                None => self.give_up(wanted, missing(self, matching.site), matching),
            };
        }
        let Some(id) = self
            .definition_of(wanted)
            .filter(|id| matching.progress.get(id) == Some(&Progress::Open))
        else {
            return;
        };
        let is_ready = self.has_all_it_needs(id, matching);
        let failed = |needed| matching.progress.get(&needed) == Some(&Progress::Failed);
        if self.program[id].broken || self.program.dependencies(id).into_iter().any(failed) {
            return self.fail(id, matching);
        }
        if !is_ready {
            return self.give_up(
                wanted,
                Some(errors::shadowed_item(matching.site, name, self.program[id].span)),
                matching,
            );
        }
        let is_coercion = matches!(wanted, Entry::Var(var) if self.coerced.contains_key(var));
        let outcome = match (wanted, found) {
            (Entry::Decl(_) | Entry::Constructor(_), _)
                if matches!(self.program[id].kind, DefinitionKind::Types(_)) =>
            {
                self.match_types(id, siblings, find, inherits, matching)
            }
            (&Entry::Var(var), found) if is_coercion || found.is_some() => {
                self.match_value(var, name, found, matching)
            }
            (_, None)
                if self.is_inheritable(wanted) && (inherits || namespace == Namespace::Value) =>
            {
                self.copy_definition(id, &mut matching.renaming);
                Ok(())
            }
            (&Entry::Constructor(declared), Some(Entry::Constructor(given))) => {
                self.match_exception(declared, given, matching)
            }
            (_, Some(_)) => Err(Failure::Silent),
            (_, None) => Err(missing(self, matching.site).expect("it is an error").into()),
        };
        match outcome {
            Ok(()) if self.is_replaced(id, &matching.renaming) => {
                _ = matching.progress.insert(id, Progress::Done)
            }
            Ok(()) => {}
            Err(failure) => {
                self.report(failure, Some(name));
                self.fail(id, matching);
            }
        }
    }

    fn is_replaced(&self, id: DefId, renaming: &Renaming) -> bool {
        self.defined_vars(id).iter().all(|var| renaming.vars.contains_key(var))
    }

    fn inherit_whole(&mut self, wanted: &Entry, matching: &mut Matching) {
        if let Entry::Module(table) = wanted {
            table.visible().for_each(|row| {
                deep(|| self.match_row(row, table, &|_, _, _| None, true, matching))
            });
        }
    }

    fn span_of(&self, entry: &Entry) -> Option<Span> {
        self.definition_of(entry).map(|id| self.program[id].span)
    }

    /// Where to report a fault of the module's item.
    fn site_of(&self, item: Span, matching: &Matching) -> Span {
        if matching.site.contains(item) { item } else { errors::head_of(matching.site) }
    }

    /// Types that are declared together are matched together.
    fn match_types(
        &mut self,
        id: DefId,
        siblings: &Table,
        find: &dyn Fn(&Self, Namespace, &SmolStr) -> Option<Entry>,
        inherits: bool,
        matching: &mut Matching,
    ) -> Checked<()> {
        let DefinitionKind::Types(decls) = self.program[id].kind.clone() else {
            unreachable!("it declares types")
        };
        let mut pairs = Vec::new();
        for declared in decls {
            let name =
                SmolStr::new(self.program[declared].name.rsplit('.').next().unwrap_or_default());
            let is_named =
                siblings.get(Namespace::Type, &name).and_then(Entry::decl) == Some(declared);
            match find(self, Namespace::Type, &name).filter(|_| is_named) {
                Some(Entry::Decl(given)) => pairs.push((declared, given)),
                Some(_) => return Err(Failure::Silent),
                None if self.is_inheritable(&Entry::Decl(declared)) && (inherits || !is_named) => {}
                None => {
                    return Err(errors::missing_item(
                        matching.site,
                        Namespace::Type,
                        &name,
                        Some(self.program[declared].span),
                    )
                    .into());
                }
            }
        }
        pairs
            .iter()
            .for_each(|&(declared, given)| self.equate(declared, given, &mut matching.renaming));
        let equated: Vec<_> = pairs
            .iter()
            .map(|(declared, _)| matching.renaming.decls.contains_key(declared))
            .collect();
        if !equated.contains(&false) {
            self.copy_definition(id, &mut matching.renaming);
        }
        // The pair that could not even be equated has the error that matters.
        let order = [false, true]
            .into_iter()
            .flat_map(|wanted| pairs.iter().zip(&equated).filter(move |(_, is)| **is == wanted));
        for (&(declared, given), _) in order {
            let site = self.site_of(self.program[given].span, matching);
            self.check_declaration(declared, given, &mut matching.renaming, site)?;
        }
        Ok(())
    }

    fn match_exception(
        &mut self,
        declared: ConstructorId,
        given: ConstructorId,
        matching: &mut Matching,
    ) -> Checked<()> {
        let is_exception = self.program[given].owner == self.program.builtins.exn;
        if !is_exception || !self.same_constructor(declared, given, &[], &mut matching.renaming) {
            let site = self.site_of(self.program[given].span, matching);
            return Err(errors::other_exception(site, &self.program[declared]).into());
        }
        matching.renaming.constructors.insert(declared, given);
        Ok(())
    }

    /// Defines `let name : the declared type = found`, which stands for the `val` from here on.
    /// Nothing is `found` for the coercion of a private type, which is the identity.
    fn match_value(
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
            let rigid = |&generic: &_| {
                let (_, shape) = typer.type_variable(
                    typer.program[generic as refrain_ir::TypeVarId].name.clone(),
                    Slot::Rigid(typer.attempt.level),
                );
                typer.plain(shape)
            };
            let rigid: Vec<_> = generics.iter().map(rigid).collect();
            let ty = typer.program[declared].declared.expect("a top-level variable has a type");
            let ty = typer.renamed_type(ty, &generics, &rigid, &mut matching.renaming);
            let shape = typer.erased(ty);
            let value = typer.implementation(
                found.filter(|_| !typer.coerced.contains_key(&declared)),
                &name,
                shape,
                declared,
            )?;
            typer.attempt.level -= 1;
            let var = typer.var(name.text.clone(), shape, site);
            let variable = |written: &crate::types::Written| match typer.program[written.shape] {
                refrain_ir::Shape::Var(variable) => variable,
                _ => unreachable!("it is a variable"),
            };
            typer.program[var].generics = rigid.iter().map(variable).collect();
            typer.program[var].declared = Some(ty);
            typer.generalize(&[var]);
            let pattern = typer.variable_pattern(var);
            Ok(Binding {
                annotation: Some(ty),
                modes: template.modes,
                terminates: template.terminates,
                ..plain_binding(pattern, value)
            })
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
                let unknown = self.unknown();
                let parameter = self.made_up_var(unknown, name.span);
                let body = self.read(parameter, name.span);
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

    pub fn table_of(&self, module: Entry, span: Span) -> Checked<Rc<Table>> {
        match module {
            Entry::Module(table) => Ok(table),
            _ => Err(errors::not_a_structure(span).into()),
        }
    }
}
