//! A whole program: the arenas, and the top-level definitions in the order that they run.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use la_arena::{Arena, Idx};
use refrain_diagnostics::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::resources::Resources;
use crate::{
    Binding, Builtins, Constructor, ConstructorId, Decl, DeclId, Expr, Pattern, Shape, Type,
    TypeVar, Var, VarId,
};

pub type DefId = Idx<Definition>;

/// The unit of checking. No cycle runs through what definitions mention, and one that runs
/// mentions only itself and definitions with smaller ids.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The names that it binds, for reports. `let () = …` has none.
    pub names: Vec<(SmolStr, Span)>,
    pub span: Span,
    pub kind: DefinitionKind,
    /// Part of the standard library, which the tests verify so that each run need not.
    pub library: bool,
    /// It has a syntax or type error. Its values are `Error` nodes, or lambdas whose body is one,
    /// and its variables keep the types and modes that could be saved.
    pub broken: bool,
    /// It is a copy of this definition of a functor or a signature, whose proof covers it.
    pub original: Option<DefId>,
    /// Its copies must all have the same value: it is a `let` of a signature, or a type of a functor
    /// mentions it, and applications to one argument share their types.
    pub is_shared: bool,
    /// It names a value of a module at the type that a signature gives it, and does nothing else.
    pub is_inclusion: bool,
}

#[derive(Clone, Debug)]
pub enum DefinitionKind {
    Value(Binding),
    /// `let rec`, as in `ExprKind::LetRec`.
    Recursive(Vec<Binding>),
    /// Types declared together. Empty for a broken item that binds no value.
    Types(Vec<DeclId>),
    Exception(ConstructorId),
}

impl Definition {
    /// The first, if it has several.
    pub fn name(&self) -> Option<&str> {
        self.names.first().map(|(name, _)| name.as_str())
    }

    /// The name of the part that holds `place`: the last one before it, or else the first.
    pub fn name_at(&self, place: Span) -> Option<&str> {
        let before = self.names.iter().rfind(|(_, span)| span.start <= place.start);
        before.map(|(name, _)| name.as_str()).or(self.name())
    }

    pub fn bindings(&self) -> &[Binding] {
        match &self.kind {
            DefinitionKind::Value(binding) => std::slice::from_ref(binding),
            DefinitionKind::Recursive(bindings) => bindings,
            DefinitionKind::Types(_) | DefinitionKind::Exception(_) => &[],
        }
    }

    pub fn bindings_mut(&mut self) -> &mut [Binding] {
        match &mut self.kind {
            DefinitionKind::Value(binding) => std::slice::from_mut(binding),
            DefinitionKind::Recursive(bindings) => bindings,
            DefinitionKind::Types(_) | DefinitionKind::Exception(_) => &mut [],
        }
    }
}

macro_rules! arenas {
    ($($field:ident: $node:ty),*) => {
        /// Every node of a program, by id.
        #[derive(Clone, Debug, Default)]
        pub struct Arenas {
            $(pub $field: Arena<$node>),*
        }

        $(
            impl Index<Idx<$node>> for Program {
                type Output = $node;

                fn index(&self, id: Idx<$node>) -> &$node {
                    &self.arenas.$field[id]
                }
            }

            impl IndexMut<Idx<$node>> for Program {
                fn index_mut(&mut self, id: Idx<$node>) -> &mut $node {
                    &mut self.arenas.$field[id]
                }
            }
        )*
    };
}

arenas! {
    definitions: Definition,
    exprs: Expr,
    patterns: Pattern,
    vars: Var,
    shapes: Shape,
    types: Type,
    type_vars: TypeVar,
    decls: Decl,
    constructors: Constructor
}

#[derive(Clone, Debug)]
pub struct Program {
    pub arenas: Arenas,
    pub builtins: Builtins,
    /// The definitions that run, each file's after those of the files that it uses. The body of a
    /// functor and a signature are only checked.
    pub run_order: Vec<DefId>,
    /// The module of each of the project's files, and its stretch of `run_order`.
    pub units: Vec<(SmolStr, Range<usize>)>,
    /// Each of the project's files, with each other module of the project that it names.
    pub imports: FxHashSet<(FileId, SmolStr)>,
    /// The datatypes that can be matched, but not built.
    pub private: FxHashSet<DeclId>,
    /// Whether the user's code makes a `[@@cost]` claim, so that monitored runs count their steps.
    pub has_costs: bool,
    /// See [`Program::lemmas_in_scope`].
    pub lemma_scopes: FxHashMap<DefId, Arc<[VarId]>>,
    /// What has been asked of the type variables that have a kind.
    pub kinds: FxHashMap<crate::TypeVarId, crate::Promise>,
    /// What is behind each sealed type that has an implementation.
    pub representations: FxHashMap<DeclId, crate::ShapeId>,
    /// Those that the library seals with no kind. A `Map.S.t` has the modes of its keys.
    pub see_through: FxHashSet<DeclId>,
    /// The files that have `borrow_`, or a mode other than `total` and `ghost`.
    pub owning_files: FxHashSet<FileId>,
    pub(crate) resources: Resources,
}

impl Default for Program {
    /// A program with the built-in types and no definition.
    fn default() -> Program {
        let mut arenas = Arenas::default();
        let builtins = Builtins::declare(&mut arenas);
        let (run_order, units, private, lemma_scopes, kinds, owning_files) = Default::default();
        Program {
            arenas,
            has_costs: false,
            builtins,
            representations: FxHashMap::default(),
            see_through: FxHashSet::default(),
            resources: Resources::default(),
            run_order,
            units,
            imports: FxHashSet::default(),
            private,
            lemma_scopes,
            kinds,
            owning_files,
        }
    }
}

impl Program {
    /// The definition as it was written, of which this one may be a copy, or a copy of a copy.
    pub fn first_original(&self, id: DefId) -> DefId {
        std::iter::successors(Some(id), |&id| self[id].original).last().unwrap_or(id)
    }

    /// The module of the project's file that runs a definition, and all that this file runs.
    pub fn unit_of(&self, id: DefId) -> Option<(&str, &[DefId])> {
        let units = self.units.iter();
        let mut units = units.map(|(name, range)| (name.as_str(), &self.run_order[range.clone()]));
        units.find(|(_, definitions)| definitions.contains(&id))
    }

    pub fn definitions(&self) -> impl Iterator<Item = (DefId, &Definition)> {
        self.arenas.definitions.iter()
    }
}

/// The modules in a name, each with its dot, and the rest, which may be an operator like `+.`.
pub fn split_path(name: &str) -> (&str, &str) {
    let mut own = name;
    while own.starts_with(char::is_uppercase)
        && let Some((_, rest)) = own.split_once('.')
    {
        own = rest;
    }
    name.split_at(name.len() - own.len())
}
