//! `[@@auto]` lemmas. An instance is a ghost call, made only where each argument has its type.
//!
//! A lemma is looked at only once the definition has used a function that it mentions, and the types
//! of that use suggest the lemma's own.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::{Span, deep};
use refrain_ir::{DefId, Instance, Scalar, Shape, ShapeId, TypeVarId, VarId};
use refrain_logic::{Sort, Term};

use super::{Env, Executor, FactId, InHand, Stance, Template, Ty, TyKind, Val};
use crate::Status;

/// The most choices of types for one lemma.
const MOST_TYPINGS: usize = 12;

/// A lemma at one choice of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LawId(usize);

/// The sort of each type, and whether the type fills it.
type TypesKey = Vec<(Sort, bool)>;

#[derive(Default)]
pub struct Lemmas<'p> {
    /// The types at which each function that some lemma mentions has been used.
    uses: IndexMap<VarId, IndexMap<TypesKey, Vec<Ty<'p>>>>,
    has_new_use: bool,
    laws: IndexMap<(VarId, TypesKey), Rc<[Ty<'p>]>>,
    /// The lemmas that were instantiated, and are only tested or trusted.
    pub relied_on: IndexSet<DefId>,
}

type Typing<'p> = IndexMap<TypeVarId, Ty<'p>>;

impl<'p> Executor<'p> {
    /// The lemmas in force here that mention a function, and that have no error.
    pub fn lemmas_about(&self, function: VarId) -> Vec<VarId> {
        let in_scope = self.program.lemmas_in_scope(self.definition);
        let is_usable = |lemma: &VarId| {
            in_scope.binary_search(lemma).is_ok()
                && match self.earlier.status(self.home(*lemma)) {
                    Status::Proved => true,
                    // Totality has no status, so it can rest on nothing less than a proof.
                    Status::Tested | Status::Trusted => self.on_trial.is_none(),
                    _ => false,
                }
        };
        self.modes.lemmas_about(function).iter().copied().filter(is_usable).collect()
    }

    /// Notes that a proof uses a lemma, whose status then passes to this definition.
    pub fn rely_on(&mut self, lemma: VarId) {
        let home = self.home(lemma);
        if self.earlier.status(home) != Status::Proved {
            self.lemmas.relied_on.insert(home);
        }
    }

    fn home(&self, lemma: VarId) -> DefId {
        self.program[lemma].definition.expect("an automatic lemma is top-level")
    }

    pub(super) fn note_use(&mut self, function: VarId, types: &[Ty<'p>]) {
        if self.calls.is_lazy
            || self.points.is_none() && self.modes.lemmas_about(function).is_empty()
        {
            return;
        }
        let types: Vec<_> = types.iter().map(|ty| self.erase(ty)).collect();
        let key = self.types_key(&types);
        let uses = self.lemmas.uses.entry(function).or_default();
        self.lemmas.has_new_use |= uses.insert(key, types).is_none();
    }

    pub fn has_used(&self, function: VarId) -> bool {
        self.lemmas.uses.contains_key(&function)
    }

    fn types_key(&mut self, types: &[Ty<'p>]) -> TypesKey {
        types.iter().map(|ty| (ty.sort, self.is_full(ty))).collect()
    }

    /// Each lemma that may bear on the code so far, at each choice of types.
    pub fn laws(&mut self) -> impl Iterator<Item = LawId> + use<> {
        if std::mem::take(&mut self.lemmas.has_new_use) {
            let used = self.lemmas.uses.keys();
            let lemmas: IndexSet<_> = used.flat_map(|&it| self.lemmas_about(it)).collect();
            for lemma in lemmas {
                for types in self.typings(lemma) {
                    let key = (lemma, self.types_key(&types));
                    self.lemmas.laws.entry(key).or_insert(types);
                }
            }
        }
        (0..self.lemmas.laws.len()).map(LawId)
    }

    /// The choices of types under which a lemma's calls are at types that are in use.
    pub fn typings(&mut self, lemma: VarId) -> Vec<Rc<[Ty<'p>]>> {
        let (subjects, generics) = (self.program.subjects(lemma), &self.program[lemma].generics);
        let mut typings = vec![Typing::new()];
        for subject in subjects {
            let open = typings.iter().filter(|typing| typing.len() < generics.len());
            let longer: Vec<_> = open.flat_map(|typing| self.extensions(typing, subject)).collect();
            for typing in longer {
                let is_same = |known: &Typing<'p>| {
                    known.len() == typing.len()
                        && known
                            .iter()
                            .all(|(var, ty)| typing.get(var).is_some_and(|it| it.sort == ty.sort))
                };
                if typings.len() < 4 * MOST_TYPINGS && !typings.iter().any(is_same) {
                    typings.push(typing);
                }
            }
        }
        let whole = |typing: Typing<'p>| {
            generics.iter().map(|generic| typing.get(generic).cloned()).collect::<Option<Rc<[_]>>>()
        };
        let typings = typings.into_iter().filter_map(whole);
        typings.filter(|types| self.admits(lemma, types)).take(MOST_TYPINGS).collect()
    }

    fn extensions(&self, typing: &Typing<'p>, subject: &Instance) -> Vec<Typing<'p>> {
        let uses = self.lemmas.uses.get(&subject.var).into_iter().flat_map(IndexMap::values);
        let extended = |types: &Vec<Ty<'p>>| {
            let mut typing = typing.clone();
            let mut pairs = subject.shapes.iter().zip(types);
            pairs.all(|(&shape, ty)| self.fits(shape, ty, &mut typing)).then_some(typing)
        };
        uses.filter_map(extended).collect()
    }

