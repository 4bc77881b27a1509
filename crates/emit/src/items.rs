//! The items of structures and signatures.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Label, Primitive, Scalar, Shape, Type, VarId};
use refrain_syntax::ast::{
    self, AttributeKind, Bindings, Item, ItemKind, ModuleExprKind, Name, TypeDeclaration,
    ValueDeclaration,
};
use refrain_typing::{Meaning, Namespace};

use crate::External;
use crate::binding::keyword;
use crate::code::{Code, Doc, docs, hang, lines, paragraphs, spelled};
use crate::pattern::{is_ghost, variables};
use crate::printer::Printer;
use crate::reach::Role;

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Structure,
    Signature,
    /// The top of an `.mli` file.
    Interface,
}

impl<'a> Printer<'a> {
    /// `whole` is the place of what an empty structure inherits.
    pub fn items(&mut self, items: &'a [Item], context: Context, whole: Span) -> Vec<Doc> {
        self.rename_hidden(items);
        let mut printed = Vec::new();
        for (index, item) in items.iter().enumerate() {
            if context != Context::Structure {
                self.note_declarations(item, &items[..index]);
            }
            printed.extend(self.floating_comments(item));
            printed.extend(self.inherited_at(item.span));
            printed.extend(deep(|| self.item(item, context)));
        }
        let end = items.last().map_or(whole, |last| Span { start: last.span.end, ..last.span });
        printed.extend(self.inherited_at(end));
        printed
    }

    pub fn item(&mut self, item: &'a Item, context: Context) -> Vec<Doc> {
        match &item.kind {
            ItemKind::Let(group) => self.let_item(group, context),
            ItemKind::Open(module) | ItemKind::Include(module)
                if let ModuleExprKind::Path(path) = &module.kind
                    && (self.in_library() || matches!(item.kind, ItemKind::Open(_))) =>
            {
                Vec::from_iter(self.opening(item, path))
            }
            ItemKind::Error | ItemKind::DefaultModalities(_) => Vec::new(),
            _ => {
                let role = self.role(item, context);
                Vec::from_iter(self.if_live(item.span, role, |printer| {
                    printer.lost_contract = false;
                    let code = printer.plain_item(item, context);
                    let has_claims = match &item.kind {
                        ItemKind::Val(it) | ItemKind::External(it, _) => {
                            printer.lost_contract || it.attributes.iter().any(is_claim)
                        }
                        ItemKind::Type { .. } | ItemKind::Exception(_) => printer.lost_contract,
                        _ => false,
                    };
                    printer.commented(item.span, has_claims.then_some(item.span).as_slice(), code)
                }))
            }
        }
    }

    pub fn floating_comments(&mut self, item: &Item) -> Vec<Doc> {
        if self.is_surveying || self.in_library() {
            Vec::new()
        } else {
            self.comments.floating(item.span)
        }
    }

    pub fn commented(&mut self, item: Span, contract: &[Span], code: Doc) -> Doc {
        if self.is_surveying || self.in_library() {
            code
        } else {
            self.comments.around(item, contract, code)
        }
    }

    /// An `open` stays only if its module does.
    fn opening(&mut self, item: &Item, path: &ast::Path) -> Option<Doc> {
        let declaration = self.facts.declaration(Namespace::Module, &path.name)?;
        let is_ocamls = declaration.end == 0 && self.is_native(declaration.file);
        let is_there = is_ocamls || self.reach.is_live(self.reach.owner(declaration));
        if !self.is_local && (self.is_surveying || !is_there) {
            return None;
        }
        let keyword = if matches!(item.kind, ItemKind::Open(_)) { "open " } else { "include " };
        Some(docs![keyword, self.path(Namespace::Module, path)])
    }

    fn role(&mut self, item: &Item, context: Context) -> Role {
        match &item.kind {
            ItemKind::Val(it) | ItemKind::External(it, _) => match is_ghost(&it.modalities) {
                true => Role::Lemma,
                false => self.value_role(&it.name),
            },
            ItemKind::Expr(expr) if self.is_idle(expr) => Role::Private,
            ItemKind::Include(_) if self.in_library() && self.reach.is_inside_module() => {
                Role::Fixed
            }
            _ if self.in_library() && context == Context::Structure => Role::Private,
            ItemKind::Type { .. } if !self.in_library() => Role::Declaration,
            ItemKind::Module(_, module) if matches!(module.kind, ModuleExprKind::Path(_)) => {
                Role::Declaration
            }
            _ => Role::Fixed,
        }
    }

