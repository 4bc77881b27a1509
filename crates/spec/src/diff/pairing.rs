//! Which old name is which new one.
//!
//! A `val` or a datatype is the one at the same path, and is compared with it as an item. A
//! definition is one with the same tokens, whatever it is called, or one that is proved equal.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::deep;
use refrain_driver::Versions;
use refrain_ir::{Constant, ExprKind, Program, Token, VarId};
use refrain_typing::Subject;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Items, is_library, is_nominal};
use super::tokens::{self, Tokens, mentions};

pub struct Pairing<'i> {
    items: &'i Items,
    /// From old to new: the nominal things, and the definitions that are proved equal.
    same: IndexMap<Subject, Subject>,
    /// Equal keys mean the same.
    keys: FxHashMap<Subject, usize>,
    meanings: IndexSet<Result<Tokens, Subject>>,
    /// The first new definition that has each key.
    new_by_key: FxHashMap<usize, Subject>,
    causes: FxHashMap<Subject, Option<Cause>>,
}

/// The deepest of the things that something old rests on, and that the new version does not have.
#[derive(Clone, Copy)]
pub struct Cause {
    pub subject: Subject,
    /// It has no definition, so the old contract cannot even be read in the new version.
    pub is_lost: bool,
}

impl<'i> Pairing<'i> {
    pub fn new(versions: &Versions, items: &'i Items) -> Self {
        let (typed, program) = (&versions.typed, &versions.typed.program);
        let (mut same, mut taken) = (IndexMap::new(), FxHashSet::default());
        for old in items.old.items.values().map(|item| item.subject) {
            let Some(new) = items.partners(old).next() else { continue };
            let is_pair = is_nominal(program, old)
                && !is_library(program, old)
                && new.definition(program).is_some()
                && items.partners(old).all(|other| other == new);
            same.extend((is_pair && taken.insert(new)).then_some((old, new)));
        }
        // Types may mention each other, so all are paired until they are seen to differ.
        let mut skeletons: Vec<_> = same
            .iter()
            .map(|(&old, &new)| (old, [old, new].map(|it| tokens::skeleton(typed, it))))
            .collect();
        loop {
            let partner = |old| same.get(&old).copied();
            let differing =
                skeletons.extract_if(.., |(_, [old, new])| !reads_as(old, new, partner));
            let differing: FxHashSet<Subject> = differing.map(|(old, _)| old).collect();
            if differing.is_empty() {
                break;
            }
            same.retain(|old, _| !differing.contains(old));
        }
        let (keys, meanings, new_by_key, causes) = Default::default();
        let mut pairing = Pairing { items, same, keys, meanings, new_by_key, causes };
        pairing.equate(program, []);
        pairing
    }

    /// Takes old definitions to be these new ones from now on, and works out what follows.
    pub fn equate(
        &mut self,
        program: &Program,
        proved: impl IntoIterator<Item = (Subject, Subject)>,
    ) {
        self.same.extend(proved);
        (self.keys, self.new_by_key, self.causes) = Default::default();
        let items = self.items;
        for &new in &items.new.reached {
            let key = self.key(program, new);
            self.new_by_key.entry(key).or_insert(new);
        }
        items.old.reached.iter().for_each(|&old| _ = self.cause(program, old));
    }

    /// Each new name with the old one that it stands for.
    pub fn pairs(&self) -> Vec<[Subject; 2]> {
        let defined =
            self.items.old.reached.iter().filter(|old| self.items.codes.contains_key(old));
        let twins = defined.filter_map(|&old| Some([self.twin(old)?, old]));
        self.same.iter().map(|(&old, &new)| [new, old]).chain(twins).collect()
    }

    /// The new definition that means the same, at the same path if there is a choice.
    pub fn twin(&self, old: Subject) -> Option<Subject> {
        let key = self.keys.get(&old)?;
        let mut partners = self.items.partners(old);
        partners.find(|new| self.keys.get(new) == Some(key)).or(self.new_by_key.get(key).copied())
    }

    pub fn is_pair(&self, old: Subject, new: Subject) -> bool {
        old == new || self.same.get(&old) == Some(&new)
    }

    pub fn mean_the_same(&mut self, program: &Program, old: &[Token], new: &[Token]) -> bool {
        self.resolved(program, old) == self.resolved(program, new)
    }

