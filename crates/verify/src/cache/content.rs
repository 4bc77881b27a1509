//! The hash of one definition: its code, its types, and what the mode checker found in it.
//!
//! It has no span, and ids are replaced by numbers in order of first appearance, so it survives
//! edits elsewhere. Structures are taken apart with no `..`, so that a new field is not missed.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Constructor, ConstructorId, Decl, DeclId, DeclKind, DefId, Definition, DefinitionKind, ExprId,
    ExprKind, Field, Node, Shape, ShapeId, Token, TypeId, TypeVarId, Var, VarId,
};
use refrain_modes::Conditions;
use rustc_hash::FxHashMap;

use super::{Key, Memory, bound_vars};
use crate::symbolic::Earlier;

pub fn of(memory: &Memory, earlier: &dyn Earlier, id: DefId, with_bodies: bool) -> Option<Key> {
    let mut writer = Writer {
        memory,
        earlier,
        own: id,
        bytes: Bytes::default(),
        numbers: FxHashMap::default(),
        risks: FxHashMap::default(),
        left_out: Vec::new(),
    };
    writer.definition(with_bodies)?;
    Some(writer.bytes.key())
}

pub fn hash(value: impl Hash) -> Key {
    let mut bytes = Bytes::default();
    value.hash(&mut bytes);
    bytes.key()
}

/// What `Hash` writes, in which no value is the start of another of its type.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn key(&self) -> Key {
        blake3::hash(&self.0).into()
    }
}

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is longer than this")
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Id {
    Var(VarId),
    TypeVar(TypeVarId),
    Shape(ShapeId),
    Type(TypeId),
    Decl(DeclId),
    Constructor(ConstructorId),
}

/// Each method gives `None` if the definition can have no key.
struct Writer<'a> {
    memory: &'a Memory<'a>,
    earlier: &'a dyn Earlier,
    own: DefId,
    bytes: Bytes,
    numbers: FxHashMap<Id, usize>,
    /// For each operation, the variables of the definition whose totality rests on it.
    risks: FxHashMap<ExprId, Vec<usize>>,
    left_out: Vec<ExprId>,
}

