//! What has to be asked about each item, and the verdict that the answers give.

use refrain_diagnostics::Span;
use refrain_driver::Versions;
use refrain_ir::{DeclId, DeclKind, Facets, VarId, Variance};
use refrain_typing::{Namespace, Subject};
use rustc_hash::FxHashMap;

use super::items::{Item, Items, Path, declaration, is_library, is_nominal, is_shown};
use super::pairing::Pairing;
use super::proof::{Answer, Claims, Inquiry};
use super::tokens::{self, mentions};
use super::{Change, Verdict, excerpt, laws};

const NEW: usize = Versions::NEW;
const OLD: usize = Versions::OLD;

/// A change whose verdict may still wait for proofs.
pub struct Case {
    pub change: Change,
    /// Whether the new version is at least as strong, and whether the old one is.
    inquiries: Option<[Inquiry; 2]>,
    /// Why it is a loss even if it is stronger.
    narrows: Option<String>,
    /// It promised nothing, so it may become something else.
    is_free: bool,
}

pub struct Comparer<'a, 'i> {
    pub versions: &'a Versions,
    pub items: &'i Items,
    pub pairing: &'a mut Pairing<'i>,
    pub claims: &'a mut Claims,
    /// For each old type that a client has to give, an item that takes it. Filled when first needed.
    pub takers: Option<FxHashMap<DeclId, &'i str>>,
}

impl Comparer<'_, '_> {
    /// Those that are unchanged are left out. `is_retired` picks paths that are no longer in use.
    pub fn cases(&mut self, is_retired: impl Fn(&str) -> bool) -> Vec<Case> {
        let Items { old, new, .. } = self.items;
        let gone =
            old.items.keys().filter(|path| !new.items.contains_key(*path) && !is_retired(&path.0));
        let paths = new.items.keys().chain(gone);
        paths.filter_map(|path| self.case(path, old.items.get(path), new.items.get(path))).collect()
    }

    fn case(&mut self, path: &Path, old: Option<&Item>, new: Option<&Item>) -> Option<Case> {
        let (versions, program) = (self.versions, &self.versions.typed.program);
        let item = new.or(old)?;
        let change = Change {
            name: path.0.clone(),
            kind: match path.1 {
                Namespace::Value => "value",
                Namespace::Type => "type",
                Namespace::Constructor => "exception",
                _ => "module",
            },
            verdict: Verdict::Unknown,
            ok: false,
            old: old.and_then(|it| excerpt::of(versions, it.subject)),
            new: new.and_then(|it| excerpt::of(versions, it.subject)),
            reasons: Vec::new(),
            witnesses: Vec::new(),
        };
        let is_free =
            old.is_some_and(|old| !self.is_promise(old.subject)) && item.asked_by.is_none();
        let case = Case { change, inquiries: None, narrows: None, is_free };
        let is_own = item.subject.definition(program).is_none_or(|id| !program[id].library);
        let is_listed = item.is_exported && item.subject != Subject::Functor;
        match (old, new) {
            (Some(old), Some(new)) => self.kept(case, old, new),
            _ if !is_listed => None,
            (Some(old), None) if old.asked_by.is_some() => {
                is_own.then(|| case.settled(Verdict::Removed, true, "the functor asks for less"))
            }
            (Some(_), None) if is_free => {
                is_own.then(|| case.settled(Verdict::Removed, true, "it had no specification"))
            }
            (Some(_), None) => Some(case.settled(Verdict::Removed, false, "")),
            _ if self.is_new_demand(item) => {
                Some(case.settled(Verdict::Added, false, "the functor asks more of its argument"))
            }
            _ => is_own.then(|| case.settled(Verdict::Added, true, "")),
        }
    }

    fn is_new_demand(&self, item: &Item) -> bool {
        let existed = |functor: &String| {
            self.items.old.items.contains_key(&(functor.clone(), Namespace::Module))
        };
        item.asked_by.as_ref().is_some_and(existed)
            && !is_shown(&self.versions.typed.program, item.subject)
    }