    pub fn has_same_skeleton(&self, versions: &Versions, old: Subject, new: Subject) -> bool {
        let [old, new] = [old, new].map(|it| tokens::skeleton(&versions.typed, it));
        reads_as(&old, &new, |old| self.same.get(&old).copied())
    }

    /// The definitions whose own text is not what it was, each with its new self.
    pub fn rewritten(&self) -> Vec<(Subject, Subject)> {
        let Items { old, codes, .. } = self.items;
        let partner = |old| self.items.partners(old).next().or_else(|| self.twin(old));
        let changed = |&old: &Subject| {
            let new = self
                .items
                .partners(old)
                .next()
                .filter(|new| self.keys.get(new) != self.keys.get(&old))?;
            (!reads_as(codes.get(&old)?, codes.get(&new)?, partner)).then_some((old, new))
        };
        old.reached.iter().filter_map(changed).collect()
    }

    pub fn cause_among(&self, mentioned: impl Iterator<Item = Subject>) -> Option<Cause> {
        mentioned.filter_map(|it| *self.causes.get(&it)?).min_by_key(|cause| !cause.is_lost)
    }

    fn cause(&mut self, program: &Program, old: Subject) -> Option<Cause> {
        if let Some(&known) = self.causes.get(&old) {
            return known;
        }
        let (items, key) = (self.items, self.key(program, old));
        let cause = if self.same.contains_key(&old) || !items.paths.contains_key(&old) {
            None
        } else if let Some(definition) = self.definition(program, old) {
            mentions(definition).for_each(|used| _ = deep(|| self.cause(program, used)));
            // A law of `f` is no longer one once a later `f` hides it.
            let is_kept = self.new_by_key.contains_key(&key)
                && items.partners(old).all(|new| self.key(program, new) == key);
            let own = (!is_kept).then_some(Cause { subject: old, is_lost: false });
            self.cause_among(mentions(definition)).or(own)
        } else {
            let is_shared = is_library(program, old) || items.new.reached.contains(&old);
            (!is_shared).then_some(Cause { subject: old, is_lost: true })
        };
        self.causes.insert(old, cause);
        cause
    }

    /// The code of a value, or what an abbreviation stands for.
    fn definition(&self, program: &Program, subject: Subject) -> Option<&'i Tokens> {
        match subject {
            _ if is_nominal(program, subject) || is_library(program, subject) => None,
            Subject::Value(_) => self.items.codes.get(&subject),
            _ => self.items.contracts.get(&subject),
        }
    }

    fn key(&mut self, program: &Program, subject: Subject) -> usize {
        if let Some(&known) = self.keys.get(&subject) {
            return known;
        }
        let own = self.same.get(&subject).copied().unwrap_or(subject);
        let meaning = self.definition(program, own).ok_or(own).map(|definition| {
            let mut tokens = deep(|| self.resolved(program, definition));
            // Two runs of the same code can give two values.
            if matches!(own, Subject::Value(var) if is_computed(program, var)) {
                tokens.push(Token::Constant(Constant::String(
                    self.items.name(own).as_bytes().into(),
                )));
            }
            tokens
        });
        let (key, _) = self.meanings.insert_full(meaning);
        self.keys.insert(subject, key);
        key
    }

    fn resolved(&mut self, program: &Program, tokens: &[Token]) -> Tokens {
        let resolve = |token: &Token| match tokens::subject(token) {
            Some(subject) => Token::Note("key", self.key(program, subject)),
            None => token.clone(),
        };
        tokens.iter().map(resolve).collect()
    }
}

/// Whether the tokens are equal, once each old name that has a partner is read as that.
pub fn reads_as(
    old: &[Token],
    new: &[Token],
    partner: impl Fn(Subject) -> Option<Subject>,
) -> bool {
    let is_equal = |(old, new): (&Token, &Token)| match tokens::subject(old) {
        Some(name) => {
            old == new || partner(name).is_some_and(|it| tokens::subject(new) == Some(it))
        }
        None => old == new,
    };
    old.len() == new.len() && old.iter().zip(new).all(is_equal)
}

fn is_computed(program: &Program, var: VarId) -> bool {
    program.top_level_binding(var).is_none_or(|binding| {
        let value = &program[binding.value].kind;
        !matches!(value, ExprKind::Lambda(_) | ExprKind::Var(_) | ExprKind::Constant(_))
    })
}
