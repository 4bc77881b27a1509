//! What the search found, as source: lemmas whose bodies spell their inductions out.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::Sources;
use refrain_logic::{Op, Sort, Term};

use super::Knowledge;
use crate::report::{Level, Names, Printer};
use crate::symbolic::Executor;
use crate::theory::{Measure, Step, Theorem, TheoremId};

/// A theorem that the search has proved, and how.
pub struct Found {
    pub theorem: Theorem,
    pub measure: Option<Measure>,
    pub steps: Vec<Step>,
}

/// A call of a lemma, to be made where the guard holds.
#[derive(Clone)]
struct Call {
    lemma: String,
    arguments: Vec<Term>,
    guard: Term,
}

pub struct Writer<'a, 'p> {
    executor: &'a mut Executor<'p>,
    sources: &'a Sources,
    known: &'a Knowledge,
    /// The name of each theorem that is written as a lemma, in an order in which they can be proved.
    pub lemmas: IndexMap<TheoremId, String>,
}

impl<'a, 'p> Writer<'a, 'p> {
    /// For the theorems that `roots` rest on, which are named after the definition.
    pub fn new(
        executor: &'a mut Executor<'p>,
        sources: &'a Sources,
        known: &'a Knowledge,
        roots: &[TheoremId],
    ) -> Self {
        let (mut used, mut pending) = (IndexSet::new(), roots.to_vec());
        while let Some(id) = pending.pop() {
            if let Some(found) = known.found.get(&id).filter(|_| used.insert(id)) {
                let uses = |step: &Step| if let Step::Use(id, _) = step { Some(*id) } else { None };
                pending.extend(found.steps.iter().filter_map(uses));
            }
        }
        used.retain(|id| !roots.contains(id));
        used.sort();
        let own = executor.definition().names.first().and_then(|(it, _)| it.rsplit('.').next());
        let own = own.filter(|it| it.starts_with(char::is_lowercase)).unwrap_or("lemma");
        let names = (1..).map(|number| format!("{own}_{number}"));
        let lemmas = used.into_iter().zip(names.filter(|it| !is_global(executor, it))).collect();
        Writer { executor, sources, known, lemmas }
    }

