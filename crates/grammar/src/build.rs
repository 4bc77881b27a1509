//! The grammar's longer actions: nodes are made here, and sugar is removed.

use refrain_diagnostics::Span;

use crate::ast::*;
use crate::{Actions, AttributePlace, Mistake, Tokens};

/// `: t @ modes`, where either part may be missing.
pub type Annotation = (Option<Box<Type>>, Modes);

pub fn push<T>(mut list: Vec<T>, last: T) -> Vec<T> {
    list.push(last);
    list
}

pub fn join<T>(mut first: Vec<T>, second: Vec<T>) -> Vec<T> {
    first.extend(second);
    first
}

pub fn qualify(module: Path, name: Name) -> Path {
    qualify_applied(module, Vec::new(), name)
}

pub fn qualify_applied(module: Path, arguments: Vec<Path>, name: Name) -> Path {
    Path { modules: push(module.modules, ModuleStep { name: module.name, arguments }), name }
}

pub fn word(text: &'static str, span: Span) -> Name {
    Name { text: SmolStr::new_static(text), span }
}

pub fn variable(name: Name) -> Expr {
    Expr { span: name.span, kind: ExprKind::Variable(name.into()) }
}

pub fn variable_pattern(name: Name) -> Pattern {
    Pattern { span: name.span, kind: PatternKind::Variable(name) }
}

pub fn annotate_pattern(pattern: Pattern, (annotation, modes): Annotation) -> PatternKind {
    PatternKind::Annotated(Box::new(pattern), annotation, modes)
}

/// Takes the annotations off the outside of a pattern, up to the first that gives a type.
fn peel(mut pattern: Pattern) -> (Pattern, Option<Type>, Modes) {
    let mut all_modes = Vec::new();
    while let PatternKind::Annotated(inner, annotation, modes) = pattern.kind {
        all_modes.extend(modes);
        pattern = *inner;
        if let Some(annotation) = annotation {
            return (pattern, Some(*annotation), all_modes);
        }
    }
    (pattern, None, all_modes)
}

pub fn value_parameter(
    label: ArgumentLabel,
    pattern: Pattern,
    default: Option<Expr>,
) -> ParameterKind {
    let (pattern, annotation, modes) = peel(pattern);
    ParameterKind::Value(Box::new(ValueParameter { label, pattern, annotation, modes, default }))
}

pub fn function(parameters: Vec<Parameter>, result: Annotation, body: Expr) -> Function {
    Function { parameters, result: result.0.map(|result| *result), result_modes: result.1, body }
}

/// `let pattern : t @ modes = body`
pub fn value_binding(pattern: Pattern, annotation: Annotation, body: Expr) -> Box<Binding> {
    let span = pattern.span;
    let (mut pattern, mut result, modes) = peel(pattern);
    if let Some(outer) = annotation.0
        && let Some(inner) = result.replace(*outer)
    {
        let kind = annotate_pattern(pattern, (Some(Box::new(inner)), Vec::new()));
        pattern = Pattern { kind, span };
    }
    let function = Function { parameters: Vec::new(), result, result_modes: Vec::new(), body };
    let modes = join(modes, annotation.1);
    Box::new(Binding { pattern, modes, function, attributes: Vec::new(), span })
}

pub fn unlabelled(value: Expr) -> Argument {
    Argument { label: ArgumentLabel::None, value }
}

pub fn apply(function: Name, arguments: impl IntoIterator<Item = Expr>) -> ExprKind {
    ExprKind::Apply(Box::new(variable(function)), arguments.into_iter().map(unlabelled).collect())
}

/// The literal with a sign before it, if that is a literal too.
fn signed(sign: &str, literal: &Literal) -> Option<Literal> {
    Some(match (sign, literal) {
        // Shifting there and back wraps to 63 bits.
        ("-", Literal::Int(n)) => Literal::Int(-n << 1 >> 1),
        ("-", Literal::Bigint(n)) => Literal::Bigint(-n),
        ("-" | "-.", Literal::Float(x)) => Literal::Float(-x),
        ("+", Literal::Int(_) | Literal::Bigint(_)) | ("+" | "+.", Literal::Float(_)) => {
            literal.clone()
        }
        _ => return None,
    })
}

/// `-e`, `+e` and the like, and `stack_ e`.
pub fn unary(operator: Name, operand: Expr) -> ExprKind {
    if operator.text == "stack_" {
        return ExprKind::Keyword(Keyword::Stack, Box::new(operand));
    }
    if let ExprKind::Literal(literal) = &operand.kind
        && let Some(literal) = signed(&operator.text, literal)
    {
        return ExprKind::Literal(literal);
    }
    apply(Name { text: smol_str::format_smolstr!("~{}", operator.text), ..operator }, [operand])
}

pub fn open(module: Path, body: Expr) -> ExprKind {
    let module = ModuleExpr { span: module.span(), kind: ModuleExprKind::Path(module) };
    ExprKind::Open(Box::new(module), Box::new(body))
}

