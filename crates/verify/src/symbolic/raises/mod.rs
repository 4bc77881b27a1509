//! `[@@raises]`. While the body of a claim runs, each way for it to raise is set down as an
//! [`Escape`]. Handlers take out what they catch, and the claim has to allow the rest.

mod callee;
mod claim;
mod handlers;
mod operations;
mod rerun;

use std::rc::Rc;

use refrain_diagnostics::{FileId, Span};
use refrain_ir::{Binding, ConstructorId, DefId, ExprId, Node, Program, VarId};
use refrain_logic::Term;
use refrain_modes::{Modes, Summaries};
use rpds::RedBlackTreeMap;
use rustc_hash::FxHashMap;

use super::{Executor, Scope, Val};
use callee::Code;

/// One way to raise: at this point, if `unless` is false.
#[derive(Clone)]
struct Escape<'p> {
    scope: Scope<'p>,
    unless: Term,
    exception: Exception<'p>,
    origin: Origin,
}

/// What is known of an exception.
#[derive(Clone, Default)]
struct Exception<'p> {
    constructor: Option<ConstructorId>,
    /// If the constructor is not known: some that it is not.
    excluded: Vec<ConstructorId>,
    payload: Option<Vec<Val<'p>>>,
    /// Which evaluation of a `let exception` made the constructor.
    generation: Option<Term>,
}

/// Where an exception comes from. Only for reports.
#[derive(Clone, Copy)]
pub struct Origin {
    pub cause: Cause,
    /// The operation or the call, in the definition at hand.
    pub site: Span,
    /// The function that is called there, and the place in it, if the exception is from inside it.
    pub inside: Option<(Option<VarId>, Span)>,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Operation(ExprId),
    Comparison,
    /// The claim of this function allows it.
    Declared(VarId),
    /// The code of this function has it somewhere.
    Inferred(VarId),
    /// A call of a function whose code is not known.
    Unknown(Option<VarId>),
    /// A call of the function that this one returns.
    Returned(Option<VarId>),
    /// A function raises before it has all the parameters of its claim.
    Early,
}

/// The goal that a claim allows an exception.
pub struct Allowed {
    pub claim: Span,
    pub exception: Option<ConstructorId>,
    pub origin: Origin,
    /// The condition of the case that names the exception.
    pub condition: Option<ExprId>,
    /// It is a claim that the point is not reached.
    pub is_unconditional: bool,
}

/// What is known of the functions and the exceptions that are in scope.
#[derive(Clone, Default)]
pub struct Known<'p> {
    codes: RedBlackTreeMap<VarId, Rc<Code<'p>>>,
    /// What the variable of a handler may hold.
    caught: RedBlackTreeMap<VarId, Rc<Caught<'p>>>,
    generations: RedBlackTreeMap<ConstructorId, Term>,
}

struct Caught<'p> {
    escapes: Vec<Escape<'p>>,
    /// No call in the handled code has its escapes set down elsewhere.
    is_complete: bool,
}

/// The claim whose body is running.
struct Watch<'p> {
    escapes: Vec<Escape<'p>>,
    /// It is the library's, so it leaves its callbacks and generic comparisons to each caller.
    is_library: bool,
}

pub struct Raising<'p> {
    /// The bindings of the definition that make a claim, by the code that it is about.
    claims: FxHashMap<ExprId, &'p Binding>,
    /// The file whose functions are looked into, besides the library's.
    home: FileId,
    watch: Option<Watch<'p>>,
    /// The exceptions that were built, by their terms.
    built: FxHashMap<Term, Exception<'p>>,
    /// What each call that gives a function gave when it last ran.
    applied: FxHashMap<ExprId, Rc<Code<'p>>>,
    /// The calls that lead to the code that is running, outermost first.
    calls: Vec<(Span, Option<VarId>)>,
    /// How many calls have left their escapes to an outer run, or to the callers of the library.
    deferred: usize,
    reruns: rerun::Reruns<'p>,
    summaries: Summaries<'p>,
}

impl<'p> Raising<'p> {
    pub fn new(program: &'p Program, modes: &'p Modes, definition: DefId, is_trial: bool) -> Self {
        let nodes = program.descendants(Node::Definition(definition));
        let bindings = nodes.take_while(|_| !is_trial).flat_map(|node| program.bindings_at(node));
        let claims = bindings.filter(|binding| binding.raises.is_some());
        let claims = claims.map(|binding| (program.spine(program.claimed(binding)).1, binding));
        let (built, applied, calls, reruns) = Default::default();
        Raising {
            claims: claims.collect(),
            home: program.home(definition),
            watch: None,
            built,
            applied,
            calls,
            deferred: 0,
            reruns,
            summaries: Summaries::new(program, modes),
        }
    }
}

impl<'p> Executor<'p> {
    /// Whether this is real code, in a definition that makes a claim.
    fn follows_exceptions(&self) -> bool {
        !self.raising.claims.is_empty() && self.is_checking() && !self.in_total_code
    }

    fn is_watched(&self) -> bool {
        self.raising.watch.is_some() && self.follows_exceptions()
    }

    fn is_library_watched(&self) -> bool {
        self.raising.watch.as_ref().is_some_and(|watch| watch.is_library)
    }

    /// Sets down that the code at `site` raises an exception here, if `unless` is false.
    fn escape(&mut self, exception: Exception<'p>, unless: Term, cause: Cause, site: Span) {
        let own = self.definition().span;
        let call = self.raising.calls.iter().rfind(|(call, _)| own.contains(*call));
        let origin = match call.or(self.raising.calls.first()) {
            Some(&(call, callee)) if !own.contains(site) => {
                let mut places = self.raising.calls.iter().map(|call| call.0).chain([site]);
                let place = places.rfind(|place| place.file == own.file).unwrap_or(call);
                // The library's own names for its values would mean nothing to the reader.
                let cause = match cause {
                    Cause::Unknown(Some(var))
                        if self.program[var].definition.is_none()
                            && self.program[var].span.file != own.file =>
                    {
                        Cause::Unknown(None)
                    }
                    other => other,
                };
                Origin { cause, site: call, inside: Some((callee, place)) }
            }
            _ => Origin { cause, site, inside: None },
        };
        self.pass_on(Escape { scope: self.scope.clone(), unless, exception, origin });
    }

    fn may_raise(&mut self, constructor: Option<ConstructorId>, cause: Cause, site: Span) {
        self.escape(Exception { constructor, ..Exception::default() }, Term::FALSE, cause, site);
    }

    fn pass_on(&mut self, escape: Escape<'p>) {
        let is_possible = escape.unless != Term::TRUE && escape.scope.path != Term::FALSE;
        if let Some(watch) = self.raising.watch.as_mut().filter(|_| is_possible) {
            watch.escapes.push(escape);
        }
    }

    /// Runs code, and takes its escapes out of the watch.
    fn escapes_of<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Vec<Escape<'p>>) {
        let before = self.raising.watch.as_ref().map_or(0, |watch| watch.escapes.len());
        let result = run(self);
        let escapes = self.raising.watch.as_mut().map(|watch| watch.escapes.split_off(before));
        (result, escapes.unwrap_or_default())
    }
}