    pub fn found(&self, id: TheoremId) -> &'a Found {
        &self.known.found[&id]
    }

    /// A whole definition, or nothing if the theorem has a part with no name.
    pub fn lemma(&mut self, id: TheoremId) -> Option<String> {
        let Found { theorem: Theorem { variables, statement }, measure, .. } = self.found(id);
        let (mut names, mut parameters) = (Names::default(), Vec::new());
        for &variable in variables {
            let name = self.invent(variable, &mut names);
            parameters.push(match self.executor.terms.sort(variable) {
                Sort::INT => format!("({name} : int)"),
                Sort::BIG => format!("({name} : Bigint.t)"),
                _ => name,
            });
        }
        let parameters = if variables.is_empty() { "()".into() } else { parameters.join(" ") };
        let (name, claim) =
            (self.lemmas[&id].clone(), self.printer(&names).at(Level::Loose, *statement)?);
        let keyword = if measure.is_some() { "let rec" } else { "let" };
        let body = self.body(id, &names, &name, variables)?;
        Some(format!("{keyword} ({name} @ total) {parameters} : {{u : unit | {claim}}} =\n{body}"))
    }

    /// The indented proof of a theorem, as the body of `function`, whose parameters are `own`.
    pub fn body(
        &mut self,
        id: TheoremId,
        names: &Names,
        function: &str,
        own: &[Term],
    ) -> Option<String> {
        let Found { theorem, measure, steps } = self.found(id);
        let mut calls = self.calls(id);
        for step in steps {
            let (Step::Hypothesis(path, arguments), Some(measure)) = (step, measure) else {
                continue;
            };
            let terms = &mut self.executor.terms;
            let (mut arguments, before) = (arguments.clone(), theorem.variables[measure.variable]);
            let mut guard = Term::TRUE;
            if terms.sort(before).is_number() {
                guard = measure.is_smaller(terms, arguments[measure.variable], before, path);
            } else if path.is_empty() {
                continue;
            } else {
                // The hypothesis counts only at this part, which a pattern will name.
                let part = |whole, &(tag, field): &_| terms.select(tag, field, whole);
                arguments[measure.variable] = path.iter().fold(before, part);
            }
            let arguments =
                own.iter().map(|&it| terms.substitute(it, &theorem.variables, &arguments));
            calls.push(Call { lemma: function.to_owned(), arguments: arguments.collect(), guard });
        }
        let mut text = indented(&self.steps(calls, names)?);
        if let Some(Measure { variable, rises }) = *measure
            && self.executor.terms.sort(theorem.variables[variable]).is_number()
        {
            let name = &names[&theorem.variables[variable]];
            text += &format!("\n[@@decreases {}{name}]", if rises { "-1 - " } else { "" });
        }
        Some(text)
    }

    /// The calls that settle an obligation, in the names that are in scope there.
    pub fn uses(&mut self, root: TheoremId, names: &Names) -> Option<String> {
        let calls = self.calls(root);
        self.steps(calls, names)
    }

    /// The other steps unfold a definition or cite its contract, which needs no word.
    fn calls(&self, id: TheoremId) -> Vec<Call> {
        let call = |step: &Step| {
            let Step::Use(used, arguments) = step else { return None };
            let law = || {
                Some(self.printer(&Names::default()).global((*self.known.seen_laws.get(used)?)?))
            };
            let lemma = self.lemmas.get(used).cloned().or_else(law)?;
            Some(Call { lemma, arguments: arguments.clone(), guard: Term::TRUE })
        };
        self.found(id).steps.iter().filter_map(call).collect()
    }

    /// A sequence of the calls, with a `match` around those that take a part of some data.
    fn steps(&mut self, mut calls: Vec<Call>, names: &Names) -> Option<String> {
        let mut steps = IndexSet::new();
        for Call { lemma, arguments, guard } in
            calls.extract_if(.., |it| self.part(it, names).is_none())
        {
            let printer = self.printer(names);
            let call = if arguments.is_empty() {
                format!("{lemma} ()")
            } else {
                printer.call(&lemma, &arguments)?
            };
            steps.insert(match guard {
                Term::TRUE => call,
                _ => format!("if {} then {call}", printer.at(Level::And, guard)?),
            });
        }
        while let Some((subject, _)) = calls.first().and_then(|it| self.part(it, names)) {
            let is_inside = |it: &mut Call| self.part(it, names).is_some_and(|it| it.0 == subject);
            let inside: Vec<_> = calls.extract_if(.., is_inside).collect();
            let cases = self.cases(subject, &inside, names)?;
            steps.insert(if calls.is_empty() { cases } else { parenthesized(&cases) });
        }
        Some(if steps.is_empty() { "()".into() } else { Vec::from_iter(steps).join(";\n") })
    }

    fn cases(&mut self, subject: Term, calls: &[Call], names: &Names) -> Option<String> {
        let sort = self.executor.terms.sort(subject);
        let mut text = format!("match {} with", self.printer(names).at(Level::And, subject)?);
        for (tag, fields) in self.executor.terms.constructors(sort).to_vec().iter().enumerate() {
            let mut calls = calls.to_vec();
            calls.retain(|it| self.part(it, names) == Some((subject, tag)));
            let terms = &mut self.executor.terms;
            let needed = terms.subterms(&calls.iter().flat_map(Call::terms).collect::<Vec<_>>());
            let fields: Vec<_> =
                (0..fields.len()).map(|at| terms.select(tag, at, subject)).collect();
            let mut inner = names.clone();
            let name = |field| {
                if needed.contains(&field) { self.invent(field, &mut inner) } else { "_".into() }
            };
            let fields: Vec<_> = fields.into_iter().map(name).collect();
            let (pattern, body) =
                (self.printer(names).built(sort, tag, &fields), self.steps(calls, &inner)?);
            let is_open = body.lines().any(|line| line.starts_with("| "));
            let body = if is_open { parenthesized(&body) } else { body };
            text += &match body.contains('\n') {
                true => format!("\n| {pattern} ->\n{}", indented(&body)),
                false => format!("\n| {pattern} -> {body}"),
            };
        }
        Some(text)
    }

    /// The first data that a call takes apart with no name for the part, and its constructor.
    fn part(&self, call: &Call, names: &Names) -> Option<(Term, usize)> {
        let terms = &self.executor.terms;
        let (mut pending, mut seen) = (call.terms(), IndexSet::new());
        while let Some(term) = pending.pop() {
            if !names.contains_key(&term) && seen.insert(term) {
                pending.extend(terms.args(term));
            }
        }
        let oldest = seen.into_iter().filter(|&it| matches!(terms.op(it), Op::Select(..))).min()?;
        let &Op::Select(tag, _) = terms.op(oldest) else { return None };
        Some((terms.args(oldest)[0], tag))
    }

    /// Gives a value a new name that suits its type.
    fn invent(&self, value: Term, names: &mut Names) -> String {
        let executor = &*self.executor;
        let (program, sort) = (executor.program, executor.terms.sort(value));
        let choices = match executor.declaration(sort) {
            Some(decl) if decl == program[program.builtins.cons].owner => ["xs", "ys", "zs", "ws"],
            Some(_) => ["a", "b", "c", "d"],
            None if sort.is_number() => ["n", "m", "k", "i"],
            None if executor.is_function(value) => ["f", "g", "h", "p"],
            None => ["x", "y", "z", "w"],
        };
        let numbered = (1..).map(|number| format!("{}{number}", choices[0]));
        let is_free =
            |name: &String| !names.values().any(|it| it == name) && !is_global(executor, name);
        let name = choices.map(String::from).into_iter().chain(numbered).find(is_free);
        let name = name.expect("the numbers do not run out");
        names.insert(value, name.clone());
        name
    }

    fn printer<'b>(&'b self, names: &'b Names) -> Printer<'b, 'p> {
        Printer { executor: self.executor, sources: self.sources, names }
    }
}

impl Call {
    fn terms(&self) -> Vec<Term> {
        [&self.arguments[..], &[self.guard]].concat()
    }
}

/// Whether a definition in the same file has this name.
fn is_global(executor: &Executor, name: &str) -> bool {
    let file = executor.definition().span.file;
    let mut names = executor.program.definitions().flat_map(|(_, it)| &it.names);
    names.any(|(it, span)| span.file == file && it.rsplit('.').next() == Some(name))
}

fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

fn parenthesized(text: &str) -> String {
    format!("({})", text.replace('\n', "\n "))
}