impl Writer<'_> {
    fn put(&mut self, value: impl Hash) {
        value.hash(&mut self.bytes);
    }

    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        for item in items {
            self.put(true);
            write(self, item)?;
        }
        self.put(false);
        Some(())
    }

    /// Writes the number of an id and, the first time, what it stands for.
    fn once(&mut self, id: Id, describe: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let next = self.numbers.len();
        let number = *self.numbers.entry(id).or_insert(next);
        self.put(number);
        if number == next { deep(|| describe(self)) } else { Some(()) }
    }

    /// Writes what can be seen of a name's definition, and gives that, if it is another one.
    fn foreign(&mut self, definition: Option<DefId>) -> Option<Option<DefId>> {
        let other = definition.filter(|&id| id != self.own);
        self.put((definition.is_some(), other.is_some()));
        if let Some(id) = other {
            self.put(self.memory.visible(id, self.earlier)?);
        }
        Some(other)
    }

    fn definition(&mut self, with_bodies: bool) -> Option<()> {
        let Memory { program, modes, .. } = *self.memory;
        let Definition {
            names: _,
            span: _,
            kind,
            library,
            broken,
            original: _,
            is_shared,
            is_inclusion,
        } = &program[self.own];
        self.put((discriminant(kind), library, broken, is_shared, is_inclusion, with_bodies));
        if !with_bodies {
            let bindings = program[self.own].bindings().iter();
            self.left_out = bindings.map(|binding| binding.value).collect();
        }
        self.each(bound_vars(program, self.own).enumerate(), |this, (position, var)| {
            let conditions = modes.conditions(var);
            for &operation in conditions.iter().flat_map(|needs| &needs.operations) {
                this.risks.entry(operation).or_default().push(position);
            }
            this.conditions(conditions)
        })?;
        // The library is part of the checker, so of its lemmas only the number can differ.
        let lemmas =
            program.lemmas_in_scope(self.own).iter().filter_map(|&it| program[it].definition);
        self.each(lemmas, |this, lemma| {
            if !program[lemma].library {
                let is_proved = this.earlier.status(lemma) == crate::Status::Proved;
                this.put((this.memory.visible(lemma, this.earlier)?, is_proved));
            }
            Some(())
        })?;
        if with_bodies {
            self.inferred_callees()?;
        }
        match kind {
            DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => {}
            DefinitionKind::Types(decls) => self.each(decls.iter().copied(), Self::decl)?,
            DefinitionKind::Exception(constructor) => self.constructor(*constructor)?,
        }
        self.node(Node::Definition(self.own))
    }

    /// The proof of a `[@@raises]` or a `[@@cost]` looks into the functions that it reaches, and at
    /// which exceptions stand behind signatures.
    fn inferred_callees(&mut self) -> Option<()> {
        let (program, own) = (self.memory.program, self.own);
        let mut bindings =
            program.descendants(Node::Definition(own)).flat_map(|node| program.bindings_at(node));
        if !bindings.any(|binding| binding.claims_of_calls()) {
            return Some(());
        }
        let home = program.home(own);
        let mut exceptions = indexmap::IndexSet::new();
        self.each(program.all_dependencies(own), |this, id| {
            let mentioned = program.mentions(Node::Definition(id)).constructors.into_iter();
            for exception in mentioned.filter(|&it| program[it].owner == program.builtins.exn) {
                this.put(exceptions.insert_full(program.representation(exception)).0);
            }
            if id != own && (!program[id].library || program[id].original.is_some()) {
                let Writer { memory, earlier, .. } = *this;
                let is_home = program[id].span.file == home;
                this.put((memory.visible(id, earlier)?, memory.whole(id, earlier)?, is_home));
            }
            Some(())
        })
    }

    fn conditions(&mut self, conditions: Option<Conditions>) -> Option<()> {
        self.each(conditions, |this, Conditions { operations: _, globals }| {
            this.each(globals, |this, (global, _)| this.var(global))
        })
    }

    fn node(&mut self, node: Node) -> Option<()> {
        let program = self.memory.program;
        self.put(discriminant(&node));
        let mut children = program.children(node);
        match node {
            Node::Type(id) => return self.once(Id::Type(id), |this| this.parts(node, children)),
            Node::Definition(_) => {}
            Node::Pattern(id) => self.shape(program[id].shape)?,
            Node::Expr(id) => {
                self.expr(id)?;
                match &program[id].kind {
                    ExprKind::Hidden(_) => children.clear(),
                    ExprKind::Lambda(lambda) if self.left_out.contains(&id) => {
                        children.retain(|&child| child != Node::Expr(lambda.body));
                        return self.parts(node, children);
                    }
                    _ => {}
                }
                self.put(self.memory.modes.descent(id));
                self.each(self.memory.modes.loans.dropped_at(id), |this, dropped| {
                    let path = Vec::from_iter(dropped.path.iter().map(|&(_, index)| index));
                    this.put((path, dropped.is_after));
                    this.each(dropped.owner.var(), Self::var)
                })?;
                let calls = self.memory.modes.recursion(id).unwrap_or_default();
                self.put(calls.iter().map(|call| &call.graph).collect::<Vec<_>>());
            }
        }
        deep(|| self.parts(node, children))
    }

    fn parts(&mut self, node: Node, children: Vec<Node>) -> Option<()> {
        self.each(self.memory.program.outline(node), Self::token)?;
        self.each(children, Self::node)
    }

    /// What an outline leaves out. The modes of a call can rest on a body that is not visible.
    fn expr(&mut self, id: ExprId) -> Option<()> {
        let Memory { program, modes, .. } = *self.memory;
        self.shape(program[id].shape)?;
        self.put(modes.safety(id).as_ref().map(discriminant));
        self.risks.get(&id).hash(&mut self.bytes);
        self.conditions(modes.call_conditions(id, false))?;
        self.conditions(modes.call_conditions(id, true))?;
        match &program[id].kind {
            ExprKind::Primitive { external, .. } => self.var(external.var),
            ExprKind::Unfold(call) => {
                let revealed = program.mentions(Node::Expr(*call)).vars.into_iter();
                let own = self.own;
                let others = revealed.filter_map(|var| program[var].definition);
                self.each(others.filter(|&id| id != own), |this, id| {
                    this.put(this.memory.whole(id, this.earlier)?);
                    Some(())
                })
            }
            _ => Some(()),
        }
    }

    fn token(&mut self, token: Token) -> Option<()> {
        self.put(discriminant(&token));
        match token {
            Token::Var(var) => return self.var(var),
            Token::Constructor(constructor) => return self.constructor(constructor),
            Token::Decl(decl) => return self.decl(decl),
            Token::Shape(shape) => return self.shape(shape),
            Token::Form(_) | Token::Number(_) | Token::Constant(_) | Token::Note(..) => {
                self.put(token)
            }
        }
        Some(())
    }

    fn var(&mut self, id: VarId) -> Option<()> {
        self.once(Id::Var(id), |this| {
            let Var { name: _, span: _, shape, generics, declared, definition } =
                &this.memory.program[id];
            let is_foreign = this.foreign(*definition)?.is_some();
            if definition.is_some() {
                this.put(this.memory.position(id)?);
            }
            if is_foreign {
                return Some(());
            }
            this.shape(*shape)?;
            this.each(generics.iter().copied(), Self::type_var)?;
            this.each(declared.map(Node::Type), Self::node)
        })
    }

    fn type_var(&mut self, id: TypeVarId) -> Option<()> {
        self.put(self.memory.modes.is_ranged_over(id));
        self.once(Id::TypeVar(id), |_| Some(()))
    }

    fn shape(&mut self, id: ShapeId) -> Option<()> {
        let shape = &self.memory.program[id];
        self.put(discriminant(shape));
        match shape {
            Shape::Var(var) => self.type_var(*var),
            Shape::Scalar(scalar) => {
                self.put(scalar);
                Some(())
            }
            Shape::Named(decl, parts) => self.once(Id::Shape(id), |this| {
                this.decl(*decl)?;
                this.each(parts.iter().copied(), Self::shape)
            }),
            Shape::Tuple(parts) => {
                self.once(Id::Shape(id), |this| this.each(parts.iter().copied(), Self::shape))
            }
            Shape::Arrow(_, parameter, result) => {
                self.once(Id::Shape(id), |this| this.each([*parameter, *result], Self::shape))
            }
        }
    }

    fn decl(&mut self, id: DeclId) -> Option<()> {
        let program = self.memory.program;
        self.once(Id::Decl(id), |this| {
            let Decl { name, span: _, parameters, kind, logical, definition } = &program[id];
            // Inference can give a value a type that is declared after it, and that mentions it.
            if definition.is_some_and(|other| other > this.own) {
                return None;
            }
            this.put(name);
            if let Some(other) = this.foreign(*definition)? {
                let DefinitionKind::Types(group) = &program[other].kind else { return None };
                this.put(group.iter().position(|&member| member == id)?);
                return Some(());
            }
            this.put((discriminant(kind), logical));
            this.each(parameters, |this, (var, variance)| {
                this.put(discriminant(variance));
                this.type_var(*var)
            })?;
            match kind {
                DeclKind::Alias(ty) => this.node(Node::Type(*ty))?,
                DeclKind::Sealed(promise) => this.put(promise),
                DeclKind::Variant(_) | DeclKind::Record(_) => {}
                DeclKind::Iarray | DeclKind::Array | DeclKind::Exception | DeclKind::Abstract => {}
            }
            this.each(program[id].constructors().iter().copied(), Self::constructor)
        })
    }

    fn constructor(&mut self, id: ConstructorId) -> Option<()> {
        self.once(Id::Constructor(id), |this| {
            // Only a run looks behind a signature.
            let Constructor { name, span, owner, tag, fields, definition, behind: _, is_promised } =
                &this.memory.program[id];
            let is_builtin = *span == Span::default();
            this.put((name, tag, is_builtin, is_promised));
            this.decl(*owner)?;
            if this.foreign(*definition)?.is_some() {
                return Some(());
            }
            this.each(fields, |this, Field { binder, ty, shape, mutable, modes }| {
                // The names of its fields decide which records a write may reach.
                let name = binder.map(|var| &this.memory.program[var].name);
                this.put((name, mutable, modes.code()));
                this.each(*binder, Self::var)?;
                this.shape(*shape)?;
                this.node(Node::Type(*ty))
            })
        })
    }
}
