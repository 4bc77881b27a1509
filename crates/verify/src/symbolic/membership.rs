//! The condition under which a term may be given to a quantifier or a lemma: that it has the type.
//!
//! A sort can have values that its type lacks, and a type may have none. So unless a type fills its
//! sort, a term has it only if it is built from parts that have theirs, or where the code holds it.

use indexmap::IndexMap;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclId, DeclKind, HeapType, Node, Refinement, Scalar, Variance};
use refrain_logic::{Op, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Executor, Fact, Ty, TyKind, Val};

/// For each term, the types at which a query's code holds it, each with its path.
pub type InHand = IndexMap<Term, Vec<(HeldType, Term)>>;

#[derive(Clone, Copy, Debug)]
pub struct HeldType(usize);

#[derive(Default)]
pub struct Membership<'p> {
    held: Vec<Ty<'p>>,
    full_decls: FxHashMap<DeclId, bool>,
    veils: FxHashMap<Term, Term>,
}

impl<'p> Executor<'p> {
    /// Notes that the code holds a value, if that could ever be asked.
    pub(super) fn hold(&mut self, value: &Val<'p>) {
        let ty = value.ty.payload();
        let is_asked = self.modes.has_quantifier()
            || !self.program.lemmas_in_scope(self.definition).is_empty();
        if is_asked && matches!(ty.kind, TyKind::Named(..) | TyKind::Var(_)) && !self.is_full(ty) {
            self.membership.held.push(ty.clone());
            let ty = HeldType(self.membership.held.len() - 1);
            self.record(Fact::InHand { value: value.term, ty, path: self.scope.path });
        }
    }

