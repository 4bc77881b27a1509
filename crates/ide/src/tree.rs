//! The one traversal of the syntax tree.

use refrain_diagnostics::Span;
use refrain_syntax::ast::{
    Attribute, AttributeKind, Binding, Case, ConstraintKind, ConstructorArguments,
    ConstructorDeclaration, Expr, ExprKind, FieldDeclaration, Function, FunctorParameter, Item,
    ItemKind, ModuleExpr, ModuleExprKind, ModuleType, ModuleTypeKind, ParameterKind, Pattern,
    PatternKind, Representation, Type, TypeDeclaration, TypeKind, ValueParameter,
};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Item(&'a Item),
    Binding(&'a Binding),
    Parameter(&'a ValueParameter, Span),
    Attribute(&'a Attribute),
    Expr(&'a Expr),
    Pattern(&'a Pattern),
    Type(&'a Type),
    TypeDeclaration(&'a TypeDeclaration),
    Constructor(&'a ConstructorDeclaration),
    Field(&'a FieldDeclaration),
    Module(&'a ModuleExpr),
    ModuleType(&'a ModuleType),
}

/// Every node of a file, parents first.
pub fn walk(items: &[Item]) -> impl Iterator<Item = Node<'_>> {
    let mut pending: Vec<Node> = items.iter().rev().map(Node::Item).collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children().into_iter().rev());
        Some(node)
    })
}

/// The nodes that hold a span, outermost first.
pub fn ancestors(items: &[Item], span: Span) -> Vec<Node<'_>> {
    let outermost = items[..items.partition_point(|item| item.span.start <= span.start)].last();
    let outermost = outermost.filter(|item| item.span.contains(span)).map(Node::Item);
    // A desugared form may lie across its sibling, as a module's body does across its signature.
    std::iter::successors(outermost, |node| {
        let holders = node.children().into_iter().filter(|child| child.span().contains(span));
        holders.min_by_key(|child| child.span().range().len())
    })
    .collect()
}

/// The parameters of a function that are not types, each with its span.
pub fn value_parameters(function: &Function) -> impl Iterator<Item = (&ValueParameter, Span)> {
    function.parameters.iter().filter_map(|parameter| match &parameter.kind {
        ParameterKind::Value(value) => Some((&**value, parameter.span)),
        ParameterKind::Type(_) => None,
    })
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Node::Item(item) => item.span,
            Node::Binding(binding) => binding.span,
            Node::Parameter(_, span) => span,
            Node::Attribute(attribute) => attribute.span,
            Node::Expr(expr) => expr.span,
            Node::Pattern(pattern) => pattern.span,
            Node::Type(ty) => ty.span,
            Node::TypeDeclaration(declaration) => declaration.span,
            Node::Constructor(constructor) => constructor.span,
            Node::Field(field) => field.span,
            Node::Module(module) => module.span,
            Node::ModuleType(signature) => signature.span,
        }
    }

    pub fn children(self) -> Vec<Node<'a>> {
        let mut found = Children(Vec::new());
        match self {
            Node::Item(item) => found.item(item),
            Node::Binding(binding) => {
                found.add(Node::Pattern, [&binding.pattern]);
                found.function(&binding.function).add(Node::Attribute, &binding.attributes)
            }
            Node::Parameter(parameter, _) => {
                found.add(Node::Pattern, [&parameter.pattern]);
                found.add(Node::Type, &parameter.annotation).add(Node::Expr, &parameter.default)
            }
            Node::Attribute(attribute) => found.attribute(attribute),
            Node::Expr(expr) => found.expr(expr),
            Node::Pattern(pattern) => found.pattern(pattern),
            Node::Type(ty) => found.ty(ty),
            Node::TypeDeclaration(declaration) => {
                found.add(Node::Type, &declaration.manifest);
                match &declaration.representation {
                    Representation::Abstract => &mut found,
                    Representation::Variant(cases) => found.add(Node::Constructor, cases),
                    Representation::Record(fields) => found.add(Node::Field, fields),
                }
            }
            Node::Constructor(constructor) => match &constructor.arguments {
                ConstructorArguments::Tuple(all) => {
                    found.add(Node::Type, all.iter().map(|it| &it.0))
                }
                ConstructorArguments::Record(fields) => found.add(Node::Field, fields),
            }
            .add(Node::Type, &constructor.result),
            Node::Field(field) => found.add(Node::Type, [&field.annotation]),
            Node::Module(module) => found.module(module),
            Node::ModuleType(signature) => found.module_type(signature),
        };
        found.0
    }
}

struct Children<'a>(Vec<Node<'a>>);

impl<'a> Children<'a> {
    fn add<T: 'a>(
        &mut self,
        node: fn(&'a T) -> Node<'a>,
        all: impl IntoIterator<Item = &'a T>,
    ) -> &mut Self {
        self.0.extend(all.into_iter().map(node));
        self
    }

    fn exprs<const N: usize>(&mut self, all: [&'a Expr; N]) -> &mut Self {
        self.add(Node::Expr, all)
    }

    fn item(&mut self, item: &'a Item) -> &mut Self {
        match &item.kind {
            ItemKind::Let(group) => self.add(Node::Binding, &group.bindings),
            ItemKind::Expr(expr) => self.exprs([expr]),
            ItemKind::Val(value) | ItemKind::External(value, _) => {
                self.add(Node::Type, [&value.annotation]).add(Node::Attribute, &value.attributes)
            }
            ItemKind::Type { declarations, .. } | ItemKind::TypeSubstitution(declarations) => {
                self.add(Node::TypeDeclaration, declarations)
            }
            ItemKind::Exception(constructor) => self.add(Node::Constructor, [constructor]),
            ItemKind::Module(_, module) | ItemKind::Open(module) | ItemKind::Include(module) => {
                self.add(Node::Module, [module])
            }
            ItemKind::ModuleDeclaration(_, signature)
            | ItemKind::IncludeSignature(signature, _) => self.add(Node::ModuleType, [signature]),
            ItemKind::ModuleType(_, signature) => self.add(Node::ModuleType, signature),
            ItemKind::Error
            | ItemKind::ExceptionAlias(..)
            | ItemKind::ModuleSubstitution(..)
            | ItemKind::DefaultModalities(_) => self,
        }
    }

    fn function(&mut self, function: &'a Function) -> &mut Self {
        self.0.extend(value_parameters(function).map(|(it, span)| Node::Parameter(it, span)));
        self.add(Node::Type, &function.result).exprs([&function.body])
    }

    fn cases(&mut self, cases: &'a [Case]) -> &mut Self {
        for case in cases {
            self.add(Node::Pattern, [&case.pattern]).add(Node::Expr, &case.guard);
            self.exprs([&case.body]);
        }
        self
    }

    fn attribute(&mut self, attribute: &'a Attribute) -> &mut Self {
        match &attribute.kind {
            AttributeKind::Decreases(expr)
            | AttributeKind::Cost(expr)
            | AttributeKind::Invariant(expr) => self.exprs([expr]),
            AttributeKind::Raises(cases) => cases.iter().fold(self, |found, case| {
                found.add(Node::Pattern, [&case.exception]).add(Node::Expr, &case.condition)
            }),
            _ => self,
        }
    }

    fn expr(&mut self, expr: &'a Expr) -> &mut Self {
        use ExprKind::*;
        match &expr.kind {
            Error | Literal(_) | Variable(_) | Unreachable => self,
            Construct(_, argument) => self.add(Node::Expr, argument.as_deref()),
            Apply(callee, arguments) => {
                self.exprs([callee]).add(Node::Expr, arguments.iter().map(|it| &it.value))
            }
            Fun(function) => self.function(function),
            Function(cases) => self.cases(cases),
            Let(group, body) => self.add(Node::Binding, &group.bindings).exprs([body]),
            LetMutable(binding, body) => self.add(Node::Binding, [&**binding]).exprs([body]),
            LetModule(_, module, body) | Open(module, body) => {
                self.add(Node::Module, [&**module]).exprs([body])
            }
            LetException(new, body) => self.add(Node::Constructor, [&**new]).exprs([body]),
            Match(subject, cases) | Try(subject, cases) => self.exprs([subject]).cases(cases),
            If(condition, then, otherwise) => {
                self.exprs([condition, then]).add(Node::Expr, otherwise.as_deref())
            }
            Sequence(all) | Tuple(all) | List(all) | Array(all) | Iarray(all) => {
                self.add(Node::Expr, all)
            }
            While { attributes, condition, body } => {
                self.add(Node::Attribute, attributes).exprs([condition, body])
            }
            For(it) => {
                self.add(Node::Attribute, &it.attributes).add(Node::Pattern, [&it.index]);
                self.exprs([&it.from, &it.to, &it.body])
            }
            Record { base, fields } => self
                .add(Node::Expr, base.as_deref().into_iter().chain(fields.iter().map(|it| &it.1))),
            Field(only, _) | Assign(_, only) | Keyword(_, only) => self.exprs([only]),
            SetField(left, _, right)
            | Index { subject: left, index: right, .. }
            | LogicalEqual(left, right)
            | Implies(left, right) => self.exprs([left, right]),
            SetIndex { subject, index, value, .. } => self.exprs([subject, index, value]),
            Annotated(value, ty, _) => self.exprs([value]).add(Node::Type, ty.as_deref()),
            Coerce { value, from, to } => {
                self.exprs([value]).add(Node::Type, from.as_deref()).add(Node::Type, [&**to])
            }
            Quantified(_, variables, body) => {
                self.add(Node::Type, variables.iter().flat_map(|it| &it.annotation)).exprs([body])
            }
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) -> &mut Self {
        use PatternKind::*;
        match &pattern.kind {
            Error | Wildcard | Variable(_) | Literal(_) | CharRange(..) => self,
            Construct(_, argument) => self.add(Node::Pattern, argument.as_deref()),
            Tuple(all) | List(all) | Array(all) | Iarray(all) | Or(all) => {
                self.add(Node::Pattern, all)
            }
            Record { fields, .. } => self.add(Node::Pattern, fields.iter().map(|it| &it.1)),
            Alias(inner, _) | Open(_, inner) | Exception(inner) => {
                self.add(Node::Pattern, [&**inner])
            }
            Annotated(inner, ty, _) => {
                self.add(Node::Pattern, [&**inner]).add(Node::Type, ty.as_deref())
            }
        }
    }

    fn ty(&mut self, ty: &'a Type) -> &mut Self {
        use TypeKind::*;
        match &ty.kind {
            Error | Wildcard | Variable(_) => self,
            Named(_, all) | Tuple(all) => self.add(Node::Type, all),
            Arrow(arrow) => self.add(Node::Type, [&arrow.domain, &arrow.codomain]),
            Refined { payload, predicate, .. } => {
                self.add(Node::Type, [&**payload]).exprs([predicate])
            }
            Forall(_, inner) | LocallyAbstract(_, inner) | Kinded(inner, _) | Alias(inner, _) => {
                self.add(Node::Type, [&**inner])
            }
        }
    }

    fn functor_parameter(&mut self, parameter: &'a FunctorParameter) -> &mut Self {
        match parameter {
            FunctorParameter::Unit => self,
            FunctorParameter::Module(_, signature) => self.add(Node::ModuleType, [signature]),
        }
    }

    fn module(&mut self, module: &'a ModuleExpr) -> &mut Self {
        use ModuleExprKind::*;
        match &module.kind {
            Error | Path(_) => self,
            Structure(items) => self.add(Node::Item, items),
            Functor(parameter, body) => {
                self.functor_parameter(parameter).add(Node::Module, [&**body])
            }
            Apply(functor, argument) => {
                self.add(Node::Module, [&**functor]).add(Node::Module, argument.as_deref())
            }
            Ascribe(body, signature) => {
                self.add(Node::ModuleType, [&**signature]).add(Node::Module, [&**body])
            }
        }
    }

    fn module_type(&mut self, signature: &'a ModuleType) -> &mut Self {
        use ModuleTypeKind::*;
        match &signature.kind {
            Error | Path(_) => self,
            Signature(items) => self.add(Node::Item, items),
            Functor(parameter, body) => {
                self.functor_parameter(parameter).add(Node::ModuleType, [&**body])
            }
            With(base, constraints) => {
                self.add(Node::ModuleType, [&**base]);
                constraints.iter().fold(self, |found, constraint| match &constraint.kind {
                    ConstraintKind::Type(it) => found.add(Node::TypeDeclaration, [&**it]),
                    ConstraintKind::ModuleType(it) => found.add(Node::ModuleType, [it]),
                    ConstraintKind::Module(_) => found,
                })
            }
            TypeOf(module) => self.add(Node::Module, [&**module]),
        }
    }
}
