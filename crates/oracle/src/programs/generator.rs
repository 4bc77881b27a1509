//! Makes a well-typed program from a seed, by filling the holes of the templates in `rules.txt`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;

use super::types::{self, Bindings};

const DEPTH: usize = 3;
/// One expression in this many is changed in a mutant.
const MUTATION_ODDS: u64 = 30;

struct Rule {
    kind: &'static str,
    ty: &'static str,
    template: &'static str,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |line: &'static str| {
        let (kind, rest) = line.split_once(' ')?;
        let (ty, template) = rest.split_once(' ')?;
        (kind != "#").then_some(Rule { kind, ty, template })
    };
    include_str!("rules.txt").lines().filter_map(rule).collect()
});

/// Names with their types.
type Scope = Vec<(String, String)>;

/// The body of a module. Each expression has a seed of its own, so pruning one leaves the rest alone.
#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub text: String,
    is_mutant: bool,
    pruned: BTreeSet<u64>,
    /// The seeds of the expressions that can still be pruned.
    branches: Vec<u64>,
    names: usize,
    top_level: Scope,
    /// What the latest pattern binds.
    bound: Scope,
}

impl Program {
    /// A mutant has some expressions of another type than their place asks for, so it may be ill-typed.
    pub fn new(seed: u64, is_mutant: bool) -> Self {
        Self::without(seed, is_mutant, BTreeSet::new())
    }

    fn without(seed: u64, is_mutant: bool, pruned: BTreeSet<u64>) -> Self {
        let (text, branches, top_level, bound) = Default::default();
        let mut it =
            Program { seed, text, is_mutant, pruned, branches, names: 0, top_level, bound };
        let rng = &mut Rng::with_seed(seed);
        for _ in 0..rng.usize(..3) {
            it.item("item", DEPTH - 1, rng);
        }
        if is_mutant {
            it.item("item", DEPTH, rng);
        } else {
            it.item("last", DEPTH + 1, rng);
        }
        it
    }

    /// This program with one expression replaced by a leaf, in every way.
    pub fn smaller(&self) -> impl Iterator<Item = Program> {
        let pruned = |&branch| &self.pruned | &BTreeSet::from([branch]);
        let all = self.branches.iter().map(pruned);
        all.map(|pruned| Self::without(self.seed, self.is_mutant, pruned))
            .filter(|it| it.text.len() < self.text.len())
    }

    fn item(&mut self, kind: &str, depth: usize, rng: &mut Rng) {
        let text = self.by_rule(kind, "u", &self.top_level.clone(), depth, rng);
        self.text += &format!("  {}\n", text.trim_end());
    }

    fn expression(&mut self, ty: &str, scope: &Scope, depth: usize, seed: u64) -> String {
        let rng = &mut Rng::with_seed(seed);
        if self.is_mutant && seed.is_multiple_of(MUTATION_ODDS) {
            return match rng.choice(scope) {
                Some((name, _)) if rng.bool() => name.clone(),
                _ if rng.bool() => "(raise Stop)".into(),
                _ => self.constant(&types::random(rng, 1, true), rng),
            };
        }
        let is_leaf = depth == 0 || self.pruned.contains(&seed);
        if !self.pruned.contains(&seed) {
            self.branches.push(seed);
        }
        let named: Vec<_> = scope.iter().filter(|it| it.1 == ty).collect();
        let gives_it = |it: &&(String, String)| {
            it.1.strip_prefix('F').is_some_and(|it| types::split(it).1 == ty)
        };
        let functions: Vec<_> = scope.iter().filter(gives_it).collect();
        if is_leaf || rng.u8(..5) == 0 {
            let leaf = match rng.choice(named) {
                Some((name, _)) if rng.u8(..5) > 0 => name.clone(),
                _ => self.by_rule("value", ty, scope, 0, rng),
            };
            let is_loud = !self.pruned.contains(&seed) && rng.u8(..3) == 0;
            return if is_loud { format!("(say \"{}\" {leaf})", rng.uppercase()) } else { leaf };
        }
        match (rng.choice(functions), rng.u8(..8)) {
            (Some((name, function)), 0..4) => {
                let parameter = types::split(&function[1..]).0;
                format!("({name} {})", self.expression(parameter, scope, depth - 1, rng.u64(..)))
            }
            (_, 4) => self.by_rule("value", ty, scope, depth, rng),
            _ => self.by_rule("expr", ty, scope, depth, rng),
        }
    }

