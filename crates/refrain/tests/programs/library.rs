//! Earns the trust that every run puts in the standard library.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use libtest_mimic::Failed;
use refrain_diagnostics::FileId;
use refrain_driver::{Checked, Options, Outcome, Project, library_modules, to_text, with_workers};
use refrain_ir::{Primitive, Program, Shape, ShapeId, TypeVarId};
use refrain_syntax::ast::{Item, ItemKind, ModuleExpr, ModuleExprKind};

/// Verifies a module, through a client that also shows the type of each of its externals.
pub fn is_sound(file: &Path) -> Result<(), Failed> {
    let stem = file.file_stem().unwrap_or_default();
    let module = library_modules().find(|name| stem.eq_ignore_ascii_case(name));
    let module = module.ok_or("the module is not embedded")?;
    let source = fs::read_to_string(file)?;
    let (items, _) = refrain_syntax::parse_implementation(FileId(0), &source);
    let externals = externals_in(module, &items)?;

    let mut client = String::new();
    for (_, primitive) in &externals {
        client += &format!("let signature (_ : {}) = ()\n", primitive.signature());
    }
    for (path, _) in &externals {
        client += &format!("let declared = {path}\n");
    }
    client += &format!("open {module}\n");
    // A user's external is checked against its primitive, so the client repeats the hidden ones.
    for item in hidden_externals(&items, false) {
        client += &format!("{}\n", &source[item.span.start as usize..item.span.end as usize]);
    }
    let projects = [Project::in_memory(&[("client.ml", &client)])];
    let check =
        || Checked::new(&projects[0], Options { verify_library: true, ..Options::default() });
    let Checked { program, report } = with_workers(None, &projects, check)?;
    if report.outcome() != Outcome::Accepted {
        return Err(to_text(&[report], false).into());
    }

    let own = program.definitions().filter(|(_, definition)| !definition.library);
    let bindings = own.flat_map(|(_, definition)| definition.bindings());
    let shapes: Vec<ShapeId> = bindings.map(|binding| program[binding.pattern].shape).collect();
    assert!(shapes.len() >= 2 * externals.len());
    for (index, (path, primitive)) in externals.iter().enumerate() {
        let Shape::Arrow(_, general, _) = program[shapes[index]] else { panic!("not a function") };
        let declared = shapes[externals.len() + index];
        if !is_instance(&program, general, declared, Some(&mut BTreeMap::new())) {
            return Err(format!("`{path}` is no instance of `{}`", primitive.signature()).into());
        }
    }
    Ok(())
}

/// The path and the primitive of each external.
fn externals_in(module: &str, items: &[Item]) -> Result<Vec<(String, Primitive)>, Failed> {
    let mut found = Vec::new();
    for item in items {
        match &item.kind {
            ItemKind::External(declaration, name) => {
                let primitive = Primitive::named(&name.text);
                let primitive = primitive.ok_or(format!("`{}` is no primitive", name.text))?;
                found.push((format!("{module}.( {} )", declaration.name.text), primitive));
            }
            ItemKind::Module(
                Some(name),
                ModuleExpr { kind: ModuleExprKind::Structure(items), .. },
            ) => {
                found.extend(externals_in(&format!("{module}.{}", name.text), items)?);
            }
            _ => {}
        }
    }
    Ok(found)
}

/// The externals that have no path: those behind an `open`, a signature or a functor.
fn hidden_externals(items: &[Item], is_hidden: bool) -> Vec<&Item> {
    fn inside(module: &ModuleExpr, is_hidden: bool) -> Vec<&Item> {
        match &module.kind {
            ModuleExprKind::Structure(items) => hidden_externals(items, is_hidden),
            ModuleExprKind::Ascribe(body, _) | ModuleExprKind::Functor(_, body) => {
                inside(body, true)
            }
            ModuleExprKind::Apply(_, Some(argument)) => inside(argument, true),
            _ => Vec::new(),
        }
    }
    let found = items.iter().flat_map(|item| match &item.kind {
        ItemKind::External(_, name) if is_hidden => {
            let is_trusted = Primitive::named(&name.text).is_some_and(Primitive::is_trusted);
            Vec::from_iter((!is_trusted).then_some(item))
        }
        ItemKind::Module(name, module) => inside(module, is_hidden || name.is_none()),
        ItemKind::Open(module) | ItemKind::Include(module) => inside(module, true),
        _ => Vec::new(),
    });
    found.collect()
}

/// Labels are ignored. With no substitution to extend, the shapes must be equal.
fn is_instance(
    program: &Program,
    general: ShapeId,
    special: ShapeId,
    mut chosen: Option<&mut BTreeMap<TypeVarId, ShapeId>>,
) -> bool {
    if let (Shape::Var(var), Some(chosen)) = (&program[general], &mut chosen) {
        return is_instance(program, *chosen.entry(*var).or_insert(special), special, None);
    }
    let mut all = |general: &[ShapeId], special: &[ShapeId]| {
        let part = |(&a, &b)| is_instance(program, a, b, chosen.as_deref_mut());
        general.len() == special.len() && general.iter().zip(special).all(part)
    };
    match (&program[general], &program[special]) {
        (Shape::Var(a), Shape::Var(b)) => a == b,
        (Shape::Scalar(a), Shape::Scalar(b)) => a == b,
        (Shape::Named(a, parts), Shape::Named(b, others)) => a == b && all(parts, others),
        (Shape::Tuple(parts), Shape::Tuple(others)) => all(parts, others),
        (Shape::Arrow(_, a, b), Shape::Arrow(_, c, d)) => all(&[*a, *b], &[*c, *d]),
        _ => false,
    }
}