/// What comes before a body that runs through `;`.
pub enum Head {
    Let(Bindings),
    Mutable(Box<Binding>),
    Module(Option<Name>, Box<ModuleExpr>),
    Exception(Box<ConstructorDeclaration>),
    Open(Box<ModuleExpr>),
    Fun(Vec<Parameter>, Annotation),
    Quantified(Quantifier, Vec<QuantifiedVariable>),
    Keyword(Keyword),
}

impl Head {
    pub fn with_body(self, body: Expr) -> ExprKind {
        match self {
            Head::Let(bindings) => ExprKind::Let(bindings, body.into()),
            Head::Mutable(binding) => ExprKind::LetMutable(binding, body.into()),
            Head::Module(name, module) => ExprKind::LetModule(name, module, body.into()),
            Head::Exception(exception) => ExprKind::LetException(exception, body.into()),
            Head::Open(module) => ExprKind::Open(module, body.into()),
            Head::Fun(parameters, result) => {
                ExprKind::Fun(function(parameters, result, body).into())
            }
            Head::Quantified(which, variables) => {
                ExprKind::Quantified(which, variables, body.into())
            }
            Head::Keyword(keyword) => ExprKind::Keyword(keyword, body.into()),
        }
    }
}

/// An arrow whose codomain is still to come.
pub fn domain(binder: Option<Name>, domain: Type, domain_modes: Modes) -> Box<Arrow> {
    let codomain = Type { kind: TypeKind::Error, span: domain.span };
    let (label, codomain_modes) = (ArgumentLabel::None, Vec::new());
    Box::new(Arrow { label, binder, domain, domain_modes, codomain, codomain_modes })
}

pub fn labelled(label: ArgumentLabel, mut arrow: Box<Arrow>) -> Box<Arrow> {
    arrow.label = label;
    arrow
}

pub fn constructor(
    name: Name,
    arguments: ConstructorArguments,
    result: Option<Type>,
    span: Span,
) -> Box<ConstructorDeclaration> {
    Box::new(ConstructorDeclaration { name, arguments, result, span })
}

/// What follows the name and kind in a type declaration.
pub struct TypeBody {
    /// The place of a `:=`.
    pub substitution: Option<Span>,
    pub manifest: Option<Type>,
    pub private: bool,
    pub representation: Representation,
}

impl TypeBody {
    pub fn new(manifest: Option<Type>, private: bool, representation: Representation) -> Box<Self> {
        Box::new(TypeBody { substitution: None, manifest, private, representation })
    }

    pub fn declare(
        self,
        parameters: Vec<TypeParameter>,
        name: Name,
        span: Span,
    ) -> Box<TypeDeclaration> {
        let TypeBody { manifest, private, representation, .. } = self;
        let (kind, attributes) = (None, Vec::new());
        Box::new(TypeDeclaration {
            name,
            parameters,
            kind,
            manifest,
            private,
            representation,
            attributes,
            span,
        })
    }
}

/// `type … and …`
pub struct TypeGroup {
    pub recursive: bool,
    pub substitution: Option<Span>,
    pub declarations: Vec<TypeDeclaration>,
}

/// Defines a method that makes a node, or an error node once the tree is too deep.
macro_rules! node {
    ($method:ident, $node:ident, $kind:ident) => {
        pub(crate) fn $method(&mut self, tokens: Tokens, kind: $kind) -> $node {
            let span = self.span(tokens.clone());
            $node { kind: if self.nest(tokens, 1) { kind } else { $kind::Error }, span }
        }
    };
}

pub type Builder<'a> = dyn Actions + 'a;