    /// Any types would be sound, so this need only be a good guess.
    pub(super) fn fits(&self, shape: ShapeId, ty: &Ty<'p>, typing: &mut Typing<'p>) -> bool {
        let parts = match (&self.program[shape], &ty.kind) {
            (Shape::Var(var), _) => {
                return typing.entry(*var).or_insert(ty.clone()).sort == ty.sort;
            }
            (Shape::Scalar(_), TyKind::Scalar(_)) => Vec::new(),
            (Shape::Named(wanted, parts), TyKind::Named(decl, _)) if wanted == decl => {
                parts.clone()
            }
            (Shape::Tuple(parts), TyKind::Tuple(_)) => parts.clone(),
            (&Shape::Arrow(_, from, to), TyKind::Function { .. }) => vec![from, to],
            _ => return false,
        };
        parts.into_iter().zip(ty.parts()).all(|(part, ty)| deep(|| self.fits(part, ty, typing)))
    }

    /// The rules on instances that the mode checker would apply to a written call, and one more. A
    /// function may be used outside its domain here, so it must have values to give there.
    fn admits(&mut self, lemma: VarId, types: &[Ty<'p>]) -> bool {
        let program = self.program;
        let typing = program[lemma].generics.iter().copied().zip(types.iter().cloned());
        let takes_function = !self.callable_parameters(lemma, &Env::default()).is_empty();
        let functions = self.callable_parameters(lemma, &Env::default().with_types(typing));
        let have_values = functions.iter().all(|function| self.is_full(function));
        program[lemma].generics.iter().zip(types).all(|(&generic, ty)| {
            (!self.modes.is_ranged_over(generic) || self.may_be_ranged_over(ty))
                && (!takes_function || !ty.callable && (have_values || self.is_full(ty)))
        })
    }

    fn callable_parameters(&mut self, lemma: VarId, env: &Env<'p>) -> Vec<Ty<'p>> {
        let (mut ty, mut found) = (self.shape_ty(self.program[lemma].shape, env), Vec::new());
        while let [parameter, result] = ty.parts()[..] {
            found.extend(parameter.callable.then(|| parameter.clone()));
            ty = result.clone();
        }
        found
    }

    fn may_be_ranged_over(&mut self, ty: &Ty<'p>) -> bool {
        let own = match ty.kind {
            TyKind::Var(var) => self.modes.is_ranged_over(var),
            TyKind::Scalar(scalar) => scalar != Scalar::Char,
            TyKind::Named(decl, _) => {
                let mut constructors = self.program[decl].constructors().iter();
                self.program[decl].is_transparent()
                    && !constructors.any(|&id| self.program[id].has_mutable_field())
            }
            _ => true,
        };
        own && !ty.callable && ty.parts().into_iter().all(|it| deep(|| self.may_be_ranged_over(it)))
    }

    fn law(&self, LawId(law): LawId) -> (VarId, Rc<[Ty<'p>]>) {
        let (&(lemma, _), types) = self.lemmas.laws.get_index(law).expect("it was listed");
        (lemma, types.clone())
    }

    /// Naming a lemma teaches nothing, so no fact is kept.
    fn lemma_value(&mut self, lemma: VarId, types: &[Ty<'p>]) -> Val<'p> {
        self.isolated(|it| it.variable_at(lemma, types.to_vec(), &Env::default(), Span::default()))
    }

    /// The lemma as a function, if its status would not pass to a proof that uses it.
    pub fn proved_law(&mut self, law: LawId) -> Option<Term> {
        let (lemma, types) = self.law(law);
        let value = self.lemma_value(lemma, &types);
        (self.earlier.status(self.home(lemma)) == Status::Proved).then_some(value.term)
    }

    pub fn law_template(&mut self, law: LawId) -> Template {
        let (lemma, types) = self.law(law);
        self.lemma_template(lemma, &types)
    }

    pub fn lemma_template(&mut self, lemma: VarId, types: &[Ty<'p>]) -> Template {
        let (mut template, mut variables) = (Template::default(), Vec::new());
        self.sketch(&mut template, true, |this| {
            let mut ty = this.lemma_value(lemma, types).ty;
            while let TyKind::Function { parameter, .. } = &ty.payload().kind {
                let variable = this.fresh(parameter.sort);
                variables.push(variable);
                let argument = this.narrow(variable, parameter, None);
                ty = this.result_ty(&ty, &argument);
            }
            let unit = this.unit();
            this.narrow(unit, &ty, None).term
        });
        Template { variables, ..template }
    }

    pub fn law_facts(
        &mut self,
        law: LawId,
        arguments: &[Term],
        in_hand: &InHand,
    ) -> Option<FactId> {
        let (lemma, types) = self.law(law);
        self.lemma_facts(lemma, &types, arguments, in_hand)
    }

    /// What a call of the lemma would teach, on the condition that it could be made.
    pub fn lemma_facts(
        &mut self,
        lemma: VarId,
        types: &[Ty<'p>],
        arguments: &[Term],
        in_hand: &InHand,
    ) -> Option<FactId> {
        self.apart(Term::TRUE, Stance::Trusting, |this| {
            let mut ty = this.lemma_value(lemma, types).ty;
            for &argument in arguments {
                let argument = this.narrow(argument, &this.parameter_ty(&ty), Some(in_hand));
                if this.scope.path == Term::FALSE {
                    return None;
                }
                ty = this.result_ty(&ty, &argument);
            }
            this.rely_on(lemma);
            this.arbitrary(ty, Span::default());
            this.scope.known
        })
    }
}
