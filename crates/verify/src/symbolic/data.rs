//! Building data and taking it apart.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Constant, ConstructorId, DeclId, ExprId, Node, Scalar};
use refrain_logic::{Sort, Term};

use super::memory::Slot;
use super::sorts::{Meaning, SortKey};
use super::{Env, Executor, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    pub fn constant(&mut self, constant: &Constant) -> Term {
        match constant {
            Constant::Unit => self.unit(),
            Constant::Bool(value) => self.terms.bool(*value),
            Constant::Int(value) => self.terms.int(*value),
            Constant::Bigint(value) => self.terms.big(value.clone()),
            Constant::Char(code) => self.terms.int(i64::from(*code)),
            Constant::Float(bits) => {
                let sort = self.sort(SortKey::Scalar(Scalar::Float));
                self.uninterpreted(Meaning::Float(*bits), &[], sort)
            }
            Constant::String(bytes) => self.string_literal(bytes),
        }
    }

    pub(super) fn components(&mut self, tuple: &Val<'p>) -> Vec<Val<'p>> {
        let component = |(index, ty): (usize, &Ty<'p>)| {
            let term = self.terms.select(0, index, tuple.term);
            self.assumed(Val { term, ty: ty.clone(), source: Span::default() })
        };
        tuple.ty.parts().into_iter().enumerate().map(component).collect()
    }

    /// The scope of the types of the fields in a value of this type.
    fn fields_env(&self, constructor: ConstructorId, whole: &Ty<'p>) -> Env<'p> {
        if let Some(scope) = self.exception_scopes.get(&constructor) {
            return scope.clone();
        }
        self.decl_env(self.program[constructor].owner, whole.parts().into_iter().cloned().collect())
    }

    /// The first `count` fields of a value that has this constructor on the current path.
    pub(super) fn fields(
        &mut self,
        whole: &Val<'p>,
        constructor: ConstructorId,
        count: usize,
    ) -> Vec<Val<'p>> {
        self.each_field(constructor, &whole.ty, count, |this, index, ty| {
            this.read_field(whole, constructor, index, ty.clone(), None)
        })
    }

    pub(super) fn field(
        &mut self,
        whole: &Val<'p>,
        constructor: ConstructorId,
        index: usize,
    ) -> Val<'p> {
        let ty = self.field_ty_in(whole, constructor, index);
        let is_mutable = self.program[constructor].fields[index].mutable;
        self.read_field(whole, constructor, index, ty, is_mutable.then_some(whole.source))
    }

    /// The type of a field in this very value, whose earlier fields it may mention.
    pub(super) fn field_ty_in(
        &mut self,
        whole: &Val<'p>,
        constructor: ConstructorId,
        index: usize,
    ) -> Ty<'p> {
        let ty = self.field_ty(&whole.ty, constructor, index);
        let (earlier, field) = self.program[constructor].fields.split_at(index);
        let is_dependent = || {
            let mentioned = self.program.mentions(Node::Type(field[0].ty)).vars;
            earlier.iter().filter_map(|field| field.binder).any(|var| mentioned.contains(&var))
        };
        if ty.plain || !is_dependent() {
            return ty;
        }
        let mut env = self.fields_env(constructor, &whole.ty);
        for (position, earlier) in earlier.iter().enumerate() {
            if let Some(binder) = earlier.binder.filter(|_| !earlier.mutable) {
                let ty = self.written_ty(earlier.ty, &env);
                env = env.with(binder, self.read_field(whole, constructor, position, ty, None));
            }
        }
        self.written_ty(field[0].ty, &env)
    }

    /// Only an outline, if it mentions another field.
    pub fn field_ty(&mut self, whole: &Ty<'p>, constructor: ConstructorId, index: usize) -> Ty<'p> {
        self.written_ty(
            self.program[constructor].fields[index].ty,
            &self.fields_env(constructor, whole),
        )
    }

    /// Reports call the value by the field's name, unless it has a `source`.
    fn read_field(
        &mut self,
        whole: &Val<'p>,
        constructor: ConstructorId,
        index: usize,
        ty: Ty<'p>,
        source: Option<Span>,
    ) -> Val<'p> {
        let program = self.program;
        let field = &program[constructor].fields[index];
        let slot = Slot { record: whole.term, constructor, index, sort: ty.sort };
        let term = match field.mutable {
            true => self.load(slot, whole.source),
            false => self.selector(slot).unwrap_or_else(|| self.fresh(ty.sort)),
        };
        let source = source.or(field.binder.map(|it| program[it].span)).unwrap_or_default();
        self.assumed(Val { term, ty, source })
    }

    /// An immutable field as a function of the value, if the logic has it as one.
    fn selector(&mut self, Slot { record, constructor: id, index, sort }: Slot) -> Option<Term> {
        let constructor = &self.program[id];
        if self.program[constructor.owner].logical {
            return Some(self.terms.select(constructor.tag, index, record));
        }
        let is_named = constructor.fields[index].binder.is_some();
        is_named.then(|| self.uninterpreted(Meaning::Field(id, index), &[record], sort))
    }

    /// A field of an input as it is before the run, for a model to give a value.
    pub fn input_field(
        &mut self,
        record: Term,
        constructor: ConstructorId,
        index: usize,
        sort: Sort,
    ) -> Option<Term> {
        let slot = Slot { record, constructor, index, sort };
        match self.program[constructor].fields[index].mutable {
            true => Some(self.first_value(slot)),
            false => self.selector(slot),
        }
    }

    /// The constructor of a term that shows one, unless something may yet write its fields.
    pub(super) fn built_by(&self, decl: DeclId, term: Term) -> Option<ConstructorId> {
        let (tag, _) = self.terms.as_construct(term)?;
        let constructor = self.program[decl].constructors()[tag];
        (!self.program[constructor].has_mutable_field()).then_some(constructor)
    }

    /// Whether a value has this constructor. Of a type that is not logical, that is unknown.
    pub(super) fn has_constructor(&mut self, value: Term, id: ConstructorId) -> Term {
        let constructor = &self.program[id];
        let owner = &self.program[constructor.owner];
        match owner.constructors() {
            _ if owner.logical => self.terms.is(constructor.tag, value),
            [_] => Term::TRUE,
            _ => self.terms.fresh(Sort::BOOL),
        }
    }

    /// Asks `give` for the first `count` fields, each at a type that may mention those before it.
    pub(super) fn each_field(
        &mut self,
        constructor: ConstructorId,
        whole: &Ty<'p>,
        count: usize,
        mut give: impl FnMut(&mut Self, usize, &Ty<'p>) -> Val<'p>,
    ) -> Vec<Val<'p>> {
        let (program, mut env) = (self.program, self.fields_env(constructor, whole));
        let field = |(index, field): (usize, &refrain_ir::Field)| {
            let ty = self.written_ty(field.ty, &env);
            let value = give(self, index, &ty);
            if let Some(binder) = field.binder {
                env = env.with(binder, value.clone());
            }
            value
        };
        program[constructor].fields.iter().take(count).enumerate().map(field).collect()
    }

    pub(super) fn construct(
        &mut self,
        id: ConstructorId,
        args: &[ExprId],
        whole: &Ty<'p>,
        env: &Env<'p>,
    ) -> Term {
        let constructor = &self.program[id];
        let field_env = self.fields_env(id, whole);
        // A type that can mention other fields has to wait until they have run.
        let is_independent = constructor.fields.iter().all(|field| field.binder.is_none());
        let mut operands = self.operands(args, env, |this, index| {
            is_independent.then(|| this.written_ty(constructor.fields[index].ty, &field_env))
        });
        let fields = match is_independent {
            true => operands.into_iter().flatten().collect(),
            false => self.each_field(id, whole, args.len(), |this, index, ty| {
                this.operand(operands[index].take(), args[index], ty, env)
            }),
        };
        let term = if self.program[constructor.owner].logical {
            let address = self.sort(SortKey::Address);
            let part = |(field, value): (&refrain_ir::Field, &Val<'p>)| {
                if field.mutable { self.terms.fresh(address) } else { value.term }
            };
            let parts: Vec<_> = constructor.fields.iter().zip(&fields).map(part).collect();
            self.terms.construct(whole.sort, constructor.tag, &parts)
        } else {
            self.fresh(whole.sort)
        };
        self.note_exception(term, id, &fields, env);
        for (index, field) in fields.iter().enumerate() {
            let slot = Slot { record: term, constructor: id, index, sort: field.ty.sort };
            if constructor.fields[index].mutable {
                self.initialise(slot, field.term, self.span(args[index]));
            } else if let Some(selected) = self.selector(slot) {
                let same = self.terms.eq(selected, field.term);
                self.learn(same);
            }
        }
        term
    }

    /// Makes facts of the refinements all through an input whose constructors are known.
    pub fn assume_throughout(&mut self, value: Val<'p>) {
        let value = self.assumed(value);
        let parts = match (&value.ty.payload().kind, self.terms.as_construct(value.term)) {
            (TyKind::Tuple(_), Some(_)) => self.components(&value),
            (TyKind::Named(decl, _), Some((tag, _))) => {
                let now = std::mem::take(&mut self.scope.moment);
                let fields =
                    self.fields(&value, self.program[*decl].constructors()[tag], usize::MAX);
                self.scope.moment = now;
                fields
            }
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|part| deep(|| self.assume_throughout(part)));
    }
}
