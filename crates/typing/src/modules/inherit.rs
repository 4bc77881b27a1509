//! A structure that is written for a signature. It is matched item by item, so that it inherits
//! what the signature gives in full, and each `val` is the contract of its last definition.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;

use refrain_diagnostics::Span;
use refrain_ir::{
    Arrow, Decl, DeclId, DeclKind, DefId, DefinitionKind, Modes, Node, Type, TypeId, TypeVarId,
};
use refrain_syntax::ast::{self, ItemKind, ModuleExprKind, ParameterKind, TypeKind};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Wanted;
use super::matching::Row;
use super::progress::Matching;
use crate::names::{Entry, Mark, Namespace, Table};
use crate::typer::Typer;
use crate::values::{LooseClaim, lemma_name, names_in};

/// What a signature asks of the definition that is about to be checked.
#[derive(Clone)]
pub struct Due {
    pub modes: Modes,
    pub terminates: bool,
    pub raises: Option<LooseClaim>,
    pub cost: Option<crate::values::LooseCost>,
    /// Its type and the generics of that, unless the definition is to keep a type of its own.
    pub contract: Option<(TypeId, Vec<TypeVarId>)>,
    /// The same for its shape alone. Whether `=` is total depends on that.
    pub outline: Option<(TypeId, Vec<TypeVarId>)>,
}

/// The position of the last item that binds each name.
struct Plan {
    last: FxHashMap<(Namespace, SmolStr), usize>,
    /// An `include` whose names are not known beforehand may bind any.
    last_unknown: Option<usize>,
}

impl Plan {
    fn last(&self, namespace: Namespace, name: &SmolStr) -> Option<usize> {
        self.last.get(&(namespace, name.clone())).copied().max(self.last_unknown)
    }
}

/// The rows of a signature that are not matched yet, by their positions.
struct Agenda<'t> {
    siblings: &'t Table,
    rows: Vec<Row<'t>>,
    /// The constructors or fields of each type.
    members: FxHashMap<DeclId, Vec<Row<'t>>>,
    /// Those to try next.
    turn: BTreeSet<usize>,
    /// Those that wait for each definition of the signature.
    waiting: FxHashMap<DefId, Vec<usize>>,
    /// How many of the matching's settled definitions have been looked up in `waiting`.
    woken: usize,
}

impl Agenda<'_> {
    fn next(&mut self, matching: &Matching) -> Option<usize> {
        for settled in &matching.settled[mem::replace(&mut self.woken, matching.settled.len())..] {
            self.turn.extend(self.waiting.remove(settled).unwrap_or_default());
        }
        self.turn.pop_first()
    }
}