    /// Whether it claims more than a plain type, or a signature declares it.
    fn is_promise(&self, subject: Subject) -> bool {
        let (program, sources) = (&self.versions.typed.program, &self.versions.sources);
        let Some((_, span, _)) = declaration(program, subject) else { return true };
        let is_declared = match subject {
            Subject::Value(var) => program.is_hidden(var) || is_shown(program, subject),
            Subject::Type(decl) => matches!(program[decl].kind, DeclKind::Sealed(_)),
            _ => false,
        };
        let is_marked = |(word, has): &(&str, bool)| *has && *word != REAL;
        is_declared
            || sources[span.file].name.ends_with(".mli")
            || self.items.has_claim(subject)
            || self.promises(subject).iter().any(is_marked)
    }

    /// An item that both versions have.
    fn kept(&mut self, mut case: Case, old: &Item, new: &Item) -> Option<Case> {
        let (items, program) = (self.items, &self.versions.typed.program);
        let pair @ [after, before] = [new.subject, old.subject];
        if pair.contains(&Subject::Broken) {
            return Some(case.settled(Verdict::Unknown, false, "its old version has an error"));
        }
        if after == before || !old.is_exported && !is_nominal(program, before) {
            return None;
        }
        let (_, span, _) = declaration(program, after)?;
        let is_type = !matches!(before, Subject::Value(_));
        let is_same_type = match is_nominal(program, before) {
            true => self.pairing.is_pair(before, after),
            false => self.pairing.has_same_skeleton(self.versions, before, after),
        };
        if is_type && !is_same_type {
            let was_abstract = matches!(before, Subject::Type(decl) if matches!(program[decl].kind, DeclKind::Sealed(_)));
            return Some(case.misfit(match was_abstract {
                true => "it is no longer the same abstract type",
                false => "it is declared in another way",
            }));
        }

        let contract = &items.contracts[&before];
        let mut subjects = match before {
            Subject::Value(var) => laws::subjects(program, self.versions.typed.contract(var)),
            _ => Default::default(),
        };
        subjects
            .retain(|&var| !is_library(program, Subject::Value(var)) && !program.is_hidden(var));
        if let Some(reason) = self.obstacle(before, subjects.iter().copied()) {
            return Some(case.settled(Verdict::Unknown, false, &reason));
        }
        let lacks = self.lacks(pair);
        let is_same = self.pairing.mean_the_same(program, contract, &items.contracts[&after]);
        if is_same && lacks == [None, None] {
            return None;
        }
        if let Some(cause) = self.pairing.cause_among(mentions(contract)) {
            case.change
                .reasons
                .push(format!("it rests on `{}`, which changed", items.name(cause.subject)));
        }

        let twin = |old| match self.pairing.twin(Subject::Value(old))? {
            Subject::Value(new) => Some([new, old]),
            _ => None,
        };
        let opaque: Vec<_> = subjects.into_iter().filter_map(twin).collect();
        let mut inquiries = lacks.map(|lack| Inquiry { lack, parts: Vec::new() });
        if !is_same {
            self.ask(&mut inquiries, pair, &opaque, span);
            case.narrows = self.narrowing(before, new.asked_by.is_some());
        }
        if new.asked_by.is_some() {
            inquiries.reverse();
            case.change.reasons.push("the functor asks it of its argument".into());
        }
        Some(Case { inquiries: Some(inquiries), ..case })
    }

    /// Why no proof about the old item could say anything of the new version.
    fn obstacle(&self, old: Subject, subjects: impl Iterator<Item = VarId>) -> Option<String> {
        let (items, program) = (self.items, &self.versions.typed.program);
        let cause = self.pairing.cause_among(mentions(&items.contracts[&old]));
        if let Some(cause) =
            cause.filter(|it| it.is_lost && matches!(it.subject, Subject::Value(_)))
        {
            return Some(format!(
                "it rests on `{}`, which is gone or has another type",
                items.name(cause.subject)
            ));
        }
        if let Some(cause) = self.pairing.cause_among(subjects.map(Subject::Value)) {
            return Some(format!(
                "it is a law that rests on `{}`, which changed",
                items.name(cause.subject)
            ));
        }
        let is_promised = is_shown(program, old) && !items.is_relied_on(old);
        let cause = self.pairing.cause_among([old].into_iter()).filter(|_| is_promised)?;
        Some(format!(
            "clients can see the definition of `{}`, which changed",
            items.name(cause.subject)
        ))
    }