    fn value_role(&self, name: &Name) -> Role {
        let is_hidden = !self.files.is_interface(self.file) && self.files.has_interface(self.file);
        match self.meaning(Namespace::Value, name) {
            Meaning::Value(var) if self.is_lemma(var) => Role::Lemma,
            _ if self.in_library() || is_hidden => Role::Private,
            _ => Role::Public,
        }
    }

    /// Whether it is total, and gives nothing but a fact or a ghost.
    fn is_lemma(&self, var: VarId) -> bool {
        let program = self.program;
        let value = program.top_level_binding(var).map(|binding| program.spine(binding.value).1);
        let mut gives_ghost =
            value.is_some_and(|it| self.analysis.modes().erasure.unread.contains(&it));
        let mut result = program[var].declared.map(|ty| &program[ty]);
        while let Some(Type::Arrow(arrow)) = result {
            gives_ghost |= arrow.result_modes.ghost;
            result = Some(&program[arrow.result]);
        }
        let gives_fact = matches!(result, Some(Type::Refined(it))
            if matches!(program[program[it.binder].shape], Shape::Scalar(Scalar::Unit)));
        (gives_ghost || gives_fact) && self.analysis.modes().conditions(var).is_some()
    }

    fn let_item(&mut self, group: &'a Bindings, context: Context) -> Vec<Doc> {
        let (mut printed, mut lemmas) = (Vec::new(), Vec::new());
        for binding in &group.bindings {
            let names = variables(&binding.pattern);
            let role = match names.first() {
                _ if !self.in_library() && self.has_effect(binding) => Role::Fixed,
                Some(name) if context != Context::Signature => self.value_role(name),
                _ => Role::Private,
            };
            let keyword = keyword(group, printed.len());
            printed.extend(self.if_live(binding.span, role, |printer| match context {
                Context::Structure => printer.definition_item(keyword, binding),
                Context::Signature | Context::Interface => printer.declaration_item(binding),
            }));
            if let Some((span, lemma)) =
                self.lemma_of_definition(binding).filter(|_| context == Context::Structure)
            {
                lemmas.extend(self.if_live(span, Role::Lemma, |_| lemma));
            }
        }
        printed.into_iter().chain(lemmas).collect()
    }

    pub fn header_and_contract(&mut self, binding: &'a ast::Binding) -> (Doc, Vec<Span>) {
        self.lost_contract = false;
        let header = self.header(binding);
        let claims = binding.attributes.iter().filter(|it| is_claim(it)).map(|it| it.span);
        let mut contract: Vec<Span> = claims.collect();
        if self.lost_contract || !contract.is_empty() {
            contract.insert(0, Span { end: binding.function.body.span.start, ..binding.span });
        }
        (header, contract)
    }

    fn definition_item(&mut self, keyword: &str, binding: &'a ast::Binding) -> Doc {
        let (header, contract) = self.header_and_contract(binding);
        let code = self.definition(keyword, header, binding);
        self.commented(binding.span, &contract, code)
    }

    /// The `val`s for a `let` of a signature, whose definition is its contract.
    fn declaration_item(&mut self, binding: &'a ast::Binding) -> Doc {
        if self.is_surveying {
            self.definition_item("let", binding);
        }
        let program = self.program;
        let elaborated = self.facts.bindings.get(&binding.pattern.span).copied();
        let vars = elaborated.map(|it| program.bound_vars(it.pattern)).unwrap_or_default();
        let declare = |var: VarId| {
            let name = spelled(refrain_ir::split_path(&program[var].name).1);
            hang(docs!["val ", name, " :"], self.type_of(var, binding.span).doc)
        };
        let code = paragraphs(vars.into_iter().map(declare));
        self.commented(binding.span, &[binding.span], code)
    }

