//! What each module exports. Typing says which names those are, and the source how they read.

use refrain_diagnostics::{Span, deep};
use refrain_driver::Status;
use refrain_ide::tree::{Node, value_parameters};
use refrain_syntax::ast;
use refrain_typing::{Item as Member, Meaning, show_shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contract::{binding_of, is_refined, promises, stated_types};
use super::declaration::{Body, Declaration, Form, declarations, heading};
use super::project::{Mapper, Row};
use super::statuses::{holds, worst};
use super::{Item, ItemKind, Support};

/// The module whose items are being listed.
#[derive(Clone)]
pub struct Scope {
    /// The position of its file among the project's modules.
    pub module: usize,
    pub path: String,
    pub depth: usize,
    /// Its items are those of a signature, so a `let` among them is there to be read.
    pub is_sealed: bool,
    /// It is a module type, which only asks for its items.
    pub is_abstract: bool,
}

impl<'a> Mapper<'a> {
    /// If typing could not tell which `members` the module has, all its items are listed.
    pub fn list(&mut self, items: &'a [ast::Item], members: Option<&'a [Member]>, scope: &Scope) {
        let own: FxHashSet<Span> =
            items.iter().flat_map(declarations).map(|it| it.name.span).collect();
        let all = members.unwrap_or_default();
        let keys = all.iter().enumerate().map(|(at, it)| ((it.declaration, &it.name), at));
        let positions: FxHashMap<_, _> = keys.collect();
        let is_included = |it: &&Member| it.declaration.is_none_or(|span| !own.contains(&span));

        // Members are in the order that they were bound, so included ones lie between the own.
        let mut passed = 0;
        let mut include_up_to = |mapper: &mut Self, end: usize| {
            let between = all.get(passed..end).unwrap_or_default();
            between
                .iter()
                .filter(is_included)
                .for_each(|member| mapper.list_included(member, scope));
            passed = passed.max(end);
        };
        for item in items {
            self.list_directive(item, scope);
            for declaration in declarations(item) {
                let key = (Some(declaration.name.span), &declaration.name.text);
                match positions.get(&key) {
                    Some(&at) => {
                        include_up_to(self, at);
                        self.list_declaration(declaration, Some(&all[at]), scope);
                    }
                    None if members.is_none() => self.list_declaration(declaration, None, scope),
                    None => {}
                }
            }
        }
        include_up_to(self, all.len());
    }

    /// The library's own code is named by its `include` or its functor, and is not listed.
    fn list_included(&mut self, member: &'a Member, scope: &Scope) {
        let Some(span) = member.declaration else { return };
        if self.analysis.is_library(span.file) && !scope.is_sealed {
            return;
        }
        // A type that `with type` has defined reads as it does there.
        let defined = match member.meaning {
            Meaning::Type(decl) => Some(self.analysis.program[decl].span),
            _ => None,
        };
        let mut found = defined.into_iter().chain([span]).filter_map(|it| self.declaration(it));
        if let Some(declaration) = found.find(|it| it.name.text == member.name) {
            self.list_declaration(declaration, Some(member), scope);
        }
    }

    fn list_directive(&mut self, item: &'a ast::Item, scope: &Scope) {
        use ast::ItemKind::*;
        let module = match &item.kind {
            Open(module) | Include(module) => Some(Node::Module(module)),
            IncludeSignature(signature, _) => Some(Node::ModuleType(signature)),
            TypeSubstitution(_) | ModuleSubstitution(..) | DefaultModalities(_) | Error => None,
            _ => return,
        };
        let text = heading(&self.analysis.sources, item.span, module);
        let mut row = self.row(scope, scope.path.clone(), ItemKind::Directive, item.span, text);
        row.item.status = self.statuses.within(item.span).filter(|&it| it != Status::Proved);
        self.rows.push(row);
    }

    fn list_declaration(
        &mut self,
        declaration: Declaration<'a>,
        member: Option<&'a Member>,
        scope: &Scope,
    ) {
        let meaning = member.map_or(Meaning::Other, |member| member.meaning);
        let at = self.add_row(declaration, meaning, scope);
        let Form::Module(module) = declaration.form else { return };
        let body = Body::of(module);
        let inner = Scope {
            path: self.rows[at].item.name.clone(),
            depth: scope.depth + 1,
            is_sealed: body.is_sealed,
            is_abstract: scope.is_abstract || declaration.kind == ItemKind::ModuleType,
            ..*scope
        };
        self.rows[at].parameters = body.parameters;
        if !body.is_alias {
            let members = member.and_then(|member| self.analysis.index.contents(member));
            deep(|| self.list(body.items, members, &inner));
        }
        let inside = self.rows[at + 1..].iter().filter_map(|row| row.item.status);
        let own = self.statuses.within(declaration.span);
        let own = own.filter(|&it| it != Status::Proved || !body.is_sealed);
        self.rows[at].item.status = worst(inside.chain(own));
    }

    /// Gives the position of the new row.
    pub fn add_row(
        &mut self,
        declaration: Declaration<'a>,
        meaning: Meaning,
        scope: &Scope,
    ) -> usize {
        let Declaration { name, kind, span, form } = declaration;
        let outline = match form {
            Form::Let(binding) if !scope.is_sealed => self.outline(name, binding, meaning),
            _ => None,
        };
        let is_outline = outline.is_some();
        let text = outline.unwrap_or_else(|| declaration.text(&self.analysis.sources));
        let mut row = self.row(scope, format!("{}.{}", scope.path, name.text), kind, span, text);
        row.item.status = self.status(declaration, meaning, scope);
        let at = self.rows.len();
        self.rows.push(Row { declaration: Some(declaration), meaning, is_outline, ..row });
        self.by_meaning.entry(meaning).or_insert(at);
        // A module that includes it is not its home.
        if self.module_of(span.file) == Some(scope.module) {
            self.by_name.entry(name.span).or_insert(at);
        }
        at
    }

    fn row(
        &self,
        scope: &Scope,
        name: String,
        kind: ItemKind,
        span: Span,
        text: String,
    ) -> Row<'a> {
        let item = Item {
            id: self.first_row_id + self.rows.len(),
            name,
            kind,
            depth: scope.depth,
            place: self.place(span),
            doc: self.reader.comment(span),
            text,
            status: None,
            specification: None,
            may_raise: None,
            support: Support::default(),
            trusts: Vec::new(),
        };
        Row::new(item, scope.module)
    }

    /// A `let` as the `val` that says the same, unless it has a contract that it does not spell out.
    fn outline(
        &self,
        name: &ast::Name,
        binding: &ast::Binding,
        meaning: Meaning,
    ) -> Option<String> {
        let program = &self.analysis.program;
        let Meaning::Value(var) = meaning else { return None };
        let types = binding_of(program, var).map_or_else(Vec::new, |it| stated_types(program, it));
        let is_refined = || types.iter().any(|&ty| is_refined(program, ty));
        let function = &binding.function;
        if !matches!(binding.pattern.kind, ast::PatternKind::Variable(_)) {
            let shape = show_shape(program, program[var].shape);
            return (!is_refined()).then(|| format!("val {} : {shape}", name.text));
        }
        let is_bare = value_parameters(function).all(|(it, _)| it.annotation.is_none());
        let is_unwritten =
            function.result.is_none() && (promises(program, &types) || is_bare && is_refined());
        let ty = self.reader.binding_type(binding, program[var].shape).filter(|_| !is_unwritten)?;
        Some(ty.to_val(&name.text))
    }

    fn status(&self, declaration: Declaration, meaning: Meaning, scope: &Scope) -> Option<Status> {
        let program = &self.analysis.program;
        let is_value = declaration.kind == ItemKind::Value;
        let status = match self.definition_of(meaning) {
            Some(id) => self.statuses.of(id),
            // A name for a primitive is checked as it is typed.
            None if matches!(meaning, Meaning::Value(_)) => Status::Proved,
            None if is_value => Status::Invalid,
            None => self.statuses.within(declaration.span).filter(|&it| !holds(it))?,
        };
        let is_asked_for = matches!(meaning, Meaning::Value(var) if program.is_declared(var));
        let claims_something = is_value && !is_asked_for && !scope.is_abstract;
        (claims_something || status != Status::Proved).then_some(status)
    }
}
