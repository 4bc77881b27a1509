//! What contracts rest on. Each definition that one mentions is shown in full, once, in the module
//! that has it, and so is all that this mentions in turn. A `val` hides its code, and ends the trail.

use indexmap::IndexSet;
use refrain_diagnostics::Span;
use refrain_ir::{DefId, ExprKind, Node, Shape, TypeId};
use refrain_typing::Meaning;

use super::contract::{binding_of, body_of, is_refined, promises, stated_types, states_a_fact};
use super::declaration::Form;
use super::interface::Scope;
use super::project::Mapper;
use super::{Specification, Support};

impl<'a> Mapper<'a> {
    /// Finds what each row rests on, adding rows for helpers until none is missing.
    pub fn close_support(&mut self) {
        self.unsupported.extend((0..self.rows.len()).rev());
        while let Some(at) = self.unsupported.pop() {
            let row = &self.rows[at];
            let parameters = row.parameters.iter().flat_map(|&it| self.statuses.written_in(it));
            let mut nodes: Vec<Node> = parameters.map(Node::Definition).collect();
            nodes.extend(self.visible_nodes(row.meaning, row.is_outline));
            self.rows[at].item.support = self.support(nodes, Some(at));
        }
    }

    /// What these nodes mention, other than the row that they belong to.
    pub fn support(&mut self, nodes: Vec<Node>, own: Option<usize>) -> Support {
        let program = &self.analysis.program;
        let mut library = IndexSet::new();
        let mut subjects: IndexSet<Meaning> =
            nodes.iter().flat_map(|&it| self.subjects(it)).collect();
        let (direct, mut visited) = (subjects.len(), 0);
        let mut rows = IndexSet::new();
        while let Some(&subject) = subjects.get_index(visited) {
            visited += 1;
            let Some(id) = self.definition_of(subject) else { continue };
            let original = &program[program.first_original(id)];
            let is_shown = self.by_meaning.contains_key(&subject);
            if original.library && !is_shown {
                library.extend((visited <= direct).then(|| self.name_of(subject).0.to_owned()));
            } else if !program[id].is_inclusion {
                rows.extend(self.row_in_full(subject).filter(|&at| Some(at) != own));
            }
            // What a functor's copy means depends on the argument.
            if !is_shown && (program[id].is_inclusion || program[id].original.is_some()) {
                let nodes = self.visible_nodes(subject, false);
                subjects.extend(nodes.into_iter().flat_map(|it| self.subjects(it)));
            }
        }
        rows.iter().for_each(|&at| self.rows[at].is_mentioned = true);

        let primitives =
            nodes.iter().flat_map(|&it| program.descendants(it)).filter_map(|it| match it {
                Node::Expr(id) if let ExprKind::Primitive { external, .. } = &program[id].kind => {
                    Some(&program[external.var].name)
                }
                _ => None,
            });
        let qualified = primitives.filter(|name| name.starts_with(char::is_uppercase));
        library.extend(qualified.map(|name| name.to_string()));
        Support {
            rests_on: rows.into_iter().map(|at| self.rows[at].item.reference()).collect(),
            library: library.into_iter().collect(),
        }
    }

    pub fn specification(&self, at: usize) -> Option<Specification> {
        let (program, row) = (&self.analysis.program, &self.rows[at]);
        let Meaning::Value(var) = row.meaning else { return None };
        if row.is_helper
            || row.item.status.is_none()
            || !matches!(program[program[var].shape], Shape::Arrow(..))
        {
            return None;
        }
        let types = self.types_of(row.meaning);
        let is_let = matches!(row.declaration?.form, Form::Let(_));
        let is_shared = self.definition_of(row.meaning).is_some_and(|id| program[id].is_shared);
        Some(if program.cost(var).is_some() || promises(program, &types) {
            Specification::Contract
        } else if is_let && (row.is_mentioned || is_shared) {
            Specification::Definition
        } else if program.raises(var).is_some() {
            Specification::Raises
        } else if self.rows[self.by_meaning[&row.meaning]].is_mentioned {
            Specification::Mentioned
        } else if types.iter().any(|&ty| is_refined(program, ty)) {
            Specification::Precondition
        } else {
            Specification::None
        })
    }