    /// Adds the claims that each version is at least as strong as the other.
    fn ask(
        &mut self,
        inquiries: &mut [Inquiry; 2],
        pair: [Subject; 2],
        opaque: &[[VarId; 2]],
        span: Span,
    ) {
        let (typed, program) = (&self.versions.typed, &self.versions.typed.program);
        let mut parts = vec![pair];
        if let [Subject::Type(new), Subject::Type(old)] = pair
            && is_nominal(program, pair[OLD])
        {
            let constructors = program[new].constructors().iter().zip(program[old].constructors());
            parts = constructors.map(|(&new, &old)| [new, old].map(Subject::Constructor)).collect();
            parts.retain(|part| {
                let [new, old] = part.map(|it| tokens::contract(typed, it));
                !self.pairing.mean_the_same(program, &old, &new)
            });
        }
        for version in [NEW, OLD] {
            // The stronger type is the one whose constructors ask for more.
            let given = if matches!(pair[OLD], Subject::Value(_)) { version } else { 1 - version };
            inquiries[version]
                .parts
                .extend(parts.iter().map(|&part| self.claims.add(given, part, opaque, span)));
        }
    }

    /// Other items are compared as if a datatype were the same, so it must answer for them.
    fn narrowing(&mut self, old: Subject, is_asked: bool) -> Option<String> {
        let (items, program) = (self.items, &self.versions.typed.program);
        let Subject::Type(decl) = old else { return None };
        if !is_nominal(program, old) {
            return None;
        } else if is_asked {
            return Some("an argument must declare it in the same way".into());
        }
        let quantifies = |it: &Subject| {
            items
                .codes
                .get(it)
                .into_iter()
                .chain(items.contracts.get(it))
                .any(|it| tokens::has_quantifier(it))
        };
        let mut subjects = items.old.items.values().map(|item| item.subject);
        if let Some(subject) = subjects.find(quantifies) {
            return Some(format!(
                "it has fewer values, and `{}` may quantify over them",
                items.name(subject)
            ));
        }
        let takers = self.takers.get_or_insert_with(|| {
            let mut takers = FxHashMap::default();
            for ((path, _), item) in items.old.items.iter().rev() {
                if let Subject::Value(var) = item.subject {
                    takers.extend(
                        laws::taken(program, program[var].shape)
                            .into_iter()
                            .map(|it| (it, &**path)),
                    );
                }
            }
            takers
        });
        Some(format!("it has fewer values, so `{}` accepts less", takers.get(&decl)?))
    }

    /// For the new version and for the old, a promise that only the other makes.
    fn lacks(&self, pair: [Subject; 2]) -> [Option<String>; 2] {
        let mut promises = pair.map(|it| self.promises(it));
        if let [Some(new), Some(old)] = pair.map(|it| self.inferred_promises(it))
            && self.is_promise(pair[OLD])
        {
            promises[NEW].extend(new);
            promises[OLD].extend(old);
        }
        [(NEW, "no longer"), (OLD, "now")].map(|(version, when)| {
            let mut both = promises[version].iter().zip(&promises[1 - version]);
            let ((word, _), _) = both.find(|(own, other)| other.1 && !own.1)?;
            Some(format!("it is {when} {word}"))
        })
    }

    /// With no signature in between, clients rely on the modes that are inferred.
    fn inferred_promises(&self, subject: Subject) -> Option<Vec<(&'static str, bool)>> {
        let program = &self.versions.typed.program;
        let Subject::Value(var) = subject else { return None };
        let modes =
            self.versions.modes.inferred(program, var).filter(|_| !program.is_hidden(var))?;
        let mut promises = vec![("portable", !modes.is_nonportable)];
        for words in &modes.parameters {
            promises.extend([
                ("able to take an aliased argument", !words.contains(&"unique")),
                ("able to take an argument that is not portable", !words.contains(&"portable")),
            ]);
        }
        Some(promises)
    }