    fn plain_item(&mut self, item: &'a Item, context: Context) -> Doc {
        match &item.kind {
            ItemKind::Expr(expr) => {
                hang(docs!["let () ="], self.locally(|it| it.statement(expr)).doc)
            }
            ItemKind::External(declared, symbol) if context == Context::Structure => {
                self.external(declared, symbol)
            }
            ItemKind::Val(declared) | ItemKind::External(declared, _) => {
                let ty = self.scheme(&declared.annotation);
                hang(docs!["val ", spelled(&declared.name.text), " :"], ty.doc)
            }
            ItemKind::Type { recursive, declarations } => {
                self.types(if *recursive { "type " } else { "type nonrec " }, declarations, "=")
            }
            ItemKind::TypeSubstitution(declarations) => self.types("type ", declarations, ":="),
            ItemKind::Exception(exception) => docs!["exception ", self.constructor(exception)],
            ItemKind::ExceptionAlias(name, other) => {
                docs![
                    "exception ",
                    self.declared(name),
                    " = ",
                    self.path(Namespace::Constructor, other)
                ]
            }
            ItemKind::Module(name, module) => self.module_definition(name.as_ref(), module),
            ItemKind::ModuleDeclaration(name, ty) => self.module_declaration(name, ty),
            ItemKind::ModuleSubstitution(name, other) => {
                docs!["module ", name.text.as_str(), " := ", self.path(Namespace::Module, other)]
            }
            ItemKind::ModuleType(name, ty) => {
                let ty = ty.as_ref().map(|ty| docs![" = ", self.module_type(ty)]);
                docs!["module type ", self.declared(name), ty]
            }
            ItemKind::Open(module) => docs!["open ", self.module(module)],
            ItemKind::Include(module) => docs!["include ", self.module(module)],
            ItemKind::IncludeSignature(ty, _) => docs!["include ", self.module_type(ty)],
            ItemKind::Let(_) | ItemKind::Error | ItemKind::DefaultModalities(_) => Doc::nil(),
        }
    }

    fn types(&mut self, keyword: &str, declarations: &'a [TypeDeclaration], sign: &str) -> Doc {
        let each =
            declarations.iter().map(|it| self.type_declaration(it, &self.declared(&it.name), sign));
        docs![keyword, Doc::intersperse(each, docs![Doc::hardline(), Doc::hardline(), "and "])]
    }

    fn external(&mut self, declared: &'a ValueDeclaration, symbol: &Name) -> Doc {
        let name = &declared.name;
        let head = docs![spelled(&name.text), " : ", self.scheme(&declared.annotation), " ="];
        let value = match Primitive::named(&symbol.text) {
            Some(op) => self.labelled_primitive(op, name).doc,
            None => match self.support.external(name.span, &name.text, &symbol.text) {
                External::Value(value) => lines(&value),
                External::Stub(names) => return hang(docs!["external ", head], docs![names]),
            },
        };
        hang(docs!["let ", head], value)
    }

    /// A function that calls the primitive, with the labels of its declaration.
    fn labelled_primitive(&mut self, op: Primitive, name: &Name) -> Code {
        let shape = self.facts.name(Namespace::Value, name).and_then(|it| it.shape);
        let program = self.program;
        let takes_iarray = shape.is_some_and(|it| {
            matches!(program[it], Shape::Arrow(_, first, _)
                if matches!(program[first], Shape::Named(decl, _) if decl == program.builtins.iarray))
        });
        let op = if takes_iarray { op.on_iarray() } else { op };
        let labels = shape.into_iter().flat_map(|it| crate::predicate::labels(self.program, it));
        let labels = labels.chain(std::iter::repeat(&Label::None)).take(op.arity());
        let names: Vec<_> = (0..op.arity()).map(|_| Code::word(&self.fresh("x"))).collect();
        let parameters = labels.zip(names.clone());
        let parameters =
            parameters.map(|(it, name)| crate::expr::labelled(&crate::predicate::label(it), name));
        let head = docs!["fun ", Doc::intersperse(parameters, " "), " ->"];
        self.primitive(op, name.span).call(names).after(head)
    }
}

/// Whether an attribute promises something to callers.
fn is_claim(attribute: &ast::Attribute) -> bool {
    matches!(
        attribute.kind,
        AttributeKind::Raises(_) | AttributeKind::Terminates | AttributeKind::Cost(_)
    )
}