    pub fn definition_of(&self, meaning: Meaning) -> Option<DefId> {
        let program = &self.analysis.program;
        match meaning {
            Meaning::Value(var) => program[var].definition,
            Meaning::Type(decl) => program[decl].definition,
            Meaning::Constructor(id) | Meaning::Field(id, _) => program[id].definition,
            Meaning::Other => None,
        }
    }

    /// The row that shows a subject, which from now on has its whole definition.
    fn row_in_full(&mut self, subject: Meaning) -> Option<usize> {
        let (name, span) = self.name_of(subject);
        let known = self.by_meaning.get(&subject).or_else(|| self.by_name.get(&span)).copied();
        let Some(at) = known else {
            let (declaration, module) = (self.declaration(span)?, self.module_of(span.file)?);
            let inner = name.strip_suffix(declaration.name.text.as_str()).unwrap_or_default();
            let path = format!("{}.{inner}", self.modules[module].name);
            let path = path.trim_end_matches('.').to_owned();
            let scope = Scope { module, path, depth: 0, is_sealed: true, is_abstract: false };
            let at = self.add_row(declaration, subject, &scope);
            self.rows[at].is_helper = true;
            self.unsupported.push(at);
            return Some(at);
        };
        let row = &mut self.rows[at];
        if let Some(declaration) = row.declaration.filter(|_| row.is_outline) {
            (row.item.text, row.is_outline) = (declaration.text(&self.analysis.sources), false);
            self.unsupported.push(at);
        }
        Some(at)
    }

    /// The top-level values, types and exceptions that a node names. A lemma changes no value.
    fn subjects(&self, node: Node) -> Vec<Meaning> {
        let program = &self.analysis.program;
        let mentions = program.mentions(node);
        let vars = mentions.vars.into_iter().filter(|&var| {
            program[var].definition.is_some()
                && !states_a_fact(program, var, &self.types_of(Meaning::Value(var)))
        });
        let owners = mentions.constructors.into_iter().map(|id| match program[id].owner {
            owner if owner == program.builtins.exn => Meaning::Constructor(id),
            owner => Meaning::Type(owner),
        });
        let decls = mentions.decls.into_iter().map(Meaning::Type);
        decls.chain(owners).chain(vars.map(Meaning::Value)).collect()
    }

    /// Its types and its `[@@raises]`, and its code unless that is hidden or only its outline is shown.
    pub fn visible_nodes(&self, meaning: Meaning, is_outline: bool) -> Vec<Node> {
        let program = &self.analysis.program;
        let code = match meaning {
            Meaning::Value(var) if !is_outline && !program.is_hidden(var) => {
                binding_of(program, var).map(|binding| Node::Expr(binding.value))
            }
            _ => None,
        };
        let (raises, cost) = match meaning {
            Meaning::Value(var) => (program.raises(var), program.cost(var)),
            _ => (None, None),
        };
        let types = self.types_of(meaning).into_iter().map(Node::Type);
        let types = types.chain(cost.map(|it| Node::Expr(it.bound)));
        types.chain(raises.into_iter().flat_map(|it| it.nodes())).chain(code).collect()
    }

    fn types_of(&self, meaning: Meaning) -> Vec<TypeId> {
        let program = &self.analysis.program;
        match meaning {
            Meaning::Value(var) => {
                binding_of(program, var).map_or_else(Vec::new, |it| stated_types(program, it))
            }
            Meaning::Type(decl) => body_of(program, decl),
            Meaning::Constructor(id) => program[id].fields.iter().map(|field| field.ty).collect(),
            Meaning::Field(..) | Meaning::Other => Vec::new(),
        }
    }

    /// As its own file would write it, and where it is declared.
    fn name_of(&self, meaning: Meaning) -> (&'a str, Span) {
        let program = &self.analysis.program;
        match meaning {
            Meaning::Value(var) => (&program[var].name, program[var].span),
            Meaning::Type(decl) => (&program[decl].name, program[decl].span),
            Meaning::Constructor(id) | Meaning::Field(id, _) => {
                (&program[id].name, program[id].span)
            }
            Meaning::Other => Default::default(),
        }
    }
}