    /// Goes on only where `term` has the type. With no `in_hand`, only predicates are asked for.
    pub(super) fn narrow(&mut self, term: Term, ty: &Ty<'p>, in_hand: Option<&InHand>) -> Val<'p> {
        deep(|| self.narrow_payload(term, ty.payload(), in_hand));
        let term = if ty.callable { self.veiled(term) } else { term };
        let value = Val { term, ty: ty.clone(), source: Span::default() };
        let layers: Vec<_> = ty.layers().collect();
        for layer in layers.into_iter().rev() {
            if let TyKind::Refined(base, refinement, env) = &layer.kind {
                let env = env.with(refinement.binder, Val { ty: base.clone(), ..value.clone() });
                let holds = self.expr(refinement.predicate, &env, None).term;
                self.restrict(holds);
            }
        }
        value
    }

    pub(super) fn restrict(&mut self, condition: Term) {
        self.scope.path = self.terms.and(self.scope.path, condition);
    }

    fn narrow_payload(&mut self, term: Term, ty: &Ty<'p>, in_hand: Option<&InHand>) {
        if self.is_full(ty) {
            return;
        }
        match &ty.kind {
            TyKind::Scalar(Scalar::Char) => {
                let is_byte = self.between(0, term, 255);
                self.restrict(is_byte);
            }
            TyKind::Tuple(parts) if !ty.callable => {
                for (index, part) in parts.iter().enumerate() {
                    let component = self.terms.select(0, index, term);
                    self.narrow(component, part, in_hand);
                }
            }
            TyKind::Named(decl, _)
                if !ty.callable
                    && let Some(constructor) = self.built_by(*decl, term) =>
            {
                let fields = self.terms.args(term).to_vec();
                self.each_field(constructor, ty, fields.len(), |this, index, ty| {
                    this.narrow(fields[index], ty, in_hand)
                });
            }
            _ => {
                let Some(in_hand) = in_hand else { return };
                let mut somewhere = Term::FALSE;
                for &(HeldType(held), path) in in_hand.get(&term).into_iter().flatten() {
                    if self.covers(&self.membership.held[held], ty) {
                        somewhere = self.terms.or(somewhere, path);
                    }
                }
                self.restrict(somewhere);
            }
        }
    }

    /// Whether the one type plainly lies within the other, the refinements at their tops aside.
    fn covers(&self, held: &Ty<'p>, wanted: &Ty<'p>) -> bool {
        let is_covariant = |index: usize| match wanted.payload().kind {
            TyKind::Named(decl, _) => self.program[decl].parameters[index].1 == Variance::Covariant,
            TyKind::Tuple(_) => true,
            _ => false,
        };
        let has_same_head = match (&held.payload().kind, &wanted.payload().kind) {
            (TyKind::Scalar(a), TyKind::Scalar(b)) => a == b,
            _ => held.sort == wanted.sort,
        };
        // A function inside may take less than a plain type says, and `held` may have been erased.
        let may_widen = !wanted.callable;
        let part_fits = |(index, (held, wanted)): (usize, (&Ty<'p>, &Ty<'p>))| {
            (may_widen && wanted.plain || is_covariant(index))
                && refinements(wanted).all(|it| self.is_among(it, held))
                && deep(|| self.covers(held, wanted))
        };
        has_same_head && held.parts().into_iter().zip(wanted.parts()).enumerate().all(part_fits)
    }

    fn is_among(&self, wanted: Refinement, held: &Ty<'p>) -> bool {
        let mentioned = self.program.mentions(Node::Expr(wanted.predicate)).vars;
        mentioned.iter().all(|&var| var == wanted.binder || self.program[var].definition.is_some())
            && refinements(held).any(|it| it.predicate == wanted.predicate)
    }

    /// A function may have been checked on a smaller domain than a lemma gives it. There it is
    /// still some function, but its code says nothing, so the lemma is given an equal with no code.
    fn veiled(&mut self, term: Term) -> Term {
        if !self.shows_conditional_code(term) {
            return term;
        }
        let sort = self.terms.sort(term);
        let veil = *self.membership.veils.entry(term).or_insert_with(|| self.terms.fresh(sort));
        let same = self.terms.eq(veil, term);
        self.learn(same);
        veil
    }

    fn shows_conditional_code(&self, term: Term) -> bool {
        let program = self.program;
        let is_earlier = |code| {
            let mentioned = program.mentions(Node::Expr(code)).vars.into_iter();
            let mut globals = mentioned.filter(|&var| program[var].definition.is_some());
            globals.all(|var| {
                program[var].definition != Some(self.definition) && self.earlier.is_total(var)
            })
        };
        match (self.calls.code_of(term), self.terms.op(term)) {
            (Some(code), _) => !(program.is_unconditional(code) && is_earlier(code)),
            (None, Op::Construct(_) | Op::Ite) => true,
            (None, _) => false,
        }
    }

    /// Whether every value of its sort may be taken to have the type. A type variable that nothing
    /// ranges over may be taken to stand for a larger type than it does.
    pub(super) fn is_full(&mut self, ty: &Ty<'p>) -> bool {
        self.is_full_given(ty, &mut FxHashSet::default())
    }

    fn is_full_given(&mut self, ty: &Ty<'p>, assumed: &mut FxHashSet<DeclId>) -> bool {
        deep(|| match &ty.kind {
            TyKind::Refined(..) | TyKind::Scalar(Scalar::Char) => false,
            TyKind::Scalar(_) => true,
            TyKind::Var(var) => !self.modes.is_ranged_over(*var),
            TyKind::Guessed(base, _) => self.is_full_given(base, assumed),
            TyKind::Function { result, .. } => ty.plain && self.is_full_given(result, assumed),
            TyKind::Tuple(parts) => parts.iter().all(|part| self.is_full_given(part, assumed)),
            TyKind::Named(decl, parts) => {
                self.has_full_fields(*decl, assumed)
                    && parts.iter().all(|part| self.is_full_given(part, assumed))
            }
        })
    }

    fn has_full_fields(&mut self, decl: DeclId, assumed: &mut FxHashSet<DeclId>) -> bool {
        let (declared, is_outermost) = (&self.program[decl], assumed.is_empty());
        if let Some(&known) = self.membership.full_decls.get(&decl) {
            return known;
        }
        if !declared.logical {
            let is_plain = |it| matches!(it, HeapType::Pointer | HeapType::Heap);
            return matches!(declared.kind, DeclKind::Iarray)
                || self.program.heap_type(decl).is_some_and(is_plain);
        }
        if !assumed.insert(decl) {
            return true;
        }
        let program = self.program;
        let mut fields = declared.constructors().iter().flat_map(|&id| &program[id].fields);
        let is_full = fields.all(|field| {
            let ty = self.written_ty(field.ty, &super::Env::default());
            !ty.callable && self.is_full_given(&ty, assumed)
        });
        if is_outermost {
            self.membership.full_decls.insert(decl, is_full);
            assumed.clear();
        }
        is_full
    }
}

fn refinements<'t>(ty: &'t Ty) -> impl Iterator<Item = Refinement> + 't {
    let refinement = |layer: &Ty| match layer.kind {
        TyKind::Refined(_, refinement, _) => Some(refinement),
        _ => None,
    };
    ty.layers().filter_map(refinement).collect::<Vec<_>>().into_iter()
}
