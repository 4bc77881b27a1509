//! Written types and their declarations, without refinements, modes and kinds.

use refrain_diagnostics::deep;
use refrain_syntax::ast::{
    ArgumentLabel, ConstructorArguments, ConstructorDeclaration, FieldDeclaration, Name,
    Representation, Type, TypeBinder, TypeDeclaration, TypeKind, TypeParameter,
};
use refrain_typing::{Meaning, Namespace};

use crate::code::{Code, Doc, Level, docs, hang};
use crate::pattern::is_ghost;
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn ty(&mut self, ty: &'a Type) -> Code {
        deep(|| match &ty.kind {
            TypeKind::Error | TypeKind::Wildcard => Code::word("_"),
            TypeKind::Variable(name) => Code::word(&variable(name)),
            TypeKind::Named(path, arguments) => {
                let arguments = arguments.iter().map(|it| self.ty(it)).collect();
                let is_bigint =
                    self.in_library() && path.unqualified().is_some_and(|it| it.text == "bigint");
                match self.meaning(Namespace::Type, &path.name) {
                    Meaning::Other if is_bigint => self.zarith("t", ty.span),
                    Meaning::Type(decl) if decl == self.program.builtins.iarray => {
                        named(&self.iarray("t"), arguments)
                    }
                    _ => named(&self.path(Namespace::Type, path), arguments),
                }
            }
            TypeKind::Tuple(parts) => product(parts.iter().map(|it| self.ty(it)).collect()),
            TypeKind::Arrow(it) => {
                let label = match &it.label {
                    ArgumentLabel::None => String::new(),
                    ArgumentLabel::Labelled(name) => format!("{}:", name.text),
                    ArgumentLabel::Optional(name) => format!("?{}:", name.text),
                };
                let parameter = self.ty_at(&it.domain, &it.domain_modes);
                arrow(&label, parameter, self.ty_at(&it.codomain, &it.codomain_modes))
            }
            TypeKind::Refined { payload, .. } => {
                self.lost_contract = true;
                self.ty(payload)
            }
            TypeKind::Forall(binders, body) => self.quantified_type("", binders, variable, body),
            TypeKind::LocallyAbstract(binders, body) => {
                self.quantified_type("type ", binders, |name| name.text.to_string(), body)
            }
            TypeKind::Kinded(inner, _) => self.ty(inner),
            TypeKind::Alias(inner, name) => {
                Code::new(Level::Open, docs![self.ty(inner), " as ", variable(name)])
            }
        })
    }

    pub fn ty_at(&mut self, ty: &'a Type, modes: &[Name]) -> Code {
        self.lost_contract |= is_ghost(modes);
        if is_ghost(modes) { Code::word("unit") } else { self.ty(ty) }
    }

    /// The type of a `val`, whose variables are all generic anyway.
    pub fn scheme(&mut self, ty: &'a Type) -> Code {
        match &ty.kind {
            TypeKind::Forall(_, body) => self.ty(body),
            _ => self.ty(ty),
        }
    }

    fn quantified_type(
        &mut self,
        keyword: &str,
        binders: &[TypeBinder],
        spell: fn(&Name) -> String,
        body: &'a Type,
    ) -> Code {
        let binders: Vec<_> = binders.iter().map(|it| spell(&it.name)).collect();
        Code::new(Level::Open, docs![keyword, binders.join(" "), ". ", self.ty(body)])
    }

    /// What follows `type`. `name` may be a path, and `sign` is `=` or `:=`.
    pub fn type_declaration(
        &mut self,
        declared: &'a TypeDeclaration,
        name: &str,
        sign: &str,
    ) -> Doc {
        let sources = &self.analysis.sources;
        let parameters = declared.parameters.iter().map(|it| parameter(it, sources.text(it.span)));
        let head = named(name, parameters.collect());
        // A module may build the values of its own private type.
        let private = (declared.private && !self.is_inheriting).then_some(" private");
        let manifest = declared.manifest.as_ref().map(|ty| self.ty(ty).doc);
        let representation = match &declared.representation {
            Representation::Abstract => {
                return match manifest {
                    Some(manifest) => hang(docs![head, " ", sign, private], manifest),
                    None => head.doc,
                };
            }
            Representation::Variant(constructors) if constructors.is_empty() => docs![" |"],
            Representation::Variant(constructors) => {
                let case = |it: &'a ConstructorDeclaration| {
                    let comment = self.comments.of_member(it.span);
                    docs![Doc::hardline(), "| ", self.constructor(it).nest(2), comment]
                };
                Doc::concat(constructors.iter().map(case)).nest(2)
            }
            Representation::Record(fields) => docs![" ", self.fields(fields)],
        };
        docs![head, manifest.map(|it| docs![" = ", it]), " =", private, representation]
    }

    pub fn constructor(&mut self, declared: &'a ConstructorDeclaration) -> Doc {
        let arguments = match &declared.arguments {
            ConstructorArguments::Tuple(parts) if parts.is_empty() => None,
            ConstructorArguments::Tuple(parts) => {
                Some(product(parts.iter().map(|(ty, _)| self.ty(ty)).collect()).doc)
            }
            ConstructorArguments::Record(fields) => Some(self.fields(fields)),
        };
        let name = self.declared(&declared.name);
        match &declared.result {
            None => docs![name, arguments.map(|it| docs![" of ", it])],
            Some(result) => {
                docs![name, " : ", arguments.map(|it| docs![it, " -> "]), self.ty(result)]
            }
        }
    }

    /// A record with only ghost fields keeps the first, as a `unit`.
    fn fields(&mut self, declared: &'a [FieldDeclaration]) -> Doc {
        let mut kept: Vec<_> = declared.iter().filter(|it| !is_ghost(&it.modalities)).collect();
        self.lost_contract |= kept.len() < declared.len();
        if kept.is_empty() {
            kept.extend(declared.first());
        }
        let field = |field: &'a FieldDeclaration| {
            let name = docs![field.mutable.then_some("mutable "), field.name.text.as_str(), " :"];
            let ty = self.ty_at(&field.annotation, &field.modalities);
            docs![Doc::line(), hang(name, ty.doc), ";", self.comments.of_member(field.span)]
        };
        docs!["{", Doc::concat(kept.into_iter().map(field)).nest(2), Doc::line(), "}"].group()
    }
}

fn variable(name: &Name) -> String {
    format!("'{}", name.text)
}

/// The marks are copied, since OCaml needs that of injectivity, which the tree does not keep.
fn parameter(parameter: &TypeParameter, written: &str) -> Code {
    let marks: String = written.chars().take_while(|&it| "+-!".contains(it)).collect();
    Code::new(Level::Atom, docs![marks, parameter.name.as_ref().map_or("_".into(), variable)])
}

pub fn named(name: &str, mut arguments: Vec<Code>) -> Code {
    let arguments = match arguments.len() {
        0 => return Code::word(name),
        1 => arguments.remove(0).at(Level::Application),
        _ => Code::tuple(arguments).doc,
    };
    Code::new(Level::Application, docs![arguments, " ", name])
}

pub fn product(parts: Vec<Code>) -> Code {
    let parts = parts.into_iter().map(|part| part.at(Level::Application));
    Code::new(Level::Product, Doc::intersperse(parts, docs![Doc::line(), "* "]).group())
}

pub fn arrow(label: &str, parameter: Code, result: Code) -> Code {
    let doc =
        docs![label, parameter.at(Level::Product), " ->", Doc::softline(), result.at(Level::Or)];
    Code::new(Level::Or, doc)
}
