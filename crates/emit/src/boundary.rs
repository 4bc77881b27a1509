//! The checks that a public function makes of an unverified caller.
//!
//! A structure ends with a checking function in place of each public one that has a precondition,
//! so the calls inside it, recursive ones too, stay unchecked.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Arrow, DeclId, DeclKind, ExprId, Label, Type, TypeId, VarId};
use refrain_syntax::ast::{Item, ItemKind, Name};
use refrain_typing::{Meaning, Namespace};
use rustc_hash::FxHashSet;

use crate::code::{Code, Doc, docs, hang, spelled, string};
use crate::expr::labelled;
use crate::pattern::variables;
use crate::predicate::{Site, label};
use crate::printer::Printer;
use crate::reach::Role;
use crate::runnable::Runnable;

/// What is kept while the tests of one function's arguments are written.
#[derive(Default)]
pub struct Guard {
    runnable: Runnable,
    /// The text of each condition that is tested.
    conditions: Vec<String>,
    /// The records that are being looked into.
    records: Vec<DeclId>,
}

struct Parameter<'a> {
    label: &'a Label,
    name: Code,
    check: Option<Code>,
}

impl<'a> Printer<'a> {
    /// The items that end a structure.
    pub fn boundary(&mut self, items: &'a [Item]) -> Vec<Doc> {
        let has_callers = !self.options.executable || self.options.check_contracts;
        let Some(last) = items.last().filter(|_| has_callers && !self.is_local) else {
            return Vec::new();
        };
        let end = Span { start: last.span.end, ..last.span };
        let mut checked = Vec::new();
        // The last comes first, so that a test calls unchecked functions.
        for (item, name) in items.iter().flat_map(values).rev() {
            if let Meaning::Value(var) = self.meaning(Namespace::Value, name)
                && self.public.contains(&name.span)
            {
                let print = |printer: &mut Self| printer.checking_function(var, name, end);
                checked.extend(self.if_live(item, Role::Private, print).flatten());
            }
        }
        checked
    }

    fn checking_function(&mut self, var: VarId, name: &Name, end: Span) -> Option<Doc> {
        let arrows = self.arrows(self.program[var].declared?);
        let site = &mut Site::at(end);
        site.guard = Some(Guard::default());
        let qualified = format!("{}.{}", self.files.module(self.file), self.program[var].name);
        let parameters = arrows.iter().map(|arrow| self.checked_parameter(arrow, &qualified, site));
        let parameters: Vec<_> = parameters.collect();
        let last_checked = parameters.iter().rposition(|it| it.check.is_some())?;
        let function = Code::word(&spelled(&name.text));
        let path = self.path_to(end, &|item| item.meaning == Meaning::Value(var));
        path.filter(|path| function.is(path))?;

        // A function may do some work before it takes more arguments, and must do that only once.
        let value = self.program.top_level_binding(var)?.value;
        let at_once = match self.program[value].kind {
            refrain_ir::ExprKind::Hidden(_) => parameters.len(),
            _ => self.program.spine(value).0.len().clamp(1, parameters.len()),
        };
        let (first, later) = parameters[..at_once.max(last_checked + 1)].split_at(at_once);
        let stages: Vec<_> = [first].into_iter().chain(later.chunks(1)).collect();
        let mut printed: Option<(Doc, Code)> = None;
        for stage in stages.into_iter().rev() {
            let arguments = || stage.iter().map(|it| labelled(&label(it.label), it.name.clone()));
            let call = function.clone().applied(arguments());
            let rest = match printed {
                None => call.clone(),
                Some((head, body)) => body
                    .after(docs!["fun ", head, " ->"])
                    .under_let(&spelled(&name.text), call.clone()),
            };
            let checks = stage.iter().filter_map(|it| it.check.clone()).collect();
            let mut body = Code::sequence(checks, rest);
            if !self.facts.ambiguous.is_empty() {
                // OCaml must know an argument's type before it can tell whose field a test names.
                body = body.under_let("_", call.after(docs!["fun () ->"]));
            }
            printed = Some((Doc::intersperse(arguments(), " "), body));
        }
        printed.map(|(head, body)| hang(docs!["let ", function, " ", head, " ="], body.doc))
    }

