//! Whether a module's type or definition is the one that a signature gives, once names are resolved.

use std::mem::discriminant;

use indexmap::IndexSet;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    ConstructorId, DeclId, DeclKind, ExprId, Field, Modes, Node, Shape, Token, Type, TypeId, VarId,
};

use super::Renaming;
use crate::errors;
use crate::typer::{Checked, Typer};
use crate::types::Written;

/// Code or a type as tokens, with its own variables numbered in order of binding.
#[derive(Default)]
struct Text {
    tokens: Vec<Token>,
    locals: IndexSet<Result<VarId, usize>>,
}

impl Text {
    /// A binder takes a number whether or not it has a name.
    fn bind(&mut self, binder: Option<VarId>) {
        self.locals.insert(binder.ok_or(self.locals.len()));
    }
}

impl Typer<'_> {
    /// The declaration with constructors that a type is, or abbreviates with the same parameters.
    pub fn datatype_of(&self, decl: DeclId) -> DeclId {
        match self.expansions.get(&decl).and_then(|&expansion| self.head(expansion)) {
            Some(Shape::Named(named, arguments)) if *arguments == self.parameter_shapes(decl) => {
                *named
            }
            _ => decl,
        }
    }

    /// Lets `given` stand for `declared`, and its constructors for those of `declared`.
    pub fn equate(&self, declared: DeclId, given: DeclId, renaming: &mut Renaming) {
        if self.program[declared].parameters.len() != self.program[given].parameters.len() {
            return;
        }
        let own = self.program[declared].constructors();
        let others = self.program[self.datatype_of(given)].constructors();
        let arity = |&id: &ConstructorId| self.program[id].fields.len();
        let has_members =
            matches!(self.program[declared].kind, DeclKind::Variant(_) | DeclKind::Record(_));
        if !has_members || own.iter().map(arity).eq(others.iter().map(arity)) {
            renaming.decls.insert(declared, given);
            renaming.constructors.extend(own.iter().copied().zip(others.iter().copied()));
        }
    }

    /// Checks that `given` is all that `declared` says, once both are equated.
    pub fn check_declaration(
        &mut self,
        declared: DeclId,
        given: DeclId,
        renaming: &mut Renaming,
        span: Span,
    ) -> Checked<()> {
        match self.difference(declared, given, renaming) {
            None => Ok(()),
            Some(why) => Err(errors::other_type(span, &self.program[declared], &why).into()),
        }
    }

    /// Checks `given` against a type from outside the signature.
    pub(super) fn check_same_type(
        &mut self,
        declared: DeclId,
        given: DeclId,
        span: Span,
    ) -> Checked<()> {
        let arguments = self.own_arguments(given);
        if self.program[declared].parameters.len() == arguments.len()
            && self.bare_text(declared, &arguments) == self.bare_text(given, &arguments)
        {
            return Ok(());
        }
        Err(errors::other_type(span, &self.program[declared], "stands for another type").into())
    }

    fn own_arguments(&mut self, decl: DeclId) -> Vec<Written> {
        self.parameter_shapes(decl).into_iter().map(|shape| self.plain(shape)).collect()
    }

    /// The words complete "it …".
    fn difference(
        &mut self,
        declared: DeclId,
        given: DeclId,
        renaming: &mut Renaming,
    ) -> Option<String> {
        let (wanted, found) = (self.program[declared].clone(), self.program[given].clone());
        if wanted.parameters.len() != found.parameters.len() {
            return Some("has another number of parameters".into());
        }
        let arguments = self.own_arguments(given);
        let own =
            self.ty(Type::Named(given, arguments.iter().map(|argument| argument.ty).collect()));
        let data = self.datatype_of(given);
        match wanted.kind {
            DeclKind::Sealed(promise) => {
                let shape = self.erased(own);
                let mut variances = wanted.parameters.iter().zip(&found.parameters);
                if variances.any(|(&(_, claimed), &(_, actual))| claimed.join(actual) != claimed) {
                    return Some("does not have the declared variance".into());
                }
                self.broken_promise(shape, promise).map(String::from)
            }
            DeclKind::Alias(body) => {
                let body =
                    self.renamed_type(body, &self.parameters_of(declared), &arguments, renaming);
                (self.type_text(body) != self.type_text(own))
                    .then(|| "stands for another type".into())
            }
            // Its constructors would make values that lack the refinement.
            _ if self.type_text(own) != self.bare_text(data, &arguments) => {
                Some("is refined".into())
            }
            // A type with no constructors says that it has no values.
            _ if renaming.decl(declared) != given
                || discriminant(&wanted.kind) != discriminant(&self.program[data].kind) =>
            {
                Some("has other constructors or fields".into())
            }
            _ if self.private.contains(&data) && !self.private.contains(&declared) => {
                Some("is private".into())
            }
            _ if wanted.logical && !self.program[data].logical => {
                Some("is not inductive, so total code must not look inside it".into())
            }
            _ => {
                let others = self.program[data].constructors().to_vec();
                let mut pairs = wanted.constructors().iter().zip(others);
                let other = pairs.find(|&(&own, other)| {
                    !self.same_constructor(own, other, &arguments, renaming)
                });
                other.map(|_| "has other constructors, fields, refinements or modes".into())
            }
        }
    }

    fn bare_text(&mut self, data: DeclId, arguments: &[Written]) -> Vec<Token> {
        let bare =
            self.ty(Type::Named(data, arguments.iter().map(|argument| argument.ty).collect()));
        self.type_text(bare)
    }

    pub(super) fn same_constructor(
        &mut self,
        declared: ConstructorId,
        given: ConstructorId,
        arguments: &[Written],
        renaming: &mut Renaming,
    ) -> bool {
        let is_exception = self.program[declared].owner == self.program.builtins.exn;
        let names =
            [declared, given].map(|id| self.program[id].name.rsplit('.').next().map(String::from));
        let [wanted, found] = [declared, given].map(|id| {
            let (mut fields, owner) = (self.program[id].fields.clone(), self.program[id].owner);
            self.copy_fields(&mut fields, &self.parameters_of(owner), arguments, renaming);
            self.fields_text(&fields)
        });
        (is_exception || names[0] == names[1])
            && self.field_names(declared) == self.field_names(given)
            && wanted == found
    }

    /// Whether two recursive or plain functions have the same code.
    pub(super) fn same_code(&mut self, [a, b]: [(VarId, ExprId); 2]) -> bool {
        let [a, b] = [a, b].map(|(own, value)| {
            let mut text = Text::default();
            text.bind(Some(own));
            self.write_code(value, &mut text);
            text.tokens
        });
        a == b
    }

    fn fields_text(&mut self, fields: &[Field]) -> Vec<Token> {
        let mut text = Text::default();
        for field in fields {
            let modes = Modes { ownership: field.modality(), ..field.modes };
            text.tokens.extend([field.mutable.into(), modes.code()].map(Token::Number));
            self.write_type(field.ty, &mut text);
            text.bind(field.binder);
        }
        text.tokens
    }

    fn type_text(&mut self, ty: TypeId) -> Vec<Token> {
        let mut text = Text::default();
        self.write_type(ty, &mut text);
        text.tokens
    }

    /// Abbreviations are expanded, each time into a copy with binders of its own.
    fn write_type(&mut self, ty: TypeId, text: &mut Text) {
        let outline = self.program.outline(Node::Type(ty));
        deep(|| match self.program[ty].clone() {
            Type::Plain(shape) | Type::Inferred(shape) => match self.spelled_out(shape) {
                Some(spelled) => self.write_type(spelled, text),
                None => text.tokens.push(match self.head(shape) {
                    Some(Shape::Scalar(scalar)) => Token::Note("scalar", *scalar as usize),
                    _ => Token::Shape(self.find(shape)),
                }),
            },
            Type::Named(decl, parts) if let DeclKind::Alias(body) = self.program[decl].kind => {
                let given: Vec<_> =
                    parts.iter().map(|&ty| Written { ty, shape: self.erased(ty) }).collect();
                let expansion = self.copy_type(body, &self.parameters_of(decl), &given);
                self.write_type(expansion, text);
            }
            Type::Named(_, parts) | Type::Tuple(parts) => {
                text.tokens.extend(outline);
                parts.into_iter().for_each(|part| self.write_type(part, text));
            }
            Type::Arrow(arrow) => {
                text.tokens
                    .extend(outline.into_iter().filter(|token| !matches!(token, Token::Var(_))));
                text.tokens.push(Token::Constant(refrain_ir::Constant::String(
                    format!("{:?}", arrow.label).as_bytes().into(),
                )));
                self.write_type(arrow.parameter, text);
                text.bind(arrow.binder);
                self.write_type(arrow.result, text);
            }
            Type::Refined(refinement) => {
                text.tokens.push(Token::Form("refined"));
                self.write_type(refinement.base, text);
                text.bind(Some(refinement.binder));
                self.write_code(refinement.predicate, text);
            }
            Type::Applied { .. } => unreachable!("no declaration is inferred"),
        })
    }

    /// Annotations are left out: they change no value, unless a quantifier ranges over them.
    fn write_code(&mut self, root: ExprId, text: &mut Text) {
        let mut pending = vec![Node::Expr(root)];
        while let Some(node) = pending.pop() {
            for token in self.program.outline(node) {
                text.tokens.push(match token {
                    Token::Note(name, _) if name != "measure" => continue,
                    Token::Shape(_) => continue,
                    Token::Var(var)
                        if self.program[var].definition.is_none()
                            || text.locals.contains(&Ok(var)) =>
                    {
                        Token::Note("local", text.locals.insert_full(Ok(var)).0)
                    }
                    Token::Var(var) => Token::Var(self.unchecked(var)),
                    other => other,
                });
            }
            self.ranged_types(node).into_iter().for_each(|ty| self.write_type(ty, text));
            let children = self.program.children(node).into_iter().rev();
            pending.extend(children.filter(|child| !matches!(child, Node::Type(_))));
        }
    }

    /// The types of a quantifier's binders, or of an instance of code that has a quantifier.
    fn ranged_types(&mut self, node: Node) -> Vec<TypeId> {
        let Node::Expr(id) = node else { return Vec::new() };
        match self.program[id].kind.clone() {
            refrain_ir::ExprKind::Quantified(it) => it.binders.iter().map(|&(_, ty)| ty).collect(),
            refrain_ir::ExprKind::Var(it) if !it.shapes.is_empty() && self.may_quantify(it.var) => {
                it.shapes.into_iter().map(|shape| self.plain(shape).ty).collect()
            }
            _ => Vec::new(),
        }
    }

    fn may_quantify(&self, var: VarId) -> bool {
        let program = &self.program;
        let Some(home) = program[var].definition else { return program.has_quantifier() };
        let (mut pending, mut seen) = (vec![home], rustc_hash::FxHashSet::default());
        let is_quantifier = |node| {
            matches!(node, Node::Expr(id)
                if matches!(program[id].kind, refrain_ir::ExprKind::Quantified(_)))
        };
        while let Some(id) = pending.pop() {
            if program.descendants(Node::Definition(id)).any(is_quantifier) {
                return true;
            }
            pending.extend(program.dependencies(id).into_iter().filter(|&it| seen.insert(it)));
        }
        false
    }

    /// The variable itself, if this one only names it at the type of a `val`.
    pub(super) fn unchecked(&self, var: VarId) -> VarId {
        let named =
            |&var: &VarId| self.program.variable(self.program.top_level_binding(var)?.value);
        std::iter::successors(Some(var), named).last().unwrap_or(var)
    }
}