impl Typer<'_> {
    pub(super) fn structure(
        &mut self,
        items: &[ast::Item],
        whole: Span,
        wanted: Option<Wanted>,
    ) -> Arc<Table> {
        let (mark, outer) = (self.scope.mark(), mem::replace(&mut self.scope.in_signature, false));
        match wanted {
            Some(Wanted { matching, module: Entry::Module(wanted) }) => {
                self.implement(items, whole, wanted, mark, matching)
            }
            _ => items.iter().for_each(|item| self.noting_item(item, |typer| typer.item(item))),
        }
        self.scope.in_signature = outer;
        Arc::new(self.scope.close(mark))
    }

    fn implement(
        &mut self,
        items: &[ast::Item],
        whole: Span,
        wanted: &Table,
        mark: Mark,
        matching: &mut Matching,
    ) {
        let plan = self.plan(items);
        let (members, rows): (Vec<Row>, _) =
            wanted.visible().partition(|row| self.is_member(row.2));
        let mut by_position: FxHashMap<Option<usize>, Vec<usize>> = FxHashMap::default();
        for (at, &row) in rows.iter().enumerate() {
            by_position.entry(self.last_position(row, &plan)).or_default().push(at);
        }
        let mut agenda = Agenda {
            siblings: wanted,
            rows,
            members: FxHashMap::default(),
            turn: by_position.remove(&None).into_iter().flatten().collect(),
            waiting: FxHashMap::default(),
            woken: matching.settled.len(),
        };
        for row in members {
            if let Entry::Constructor(id) | Entry::Field(id, _) = *row.2 {
                agenda.members.entry(self.program[id].owner).or_default().push(row);
            }
        }
        for (index, item) in items.iter().enumerate() {
            self.match_ready(&mut agenda, item.span, mark, matching);
            let due = by_position.remove(&Some(index)).unwrap_or_default();
            let rows: Vec<Row> = due.iter().map(|&at| agenda.rows[at]).collect();
            self.noting_item(item, |typer| typer.implementing_item(item, &rows, matching));
            agenda.turn.extend(due);
        }
        let end = items.last().map_or(whole, |it| Span { start: it.span.end, ..it.span });
        self.match_ready(&mut agenda, end, mark, matching);
    }

    /// A constructor or a field, which comes and goes with its type.
    fn is_member(&self, entry: &Entry) -> bool {
        match *entry {
            Entry::Constructor(id) => self.program[id].owner != self.program.builtins.exn,
            _ => matches!(entry, Entry::Field(..)),
        }
    }

    /// The item after which a row can be matched. Types that are declared together wait together.
    fn last_position(&self, (namespace, name, entry): Row, plan: &Plan) -> Option<usize> {
        match self
            .definition_of(entry)
            .filter(|_| namespace == Namespace::Type)
            .map(|id| &self.program[id].kind)
        {
            Some(DefinitionKind::Types(decls)) => {
                let names =
                    decls.iter().filter_map(|&decl| self.program[decl].name.rsplit('.').next());
                names.map(|name| plan.last(namespace, &name.into())).max().flatten()
            }
            _ => plan.last(namespace, name),
        }
    }

    /// Matches the rows whose turn has come, and brings the inherited ones into scope.
    fn match_ready(
        &mut self,
        agenda: &mut Agenda,
        place: Span,
        mark: Mark,
        matching: &mut Matching,
    ) {
        let find = move |typer: &Self, namespace, name: &SmolStr| {
            typer.scope.bound_since(mark, namespace, name).cloned()
        };
        while let Some(at) = agenda.next(matching) {
            let row @ (namespace, name, entry) = agenda.rows[at];
            let is_absent = find(self, namespace, name).is_none();
            if is_absent && let Some(awaited) = self.inherit_private(name, entry, matching) {
                agenda.waiting.entry(awaited).or_default().push(at);
                continue;
            }
            if is_absent && find(self, namespace, name).is_some() {
                self.note_inherited(agenda.siblings, row, place);
            }
            let is_given = find(self, namespace, name).is_some()
                || matches!(entry, Entry::Var(var) if self.coerced.contains_key(var));
            if !is_given && !self.is_inheritable(entry, matching) {
                continue;
            }
            if let Some(awaited) = self.awaited(entry, matching) {
                agenda.waiting.entry(awaited).or_default().push(at);
                continue;
            }
            self.match_row(row, agenda.siblings, &find, true, matching);
            if !is_given {
                self.bind_inherited(row, agenda, matching);
                self.note_inherited(agenda.siblings, row, place);
            }
        }
    }

    /// Defines `type t = u` for the signature's `type t = private u`, or says what that awaits.
    fn inherit_private(
        &mut self,
        name: &SmolStr,
        entry: &Entry,
        matching: &mut Matching,
    ) -> Option<DefId> {
        let declared = entry.decl().filter(|&decl| self.program[decl].parameters.is_empty())?;
        let own = self.program[declared].definition.filter(|&id| matching.owns(id))?;
        let coercion = &self.program[*self.coercions.get(&declared)?];
        let Type::Arrow(Arrow { result, .. }) = self.program[coercion.declared?] else {
            return None;
        };
        let mut needed = self.program.dependencies(coercion.definition?).into_iter();
        if let Some(awaited) =
            needed.find_map(|id| self.obstacle(id, matching).filter(|_| id != own))
        {
            return Some(awaited);
        }
        if self.program.mentions(Node::Type(result)).decls.contains(&declared) {
            return None;
        }
        let body = self.renamed_type(result, &[], &[], &mut matching.renaming);
        let (kind, qualified) = (DeclKind::Alias(body), self.scope.qualify(name));
        let alias = Decl { kind, name: qualified, ..self.program[declared].clone() };
        let (span, alias) = (alias.span, self.program.arenas.decls.alloc(alias));
        let expansion = self.erased(body);
        self.expansions.insert(alias, expansion);
        self.contracts.extend(self.has_contract(body).then_some(alias));
        self.define(DefinitionKind::Types(vec![alias]), &[], span, false);
        self.scope.bind(Namespace::Type, name, Entry::Decl(alias));
        None
    }

    fn bind_inherited(
        &mut self,
        (namespace, name, entry): Row,
        agenda: &Agenda,
        matching: &mut Matching,
    ) {
        let inherited = self.copy_entry(entry, &mut matching.renaming);
        let declared = agenda.siblings.named(namespace, name).and_then(|named| named.declared);
        self.scope.bind_declared(namespace, name, inherited, declared);
        let Entry::Decl(decl) = *entry else { return };
        // The module itself may build the values of a type of its own that is private to others.
        if let Some(own) = matching.renaming.decls.get(&decl) {
            self.private.remove(own);
        }
        for (namespace, name, member) in
            agenda.members.get(&self.datatype_of(decl)).into_iter().flatten()
        {
            let member = self.copy_entry(member, &mut matching.renaming);
            self.scope.bind(*namespace, name, member);
        }
    }

    /// `rows` are those that this item is the last to define.
    fn implementing_item(&mut self, item: &ast::Item, rows: &[Row], matching: &mut Matching) {
        match (&item.kind, rows) {
            (ItemKind::Module(name, module), [(_, _, wanted)])
                if self.is_ready(wanted, matching) =>
            {
                self.module_item_for(
                    name.as_ref(),
                    module,
                    item,
                    Some(Wanted { matching, module: wanted }),
                );
            }
            (ItemKind::Let(bindings), _) => {
                for binding in &bindings.bindings {
                    let ast::PatternKind::Variable(name) = &binding.pattern.kind else { continue };
                    let row = rows
                        .iter()
                        .find(|row| *row.1 == name.text && self.is_ready(row.2, matching));
                    if let Some(due) = row.and_then(|row| self.due(row.2, binding, matching)) {
                        self.scope.due.insert(name.span, due);
                    }
                }
                self.item(item);
                self.scope.due.clear();
            }
            _ => self.item(item),
        }
    }

    fn due(
        &mut self,
        wanted: &Entry,
        binding: &ast::Binding,
        matching: &mut Matching,
    ) -> Option<Due> {
        let declared = wanted.var().filter(|&var| self.program.is_hidden(var))?;
        let &refrain_ir::Binding { modes, terminates, .. } =
            self.program.top_level_binding(declared)?;
        let (ty, generics) =
            (self.program[declared].declared?, self.program[declared].generics.clone());
        let ty = self.renamed_type(ty, &[], &[], &mut matching.renaming);
        // With no contract and no totality the definition keeps its own type, which may be more general.
        let is_needed = self.has_contract(ty) && !self.restates_contract(&binding.function);
        let is_abstracted = (binding.function.parameters.iter())
            .any(|parameter| matches!(parameter.kind, ParameterKind::Type(_)));
        let outline = (modes.total && !is_abstracted).then(|| (ty, generics.clone()));
        let raises = self.claim_of(declared, &mut matching.renaming);
        let contract = is_needed.then_some((ty, generics));
        let cost = self.cost_of(declared, &mut matching.renaming);
        Some(Due { modes, terminates, raises, cost, contract, outline })
    }

    /// Whether a function has a whole contract of its own, which may be stronger than its `val`.
    fn restates_contract(&mut self, function: &ast::Function) -> bool {
        let is_annotated = |parameter: &ast::Parameter| match &parameter.kind {
            ParameterKind::Value(value) => {
                value.annotation.is_some() || names_in(&value.pattern).is_empty()
            }
            ParameterKind::Type(_) => true,
        };
        let mut pending = Vec::from_iter(
            function.result.as_ref().filter(|_| function.parameters.iter().all(is_annotated)),
        );
        while let Some(ty) = pending.pop() {
            match &ty.kind {
                TypeKind::Refined { .. } => return true,
                TypeKind::Named(path, arguments) => match self.lookup(Namespace::Type, path) {
                    Ok(Entry::Decl(decl)) if self.contracts.contains(&decl) => return true,
                    _ => pending.extend(arguments),
                },
                TypeKind::Tuple(components) => pending.extend(components),
                TypeKind::Arrow(arrow) => pending.push(&arrow.codomain),
                _ => {}
            }
        }
        false
    }

    fn plan(&mut self, items: &[ast::Item]) -> Plan {
        let mut plan = Plan { last: FxHashMap::default(), last_unknown: None };
        for (index, item) in items.iter().enumerate() {
            let mut bind =
                |namespace, name: &SmolStr| _ = plan.last.insert((namespace, name.clone()), index);
            match &item.kind {
                ItemKind::Let(written) => {
                    for binding in &written.bindings {
                        names_in(&binding.pattern)
                            .into_iter()
                            .chain(&lemma_name(binding))
                            .for_each(|name| bind(Namespace::Value, &name.text));
                    }
                }
                ItemKind::External(declaration, _) => {
                    bind(Namespace::Value, &declaration.name.text)
                }
                ItemKind::Type { declarations, .. } => {
                    declarations
                        .iter()
                        .for_each(|declaration| bind(Namespace::Type, &declaration.name.text));
                }
                ItemKind::Exception(ast::ConstructorDeclaration { name, .. })
                | ItemKind::ExceptionAlias(name, _) => {
                    bind(Namespace::Constructor, &name.text);
                }
                ItemKind::Module(Some(name), _) => bind(Namespace::Module, &name.text),
                ItemKind::ModuleType(name, _) => bind(Namespace::ModuleType, &name.text),
                ItemKind::Include(module) => {
                    match self.known_beforehand(module, &items[..index], &plan) {
                        Some(table) => {
                            plan.last.extend(
                                table
                                    .visible()
                                    .map(|(namespace, name, _)| ((namespace, name.clone()), index)),
                            );
                        }
                        None => plan.last_unknown = Some(index),
                    }
                }
                _ => {}
            }
        }
        plan
    }

    /// The module that a path means after `earlier`, if those cannot change its meaning.
    fn known_beforehand(
        &mut self,
        module: &ast::ModuleExpr,
        earlier: &[ast::Item],
        plan: &Plan,
    ) -> Option<Arc<Table>> {
        let ModuleExprKind::Path(path) = &module.kind else { return None };
        let head = path.modules.first().map_or(&path.name, |step| &step.name);
        let may_change = plan.last(Namespace::Module, &head.text).is_some()
            || earlier.iter().any(|item| matches!(item.kind, ItemKind::Open(_)));
        if may_change { None } else { self.module_at(path).ok() }
    }
}
