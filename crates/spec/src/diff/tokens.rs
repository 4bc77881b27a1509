//! Types and code as tokens, once names are resolved. Equal tokens mean the same, if the top-level
//! names in them do. Layout, local names, annotations inside code and proof steps are left out.

use indexmap::IndexSet;
use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, Constant, ConstructorId, DeclId, DeclKind, ExprId, ExprKind, Label, Modes, Node,
    Program, Shape, ShapeId, Token, Type, TypeId, TypeVarId, VarId,
};
use refrain_typing::{Subject, Versions};
use rustc_hash::FxHashMap;

pub type Tokens = Vec<Token>;

/// A refinement, or a mode that is not the default.
pub const CLAIM: Token = Token::Form("claim");

/// The top-level name that a token is.
pub fn subject(token: &Token) -> Option<Subject> {
    match *token {
        Token::Var(var) => Some(Subject::Value(var)),
        Token::Decl(decl) => Some(Subject::Type(decl)),
        Token::Constructor(constructor) => Some(Subject::Constructor(constructor)),
        _ => None,
    }
}

pub fn mentions(tokens: &[Token]) -> impl Iterator<Item = Subject> {
    tokens.iter().filter_map(subject)
}

pub fn has_quantifier(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token, Token::Form("forall_" | "exists_")))
}

/// The type of a value, or the declaration of a type or a constructor.
pub fn contract(versions: &Versions, subject: Subject) -> Tokens {
    Writer::run(versions, true, |writer| writer.subject(subject))
}

/// The same with no refinement or mode: if it is equal, one can stand for the other in code.
pub fn skeleton(versions: &Versions, subject: Subject) -> Tokens {
    Writer::run(versions, false, |writer| writer.subject(subject))
}

/// The definition of a value.
pub fn code(versions: &Versions, var: VarId) -> Tokens {
    let program = &versions.program;
    let definition = program[var].definition.expect("only a definition has code");
    Writer::run(versions, true, |writer| {
        writer.plain_scheme(var);
        for binding in program[definition].bindings() {
            program.bound_vars(binding.pattern).into_iter().for_each(|own| writer.bind(Some(own)));
        }
        writer.var(var);
        writer.code(Node::Definition(definition));
    })
}

/// A type or some code, in which any variable that is not top-level counts as a local one.
pub fn fragment(versions: &Versions, node: Node) -> Tokens {
    Writer::run(versions, true, |writer| writer.code(node))
}

/// The `[@@raises]` of a binding, if it has one.
pub fn raises(versions: &Versions, binding: &Binding) -> Tokens {
    Writer::run(versions, true, |writer| writer.raises(binding))
}

struct Writer<'v> {
    versions: &'v Versions,
    program: &'v Program,
    with_claims: bool,
    tokens: Tokens,
    locals: FxHashMap<VarId, usize>,
    binders: usize,
    variables: IndexSet<TypeVarId>,
}

impl<'v> Writer<'v> {
    fn run(versions: &'v Versions, with_claims: bool, write: impl FnOnce(&mut Self)) -> Tokens {
        let (program, (tokens, locals, binders, variables)) =
            (&versions.program, Default::default());
        let mut writer =
            Writer { versions, program, with_claims, tokens, locals, binders, variables };
        write(&mut writer);
        writer.tokens
    }

    fn note(&mut self, name: &'static str, number: usize) {
        self.tokens.push(Token::Note(name, number));
    }

    fn word(&mut self, word: &str) {
        self.tokens.push(Token::Constant(Constant::String(word.as_bytes().into())));
    }

    /// A binder takes a number whether or not it has a name.
    fn bind(&mut self, binder: Option<VarId>) {
        self.locals.extend(binder.map(|var| (var, self.binders)));
        self.binders += 1;
    }

    fn var(&mut self, var: VarId) {
        if self.program[var].definition.is_none() && !self.locals.contains_key(&var) {
            self.bind(Some(var));
        }
        self.tokens
            .push(self.locals.get(&var).map_or(Token::Var(var), |&n| Token::Note("local", n)));
    }

    fn modes(&mut self, modes: Modes) {
        if modes != Modes::default() {
            self.tokens.push(CLAIM);
            self.note("modes", modes.code());
        }
    }

    fn subject(&mut self, subject: Subject) {
        match subject {
            Subject::Value(var) if self.with_claims => {
                self.ty(self.versions.contract(var));
                if let Some(binding) = self.program.top_level_binding(var) {
                    self.cost(binding);
                    self.raises(binding);
                }
            }
            Subject::Value(var) => self.plain_scheme(var),
            Subject::Type(decl) => self.declaration(decl),
            Subject::Constructor(id) => {
                self.parameters(self.program[id].owner);
                self.fields(id)
            }
            Subject::Functor | Subject::Broken => {}
        }
    }

    fn cost(&mut self, binding: &Binding) {
        let Some(cost) = &binding.cost else { return };
        let (parameters, _) = self.program.spine(self.program.costed(binding));
        self.note("cost", parameters.len());
        parameters.into_iter().for_each(|parameter| self.bind(Some(parameter)));
        self.code(Node::Expr(cost.bound));
    }

    fn raises(&mut self, binding: &Binding) {
        let Some(raises) = &binding.raises else { return };
        let parameters = self.program.claim_parameters(binding);
        self.tokens.push(CLAIM);
        self.note("raises", parameters.len());
        parameters.into_iter().for_each(|parameter| self.bind(Some(parameter)));
        raises.nodes().for_each(|node| self.code(node));
    }

    /// A use gives its instance in the order of the generics.
    fn plain_scheme(&mut self, var: VarId) {
        self.variables.extend(&self.program[var].generics);
        self.note("generics", self.variables.len());
        self.shape(self.program[var].shape);
    }