    fn arrows(&self, mut ty: TypeId) -> Vec<&'a Arrow> {
        let (program, mut arrows) = (self.program, Vec::new());
        loop {
            ty = match &program[ty] {
                Type::Arrow(arrow) => {
                    arrows.push(arrow);
                    arrow.result
                }
                Type::Named(decl, _) if let DeclKind::Alias(body) = program[*decl].kind => body,
                _ => return arrows,
            }
        }
    }

    fn checked_parameter(
        &mut self,
        arrow: &'a Arrow,
        function: &str,
        site: &mut Site,
    ) -> Parameter<'a> {
        let stem = arrow.binder.map(|var| self.program[var].name.as_str());
        let stem = stem.filter(|it| it.starts_with(|it: char| it.is_ascii_lowercase()));
        let name = Code::word(&self.fresh(stem.unwrap_or("x")));
        let test = match arrow.parameter_modes.ghost {
            true => None,
            false => {
                self.unless_refused(|printer| printer.test(arrow.parameter, name.clone(), site))
            }
        };
        let guard = site.guard.get_or_insert_default();
        let conditions = std::mem::take(&mut guard.conditions).join(" && ");
        match arrow.binder {
            Some(var) if arrow.parameter_modes.ghost => _ = guard.runnable.ghosts.insert(var),
            Some(var) => site.bind(var, name.clone()),
            None => {}
        }
        let check = test.map(|test| {
            let message = string(format!("{function}: requires {conditions}").as_bytes());
            let failure = self.stdlib("invalid_arg").call([message]);
            self.stdlib("not").call([test]).choose(failure, Code::unit())
        });
        Parameter { label: &arrow.label, name, check }
    }

    /// A test that cannot be written here is no error: it is left out.
    fn unless_refused(&mut self, print: impl FnOnce(&mut Self) -> Option<Code>) -> Option<Code> {
        let earlier = std::mem::take(&mut self.errors);
        let code = print(self);
        let refusals = std::mem::replace(&mut self.errors, earlier);
        code.filter(|_| refusals.is_empty())
    }

    /// The conjuncts of a precondition that are to be tested.
    pub fn affordable(&mut self, predicate: ExprId, site: &mut Site) -> Vec<Code> {
        let mut tests = Vec::new();
        for conjunct in self.program.conjuncts(predicate) {
            let runnable = &mut site.guard.get_or_insert_default().runnable;
            if runnable.can_run(self.analysis, conjunct)
                && (self.options.check_contracts || runnable.is_quick(self.program, conjunct))
                && let Some(test) = self.unless_refused(|it| Some(it.predicate(conjunct, site)))
            {
                let text = self.analysis.sources.text(self.program[conjunct].span);
                let text = Vec::from_iter(text.split_whitespace()).join(" ");
                site.guard.get_or_insert_default().conditions.push(text);
                tests.push(test);
            }
        }
        tests
    }

    /// A client can build a record that it can see, whatever the types of its fields say.
    pub fn field_tests(&mut self, decl: DeclId, value: &Code, site: &mut Site) -> Vec<Code> {
        let (program, records) = (self.program, &mut site.guard.get_or_insert_default().records);
        let DeclKind::Record(record) = program[decl].kind else { return Vec::new() };
        let mut names = program[record].fields.iter().filter_map(|field| field.binder);
        let is_shown = names.any(|var| self.public.contains(&program[var].span));
        if !is_shown || program.private.contains(&decl) || records.contains(&decl) {
            return Vec::new();
        }
        records.push(decl);
        let mut tests = Vec::new();
        for (index, field) in program[record].fields.iter().enumerate() {
            if field.modes.ghost {
                site.guard.get_or_insert_default().runnable.ghosts.extend(field.binder);
                continue;
            }
            let part = value.clone().field(&self.field_path(record, index, site));
            tests.extend(self.test(field.ty, part.clone(), site));
            field.binder.into_iter().for_each(|var| site.bind(var, part.clone()));
        }
        site.guard.get_or_insert_default().records.pop();
        tests
    }

    /// The declarations that a client can reach.
    pub fn public_values(&self) -> FxHashSet<Span> {
        let (index, mut public) = (&self.analysis.index, FxHashSet::default());
        for exports in self.files.project.iter().filter_map(|&file| index.exports(file)) {
            self.gather_public(exports, &mut public);
        }
        // A signature may stand in front of another.
        loop {
            let behind = index.links().filter(|link| public.contains(&link.declared));
            let new: Vec<_> =
                behind.map(|it| it.defined).filter(|it| !public.contains(it)).collect();
            if new.is_empty() {
                break;
            }
            public.extend(new);
        }
        public.retain(|name| !self.analysis.is_library(name.file));
        public
    }

    fn gather_public(&self, items: &[refrain_typing::Item], public: &mut FxHashSet<Span>) {
        for item in items {
            let is_new = item.declaration.is_some_and(|name| public.insert(name));
            if is_new && item.namespace == Namespace::Module {
                let contents = self.analysis.index.contents(item).unwrap_or_default();
                deep(|| self.gather_public(contents, public));
            }
        }
    }
}

/// The names that an item defines, each with the part of the item that stays or goes as one.
fn values(item: &Item) -> Vec<(Span, &Name)> {
    match &item.kind {
        ItemKind::Let(group) => (group.bindings.iter())
            .flat_map(|it| variables(&it.pattern).into_iter().map(|name| (it.span, name)))
            .collect(),
        ItemKind::External(declared, _) => vec![(item.span, &declared.name)],
        _ => Vec::new(),
    }
}
