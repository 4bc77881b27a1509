//! Natural arguments for functors that the program never applies, so that their bodies can run.
//!
//! An instance is source text: each abstract type is `int`, and each value is what its name
//! suggests. It is kept only if it is checked to meet the signature, laws and all.

use std::path::PathBuf;

use itertools::Itertools;
use refrain_diagnostics::{Cancel, Span, deep};
use refrain_ir::{DeclKind, DefId, DefinitionKind, Program, Scalar, Shape, VarId};
use refrain_syntax::ast::{FunctorParameter, Item, ItemKind, ModuleExpr, ModuleExprKind};
use refrain_verify::Status;

use crate::Analysis;

/// The usual names of values over `int`, and their code.
const NATURAL: [(&[&str], &str); 10] = [
    (&["compare", "cmp"], "fun (a : int) b -> Stdlib.compare a b"),
    (&["equal", "eq"], "fun (a : int) b -> Stdlib.( = ) a b"),
    (&["le", "leq"], "fun (a : int) b -> Stdlib.( <= ) a b"),
    (&["lt", "less"], "fun (a : int) b -> Stdlib.( < ) a b"),
    (&["hash"], "fun (a : int) -> Stdlib.( land ) a 255"),
    (&["to_string", "show"], "fun a -> Stdlib.string_of_int a"),
    (&["add", "plus", "op", "append", "combine"], "fun a b -> Stdlib.( + ) a b"),
    (&["mul", "times"], "fun a b -> Stdlib.( * ) a b"),
    (&["zero", "empty", "unit", "identity", "neutral", "default"], "0"),
    (&["one"], "1"),
];

/// An application, and the functor that it is written after.
struct Instance {
    functor: Span,
    text: String,
}

impl Analysis {
    /// The project with each such functor applied just after its definition, if there is any.
    pub fn with_instances(&self) -> Option<Analysis> {
        let mut instances = Vec::new();
        for &(file, _) in &self.files {
            self.find_instances(self.items(file), &mut instances);
        }
        instances.retain(|instance| self.accepts(instance));
        (!instances.is_empty()).then(|| self.with_applications(&instances))
    }

    fn find_instances(&self, items: &[Item], found: &mut Vec<Instance>) {
        for item in items.iter().filter(|item| !item.broken) {
            let ItemKind::Module(Some(name), module) = &item.kind else { continue };
            match &unsealed(module).kind {
                ModuleExprKind::Structure(inner) => deep(|| self.find_instances(inner, found)),
                ModuleExprKind::Functor(..) => {
                    let arguments = natural_arguments(&self.program, unsealed(module));
                    found.extend(arguments.map(|arguments| Instance {
                        functor: item.span,
                        text: format!(" module {0}_of_int = {0} {arguments} ", name.text),
                    }));
                }
                _ => {}
            }
        }
    }

    /// Whether it adds no type error, and all that it defines is proved.
    fn accepts(&self, instance: &Instance) -> bool {
        let trial = self.with_applications(std::slice::from_ref(instance));
        let file = self.path(instance.functor.file).and_then(|path| trial.file(path));
        let added = instance.functor.end..instance.functor.end + instance.text.len() as u32;
        let is_added = |span: Span| Some(span.file) == file && added.contains(&span.start);
        let mut own = trial.written().filter(|(_, it)| is_added(it.span)).map(|(id, _)| id);
        trial.diagnostics.len() == self.diagnostics.len()
            && trial.with_verifier(&Cancel::default(), false, |verifier| {
                own.all(|id| verifier.verdict(id).status == Status::Proved)
            }) == Some(true)
    }

    /// They are in the order of the text.
    fn with_applications(&self, instances: &[Instance]) -> Analysis {
        let edit = |(file, path): &(_, PathBuf)| {
            let mut text = self.sources[*file].text.to_string();
            for instance in instances.iter().rev().filter(|it| it.functor.file == *file) {
                text.insert_str(instance.functor.end as usize, &instance.text);
            }
            (path.clone(), text)
        };
        self.edited(&self.files.iter().map(edit).collect::<Vec<_>>())
    }
}

fn unsealed(mut module: &ModuleExpr) -> &ModuleExpr {
    while let ModuleExprKind::Ascribe(inner, _) = &module.kind {
        module = inner;
    }
    module
}

/// `None` if the program applies the functor, or some parameter has no natural instance.
fn natural_arguments(program: &Program, mut functor: &ModuleExpr) -> Option<String> {
    let span = functor.span;
    let is_inside = |id: DefId| span.contains(program[id].span);
    if program.run_order.iter().any(|&id| is_inside(id)) {
        return None;
    }
    let body = program.definitions().map(|(id, _)| id).filter(|&id| is_inside(id));
    let used: Vec<DefId> = body.flat_map(|id| program.dependencies(id)).sorted().collect();
    let mut arguments = Vec::new();
    while let ModuleExprKind::Functor(parameter, rest) = &functor.kind {
        arguments.push(match &**parameter {
            FunctorParameter::Unit => "()".to_owned(),
            FunctorParameter::Module(name, _) => {
                natural_structure(program, &format!("{}.", name.as_ref()?.text), &used)?
            }
        });
        functor = rest;
    }
    Some(arguments.join(" "))
}

/// A parameter's definitions are side by side, and its name qualifies them all.
fn natural_structure(program: &Program, prefix: &str, used: &[DefId]) -> Option<String> {
    let names = |id: DefId| match &program[id].kind {
        DefinitionKind::Types(decls) => decls.iter().map(|&decl| &program[decl].name).collect(),
        _ => program.defined_vars(id).map(|var| &program[var].name).collect::<Vec<_>>(),
    };
    let is_member = |id: &DefId| names(*id).iter().all(|name| name.starts_with(prefix));
    let known = *used.iter().rfind(|id| is_member(id) && !names(**id).is_empty())?;
    let runs = program.definitions().map(|(id, _)| id).chunk_by(is_member);
    let mut runs = runs.into_iter().map(|(_, run)| run.collect::<Vec<_>>());
    let mut items = Vec::new();
    for id in runs.find(|run| run.contains(&known))? {
        if let DefinitionKind::Types(decls) = &program[id].kind {
            let decls = decls.iter().map(|&decl| &program[decl]);
            let open = decls.filter(|decl| matches!(decl.kind, DeclKind::Sealed(_)));
            items.extend(open.map(|decl| format!("type {} = int", &decl.name[prefix.len()..])));
        }
        for var in program.defined_vars(id).filter(|&var| program.is_hidden(var)) {
            let name = &program[var].name[prefix.len()..];
            items.push(format!("let {name} = {}", natural_value(program, var, name)?));
        }
    }
    Some(format!("(struct {} end)", items.iter().unique().join(" ")))
}

/// A law needs no code: the check of the instance proves it.
fn natural_value(program: &Program, var: VarId, name: &str) -> Option<String> {
    let (mut parameters, mut result) = (String::new(), program[var].shape);
    while let Shape::Arrow(_, _, rest) = program[result] {
        (parameters, result) = (parameters + "fun _ -> ", rest);
    }
    if matches!(program[result], Shape::Scalar(Scalar::Unit)) {
        return Some(parameters + "()");
    }
    NATURAL.iter().find(|(names, _)| names.contains(&name)).map(|(_, code)| (*code).to_owned())
}
