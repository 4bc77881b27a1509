//! All that a client can name in a module, through its submodules, signatures and functors.

use refrain_diagnostics::deep;
use refrain_ir::{ConstructorId, DeclId, DefId, Program, Type, TypeId, VarId};

use crate::names::{Entry, Namespace};
use crate::typer::Typer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Value(VarId),
    Type(DeclId),
    /// Only an exception is exported apart from its type.
    Constructor(ConstructorId),
    Functor,
    /// It has an error, and nothing is known of it.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub namespace: Namespace,
    /// Such as `Stack.push`, `Sets.Make(_).add`, `Sets.Make(parameter).compare`.
    pub path: String,
    pub subject: Subject,
    /// The path of the functor that asks its argument for this, if it is not a promise.
    pub asked_by: Option<String>,
}

impl Subject {
    pub fn definition(self, program: &Program) -> Option<DefId> {
        match self {
            Subject::Value(var) => program[var].definition,
            Subject::Type(decl) => program[decl].definition,
            Subject::Constructor(constructor) => program[constructor].definition,
            Subject::Functor | Subject::Broken => None,
        }
    }
}

impl Typer<'_> {
    pub fn exports(&self, name: &str, module: &Entry) -> Vec<Export> {
        let mut found = Vec::new();
        self.list_exports(Namespace::Module, name, module, None, &mut found);
        found
    }

    fn list_exports(
        &self,
        namespace: Namespace,
        path: &str,
        entry: &Entry,
        asked_by: Option<&str>,
        found: &mut Vec<Export>,
    ) {
        let mut inside = |path: String, namespace, entry: &Entry, asked_by| {
            deep(|| self.list_exports(namespace, &path, entry, asked_by, found))
        };
        let subject = match *entry {
            Entry::Var(var) | Entry::Primitive(_, var) => Subject::Value(var),
            Entry::Decl(decl) => Subject::Type(decl),
            Entry::Constructor(id) if self.program[id].owner == self.program.builtins.exn => {
                Subject::Constructor(id)
            }
            Entry::Broken => Subject::Broken,
            Entry::Module(ref table) => {
                for (namespace, name, entry) in table.visible() {
                    let path = match namespace {
                        Namespace::ModuleType => format!("{path}.(module type {name})"),
                        _ => format!("{path}.{name}"),
                    };
                    inside(path, namespace, entry, asked_by);
                }
                return;
            }
            Entry::Signature(ref signature) => {
                return inside(path.to_owned(), Namespace::Module, &signature.module, asked_by);
            }
            Entry::Functor(ref functor) => {
                if let Some(parameter) = &functor.parameter {
                    // What the parameter of a parameter asks for is a promise again.
                    let asker = asked_by.is_none().then_some(path);
                    inside(format!("{path}(parameter)"), namespace, &parameter.module, asker);
                }
                let argument = if functor.parameter.is_some() { "_" } else { "" };
                inside(format!("{path}({argument})"), namespace, &functor.body.module, asked_by);
                Subject::Functor
            }
            _ => return,
        };
        let (path, asked_by) = (path.to_owned(), asked_by.map(str::to_owned));
        found.push(Export { namespace, path, subject, asked_by });
    }

    /// The type of a value whose result has no annotation, less the refinement that its code lent
    /// it. In a function or a mutable value a refinement also binds clients, so there it stays.
    pub fn without_proposal(&mut self, var: VarId) -> Option<TypeId> {
        let program = &self.program;
        let binding = program.top_level_binding(var)?;
        let (arrows, body) = match program.lambda(binding.value) {
            Some(lambda) => {
                let original = &program[program.first_original(program[var].definition?)];
                self.proposed.get(&original.bindings().first()?.value)?;
                (program.signature(lambda).0.into_iter().cloned().collect(), lambda.body)
            }
            None => (Vec::new(), binding.value),
        };
        let shape = program[body].shape;
        let contents = program.contents(shape);
        if binding.annotation.is_some() || contents.function || contents.mutable {
            return None;
        }
        let result = self.plain(shape).ty;
        let prefix = |result, arrow| self.ty(Type::Arrow(refrain_ir::Arrow { result, ..arrow }));
        Some(arrows.into_iter().rfold(result, prefix))
    }
}