    fn constant(&mut self, ty: &str, rng: &mut Rng) -> String {
        self.by_rule("value", ty, &Scope::new(), 0, rng)
    }

    fn pattern(&mut self, ty: &str, may_fail: bool, rng: &mut Rng) -> String {
        let can_fail = !ty.starts_with(['u', 'R', 'F']);
        match rng.u8(..4) {
            1.. if may_fail && can_fail => self.by_rule("partial", ty, &Scope::new(), 0, rng),
            1 => self.by_rule("total", ty, &Scope::new(), 0, rng),
            _ => self.bind(ty),
        }
    }

    fn bind(&mut self, ty: &str) -> String {
        self.names += 1;
        let name = format!("p{}", self.names);
        self.bound.push((name.clone(), ty.into()));
        name
    }

    fn by_rule(
        &mut self,
        kind: &str,
        ty: &str,
        scope: &Scope,
        depth: usize,
        rng: &mut Rng,
    ) -> String {
        // Rules for any type are the most numerous, and would crowd out the others.
        let prefers_own = rng.bool();
        let fitting = RULES.iter().filter(|rule| rule.kind == kind);
        let mut fitting: Vec<_> =
            fitting.filter_map(|rule| Some((rule, types::matching(rule.ty, ty)?))).collect();
        let is_own = |(rule, _): &(&Rule, Bindings)| !rule.ty.starts_with(types::is_variable);
        if prefers_own && fitting.iter().any(is_own) {
            fitting.retain(is_own);
        }
        let (rule, mut bindings) = fitting.swap_remove(rng.usize(..fitting.len()));
        for variable in "TXYDE".chars() {
            let at_hand =
                rng.choice(scope).filter(|it| it.1.len() < 5 && types::admits(variable, &it.1));
            let other = match at_hand {
                Some((_, ty)) if rng.bool() => ty.clone(),
                _ => types::random(
                    rng,
                    1 + usize::from(depth >= DEPTH),
                    types::admits(variable, "F"),
                ),
            };
            bindings.entry(variable).or_insert(other);
        }
        // Local names come from a small pool, so that they shadow each other.
        let suffix = if kind == "item" { 10 + self.text.lines().count() } else { rng.usize(..3) };
        self.fill(rule, &bindings, suffix, scope, depth, rng)
    }

    fn fill(
        &mut self,
        rule: &Rule,
        bindings: &Bindings,
        suffix: usize,
        scope: &Scope,
        depth: usize,
        rng: &mut Rng,
    ) -> String {
        let resolve = |ty: &str| -> String {
            ty.chars().map(|it| bindings.get(&it).cloned().unwrap_or(it.into())).collect()
        };
        let declared = |it: &str| (format!("{}{suffix}", &it[..1]), resolve(&it[2..]));
        let is_shadowed = |name: &str| {
            name[1..] == suffix.to_string() && rule.template.contains(&format!("${}", &name[..1]))
        };
        let is_pattern = matches!(rule.kind, "total" | "partial");
        let (mut text, mut bound) = (String::new(), Scope::new());
        for (index, piece) in rule.template.split('`').enumerate() {
            if index % 2 == 0 {
                let mut parts = piece.split('$');
                text.extend(parts.next());
                text.extend(parts.map(|it| format!("{}{suffix}{}", &it[..1], &it[1..])));
                continue;
            }
            let rng = &mut rng.fork();
            let (sigil, rest) =
                piece.split_at(usize::from(!piece.starts_with(char::is_alphabetic)));
            let mut words = rest.split(' ');
            let ty = &resolve(words.next().unwrap_or_default());
            text += &match sigil {
                "=" => self.constant(ty, rng),
                "%" => self.by_rule("printer", ty, &Scope::new(), 0, rng),
                ":" => types::written(ty),
                "." => self.bind(ty),
                ">" => {
                    self.top_level.push(declared(rest));
                    String::new()
                }
                "?" | "!" => {
                    let pattern = self.pattern(ty, sigil == "?", rng);
                    if !is_pattern {
                        bound = std::mem::take(&mut self.bound);
                    }
                    pattern
                }
                _ => {
                    let mut inner: Scope =
                        scope.iter().filter(|it| !is_shadowed(&it.0)).cloned().collect();
                    inner.extend(words.map(declared));
                    inner.extend(bound.iter().filter(|_| sigil == "+").cloned());
                    self.expression(ty, &inner, depth.saturating_sub(1), rng.u64(..))
                }
            };
        }
        text
    }
}