    fn parameters(&mut self, decl: DeclId) {
        self.variables.extend(self.program[decl].parameters.iter().map(|&(variable, _)| variable));
        self.note("parameters", self.variables.len());
    }

    fn declaration(&mut self, decl: DeclId) {
        let program = self.program;
        self.parameters(decl);
        let form = match program[decl].kind {
            DeclKind::Alias(_) if !self.with_claims => "alias",
            DeclKind::Alias(body) => return self.ty(body),
            DeclKind::Variant(_) => "variant",
            DeclKind::Record(_) => "record",
            DeclKind::Sealed(_) => "sealed",
            DeclKind::Iarray | DeclKind::Array | DeclKind::Exception | DeclKind::Abstract => {
                "other"
            }
        };
        self.tokens.push(Token::Form(form));
        for &id in program[decl].constructors() {
            self.note("logical", program[decl].logical.into());
            self.word(program[id].name.rsplit('.').next().unwrap_or_default());
            self.fields(id);
        }
    }

    fn fields(&mut self, constructor: ConstructorId) {
        let program = self.program;
        self.note("fields", program[constructor].fields.len());
        for field in &program[constructor].fields {
            self.word(field.binder.map_or("", |var| &program[var].name));
            self.note("mutable", field.mutable.into());
            self.modes(field.modes);
            if self.with_claims {
                self.ty(field.ty)
            } else {
                self.shape(field.shape)
            }
            self.bind(field.binder);
        }
    }

    fn label(&mut self, label: &Label) {
        match label {
            Label::None => self.word(""),
            Label::Named(name) => self.word(name),
            Label::Optional(name) => self.word(&format!("?{name}")),
        }
    }

    /// Gives the tokens of the same type when it is spelled out.
    fn shape(&mut self, shape: ShapeId) {
        deep(|| match &self.program[shape] {
            &Shape::Var(variable) => {
                let (number, _) = self.variables.insert_full(variable);
                self.note("variable", number);
                self.note("kind", self.versions.kind(variable).into());
            }
            Shape::Scalar(scalar) => self.note("scalar", *scalar as usize),
            Shape::Named(decl, parts) => {
                self.tokens.push(Token::Decl(*decl));
                parts.iter().for_each(|&part| self.shape(part));
            }
            Shape::Tuple(parts) => {
                self.note("product", parts.len());
                parts.iter().for_each(|&part| self.shape(part));
            }
            Shape::Arrow(label, parameter, result) => {
                self.label(label);
                self.shape(*parameter);
                self.bind(None);
                self.shape(*result);
            }
        })
    }

    fn ty(&mut self, ty: TypeId) {
        deep(|| match &self.program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => self.shape(*shape),
            Type::Named(decl, parts) => {
                self.tokens.push(Token::Decl(*decl));
                parts.iter().for_each(|&part| self.ty(part));
            }
            Type::Tuple(parts) => {
                self.note("product", parts.len());
                parts.iter().for_each(|&part| self.ty(part));
            }
            Type::Arrow(arrow) => {
                self.label(&arrow.label);
                self.modes(arrow.parameter_modes);
                self.ty(arrow.parameter);
                self.bind(arrow.binder);
                self.modes(arrow.result_modes);
                self.ty(arrow.result);
            }
            Type::Refined(refinement) => {
                self.tokens.extend([CLAIM, Token::Form("refined")]);
                self.ty(refinement.base);
                self.bind(Some(refinement.binder));
                self.code(Node::Expr(refinement.predicate));
            }
            Type::Applied { parameter, argument, body } => {
                self.tokens.push(Token::Form("applied"));
                self.code(Node::Expr(*argument));
                self.bind(Some(*parameter));
                self.ty(*body);
            }
        })
    }

    fn code(&mut self, root: Node) {
        let (program, mut pending) = (self.program, vec![root]);
        while let Some(node) = pending.pop() {
            let (mut outline, mut children) = (program.outline(node), program.children(node));
            let kind = match node {
                Node::Type(ty) => {
                    self.ty(ty);
                    continue;
                }
                Node::Expr(id) => Some(&program[id].kind),
                Node::Definition(_) | Node::Pattern(_) => None,
            };
            // An annotation changes no value, unless a quantifier ranges over it.
            if !matches!(kind, Some(ExprKind::Quantified(_) | ExprKind::Assume { .. })) {
                children.retain(|child| !matches!(child, Node::Type(_)));
            }
            if let Some(ExprKind::Sequence(steps)) = kind {
                let last = steps.last().copied();
                children.retain(|&it| matches!(it, Node::Expr(step) if Some(step) == last || !self.is_proof(step)));
                outline = Vec::from_iter((children.len() > 1).then_some(Token::Form("sequence")));
            }
            outline.retain(|token| !matches!(token, Token::Note(..)));
            if !outline.is_empty() {
                outline.into_iter().for_each(|token| self.token(token));
                self.note("children", children.len());
            }
            pending.extend(children.into_iter().rev());
        }
    }

    fn is_proof(&self, step: ExprId) -> bool {
        let is_call = |id: ExprId| matches!(self.program[id].kind, ExprKind::Apply { .. });
        match self.program[step].kind {
            ExprKind::Ghost(inner) => is_call(inner),
            ref other => matches!(other, ExprKind::Prove(_)),
        }
    }

    fn token(&mut self, token: Token) {
        let program = self.program;
        match token {
            Token::Var(var) => self.var(var),
            Token::Shape(shape) => self.shape(shape),
            Token::Constructor(id) if program[id].owner != program.builtins.exn => {
                self.tokens.extend([Token::Decl(program[id].owner), Token::Number(program[id].tag)])
            }
            other => self.tokens.push(other),
        }
    }
}