impl Builder<'_> {
    node!(expr, Expr, ExprKind);
    node!(pattern, Pattern, PatternKind);
    node!(ty, Type, TypeKind);
    node!(module, ModuleExpr, ModuleExprKind);
    node!(module_type, ModuleType, ModuleTypeKind);

    pub(crate) fn chain(&mut self, tokens: Tokens, lead: Vec<(Expr, Name)>, last: Expr) -> Expr {
        let levels = lead.iter().filter(|(_, operator)| operator.text != ",").count();
        match self.nest(tokens.clone(), levels.max(1)) {
            true => self.associate(lead, last),
            false => self.expr(tokens, ExprKind::Error),
        }
    }

    pub(crate) fn pattern_chain(
        &mut self,
        tokens: Tokens,
        first: Pattern,
        rest: Vec<(Name, Pattern)>,
    ) -> Pattern {
        if rest.is_empty() {
            return first;
        }
        let levels = rest.iter().filter(|(operator, _)| operator.text == "::").count();
        match self.nest(tokens.clone(), levels.max(1)) {
            true => self.associate_patterns(first, rest),
            false => self.pattern(tokens, PatternKind::Error),
        }
    }

    pub(crate) fn construct(&mut self, path: Path, mut arguments: Vec<Argument>) -> ExprKind {
        let last = arguments.pop().expect("the grammar gives an argument");
        if arguments.is_empty() && last.label == ArgumentLabel::None {
            return ExprKind::Construct(path, Some(Box::new(last.value)));
        }
        self.mistake(Mistake::CurriedConstructor, path.span().to(last.value.span));
        let constructor = Expr { span: path.span(), kind: ExprKind::Construct(path, None) };
        ExprKind::Apply(constructor.into(), push(arguments, last))
    }

    pub(crate) fn assign(&mut self, target: Expr, value: Expr) -> ExprKind {
        let value = Box::new(value);
        match target.kind {
            ExprKind::Variable(path) if path.modules.is_empty() => {
                ExprKind::Assign(path.name, value)
            }
            ExprKind::Field(record, field) => ExprKind::SetField(record, field, value),
            ExprKind::Index { kind, subject, index } if kind != IndexKind::Iarray => {
                ExprKind::SetIndex { kind, subject, index, value }
            }
            _ => {
                self.mistake(Mistake::NotAssignable, target.span);
                ExprKind::Error
            }
        }
    }

    pub(crate) fn operator_name(&mut self, token: usize) -> Name {
        let name = self.name(token);
        if matches!(name.text.as_str(), "===" | "==>") {
            self.mistake(Mistake::ReservedOperator, name.span);
        }
        name
    }

    pub(crate) fn literal_pattern(&mut self, sign: Option<Name>, token: usize) -> PatternKind {
        let Some(literal) = self.literal(token) else { return PatternKind::Error };
        let literal = match sign {
            Some(sign) => signed(&sign.text, &literal),
            None => Some(literal),
        };
        let mistake = match literal {
            Some(Literal::Bigint(_)) => Mistake::BigintPattern,
            Some(literal) => return PatternKind::Literal(literal),
            None => Mistake::SignedNonNumber,
        };
        self.mistake(mistake, self.span(token..token + 1));
        PatternKind::Error
    }

    pub(crate) fn range_pattern(&mut self, tokens: Tokens) -> PatternKind {
        match (self.literal(tokens.start), self.literal(tokens.end - 1)) {
            (Some(Literal::Char(a)), Some(Literal::Char(b))) => {
                return PatternKind::CharRange(a, b);
            }
            (Some(_), Some(_)) => self.mistake(Mistake::RangeOfNonCharacters, self.span(tokens)),
            _ => {}
        }
        PatternKind::Error
    }

    /// `let head parameters … = body`
    pub(crate) fn function_binding(&mut self, head: Pattern, function: Function) -> Box<Binding> {
        let span = head.span;
        let (pattern, annotation, modes) = peel(head);
        if annotation.is_some() || !matches!(pattern.kind, PatternKind::Variable(_)) {
            self.mistake(Mistake::ParametersAfterPattern, span);
        }
        Box::new(Binding { pattern, modes, function, attributes: Vec::new(), span })
    }

    /// Gives a binding its attributes, and the span that starts at its keyword.
    pub(crate) fn binding(
        &mut self,
        tokens: Tokens,
        recursive: bool,
        binding: Binding,
        attributes: Vec<Attribute>,
    ) -> Binding {
        let place = if recursive { AttributePlace::LetRec } else { AttributePlace::Let };
        let attributes = self.place(attributes, place);
        Binding { attributes, span: self.span(tokens), ..binding }
    }

    pub(crate) fn mutable_binding(&mut self, tokens: Tokens, binding: Binding) -> Box<Binding> {
        let is_variable = matches!(binding.pattern.kind, PatternKind::Variable(_));
        if !is_variable || !binding.function.parameters.is_empty() {
            self.mistake(Mistake::MutablePattern, binding.pattern.span);
        }
        Box::new(self.binding(tokens, false, binding, Vec::new()))
    }

    pub(crate) fn type_declaration(
        &mut self,
        tokens: Tokens,
        declaration: TypeDeclaration,
        attributes: Vec<Attribute>,
    ) -> TypeDeclaration {
        let place = match declaration.representation {
            Representation::Variant(_) => AttributePlace::Variant,
            _ => AttributePlace::Type,
        };
        let attributes = self.place(attributes, place);
        TypeDeclaration { attributes, span: self.span(tokens), ..declaration }
    }

    pub(crate) fn type_item(&mut self, group: TypeGroup, in_signature: bool) -> ItemKind {
        let TypeGroup { recursive, substitution, declarations } = group;
        match substitution {
            Some(_) if in_signature => return ItemKind::TypeSubstitution(declarations),
            Some(span) => self.mistake(Mistake::MisplacedSubstitution, span),
            None => {}
        }
        ItemKind::Type { recursive, declarations }
    }

    pub(crate) fn functor(
        &mut self,
        tokens: Tokens,
        parameters: Vec<FunctorParameter>,
        body: ModuleExpr,
    ) -> ModuleExpr {
        parameters.into_iter().rfold(body, |body, parameter| {
            self.module(tokens.clone(), ModuleExprKind::Functor(parameter.into(), body.into()))
        })
    }

    pub(crate) fn functor_type(
        &mut self,
        tokens: Tokens,
        parameters: Vec<FunctorParameter>,
        result: ModuleType,
    ) -> ModuleType {
        parameters.into_iter().rfold(result, |result, parameter| {
            let kind = ModuleTypeKind::Functor(parameter.into(), result.into());
            self.module_type(tokens.clone(), kind)
        })
    }
}