    /// What an item can promise outside its type, and whether it does.
    fn promises(&self, subject: Subject) -> Vec<(&'static str, bool)> {
        let (typed, program) = (&self.versions.typed, &self.versions.typed.program);
        match subject {
            Subject::Value(var) => {
                let binding = program.top_level_binding(var);
                let (modes, terminates) =
                    binding.map(|it| (it.modes, it.terminates)).unwrap_or_default();
                vec![
                    ("`total`", modes.total),
                    ("known to terminate", modes.total || terminates),
                    ("limited in its cost", binding.is_some_and(|it| it.cost.is_some())),
                    ("limited in what it raises", modes.total || program.raises(var).is_some()),
                    (REAL, !modes.ghost),
                    (
                        "`portable`",
                        modes.total || modes.ownership.affirmed.intersects(Facets::PORTABLE),
                    ),
                ]
            }
            Subject::Type(decl) => {
                let mut promises = vec![("`private`", typed.is_private(decl))];
                if let DeclKind::Sealed(kind) = program[decl].kind {
                    promises.extend([
                        ("free of functions", kind.no_function),
                        ("immutable", kind.immutable),
                        ("logical", kind.logical),
                        ("immediate", kind.immediate),
                        ("free of resources", kind.no_resource),
                    ]);
                    for &(_, variance) in &program[decl].parameters {
                        let is = |wanted: Variance| variance.join(wanted) == wanted;
                        promises.extend([
                            ("covariant", is(Variance::Covariant)),
                            ("contravariant", is(Variance::Contravariant)),
                        ]);
                    }
                }
                promises
            }
            _ => Vec::new(),
        }
    }
}

/// Of a value that is not ghost, as nearly all are.
const REAL: &str = "usable in running code";

impl Case {
    fn settled(mut self, verdict: Verdict, ok: bool, reason: &str) -> Case {
        (self.change.verdict, self.change.ok) = (verdict, ok);
        self.change.reasons.extend((!reason.is_empty()).then(|| reason.to_owned()));
        self
    }

    fn misfit(self, reason: &str) -> Case {
        match self.is_free {
            true => self.settled(
                Verdict::Incomparable,
                true,
                &format!("{reason}, but it had no specification"),
            ),
            false => self.settled(Verdict::Incomparable, false, reason),
        }
    }

    pub fn decide(mut self, answer: impl Fn(&Inquiry) -> Answer) -> Change {
        let Some(inquiries) = self.inquiries.take() else { return self.change };
        let answers = inquiries.each_ref().map(answer);
        let verdict = match &answers {
            [Answer::Misfit, _] => return self.misfit("its plain type changed").change,
            [Answer::Yes, Answer::Yes] => Verdict::Equivalent,
            [Answer::Yes, _] if self.narrows.is_some() => Verdict::Incomparable,
            [Answer::Yes, _] => Verdict::Stronger,
            [Answer::Unknown(_), _] => Verdict::Unknown,
            [_, Answer::Yes] => Verdict::Weaker,
            [_, Answer::Unknown(_)] => Verdict::Unknown,
            _ => Verdict::Incomparable,
        };
        let change = &mut self.change;
        (change.verdict, change.ok) =
            (verdict, matches!(verdict, Verdict::Equivalent | Verdict::Stronger));
        if let [Answer::Yes, _] = answers {
            change.reasons.extend(self.narrows.filter(|_| !change.ok));
        } else if let [Answer::Unknown(why), _] = &answers {
            change.reasons.push(why.clone());
        }
        for answer in answers {
            match answer {
                Answer::Lacks(reason) => change.reasons.push(reason),
                Answer::Refuted(witness) => change.witnesses.push(witness),
                Answer::Yes | Answer::Misfit | Answer::Unknown(_) => {}
            }
        }
        self.change
    }
}
