//! The untyped tree between the IR and bytecode. Erasure and monitors are already applied in it.

use refrain_diagnostics::deep;
use refrain_ir::{ConstructorId, DeclId, ExprId, PatternId, Primitive, VarId};

use crate::blame::Place;
use crate::lower::Depth;
use crate::trace::Subject;
use crate::value::{Kind, Value};

/// Names are scoped lexically, so one may be bound in several places.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Var(VarId),
    Temporary(u32),
    /// What tells this evaluation of `let exception` from the others.
    Stamp(ConstructorId),
    /// The value that an annotated pattern matched.
    Matched(PatternId),
    /// The global function that checks the values of a declared type.
    Checker(DeclId, Depth),
    /// In a traced run: the call that is running.
    Activation,
}

pub struct Term(pub Box<Node>);

/// Operands run right to left, and a callee after its arguments.
pub enum Node {
    Constant(Value),
    Name(Name),
    Make(Kind, Vec<Term>),
    Field(Term, usize),
    Operate(Operation, Vec<Term>),
    Apply(Term, Vec<Term>),
    Lambda(Function),
    /// Sets a top-level variable.
    Define(VarId, Term),
    Let(Name, Term, Term),
    LetRec(Vec<(Name, Function)>, Term),
    Sequence(Vec<Term>),
    If(Term, Term, Term),
    Match {
        subject: Term,
        arms: Vec<Arm>,
        otherwise: Term,
    },
    /// Binds `outcome` to the value of `body` in `returned`, or to its exception in `raised`.
    Try {
        body: Term,
        outcome: Name,
        returned: Term,
        raised: Term,
    },
    While(Term, Term),
    For {
        index: Name,
        first: Term,
        last: Term,
        upward: bool,
        body: Term,
    },
    /// Says where the code comes from, for the report of a replay.
    At(Place, Term),
    Stuck,
}

pub struct Function {
    pub parameters: Vec<Name>,
    pub body: Term,
}

pub struct Arm {
    pub pattern: PatternId,
    pub guard: Option<Term>,
    pub body: Term,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Primitive(Primitive),
    /// Takes a block and a value.
    SetField(u32),
    NewStamp,
    /// Takes two functions, runs each on a thread, and gives the pair of their results.
    Fork,
    /// `===`.
    Same,
    /// Stops the run at a value that has no code.
    Missing(ExprId),
    Monitor(MonitorOp),
}

/// What checking code needs beyond the primitives.
#[derive(Clone, Copy)]
pub enum MonitorOp {
    /// Takes a blame, the value at fault, and a tuple of the local variables of this conjunct.
    Fail(Option<ExprId>),
    /// Takes a blame and a value. Records the first as the origin of the second, which it gives.
    Note,
    /// Whether very many calls are waiting for results.
    IsDeep,
    /// Raises an exception again, which keeps the places that it has come through.
    PassOn,
    /// Whether an exception is the machine's own report that it has run out of stack.
    IsExhaustion,
    /// The blame that was last noted.
    Noted,
    /// Takes the blame of a wrapped function and its result, and gives the blame of the result.
    ResultBlame,
    /// Takes a value and a copy whose functions are wrapped, and gives the one to go on with.
    Disguise,
    /// Whether a value has this constructor.
    BuiltBy(ConstructorId),
    /// The elements of an array, as a list.
    Elements,
    /// Takes a blame. If it is an input's: what went into values of this type, for this parameter.
    Supplied(DeclId, u32),
    /// Takes a mutable block and the checker of later writes to this field, or to any element.
    Watch(u32),
    /// Takes a mutable block, and a checker to give if this field has none.
    Watcher(u32),
    /// Takes a table and an argument.
    Lookup,
    /// Takes the value of a local function, and stops if the replay waits for it.
    Probe(VarId),
    /// Takes a tuple of a quantifier's local variables, and gives a list of values for this binder.
    AtHand(ExprId, VarId),
    /// `true`, where that is only what a few values suggest.
    Doubt,
    /// Sets whether a predicate is running, and gives whether one was.
    InPredicate,
    IsStaleHandle,
    IsStaleToken,
    /// Takes a block and the index of a field that is about to be read or written.
    IsRace {
        writes: bool,
    },
    /// Whether the `final` of a slice is settled.
    IsFinished,
    /// Settles the `final` of a slice, which may still be read.
    Resolve,
    /// The steps that `[@@cost]` has counted so far, as a `Bigint.t`.
    Steps,
    SetSteps,
    /// Counts this many steps, or as many as this is long.
    Charge,
    ChargeLength,
    /// How many doubts the run rests on.
    Doubts,
    /// Takes a blame, the doubts before a conjunct, and its value. Gives whether to go on.
    Settle,
    /// Takes the activation in which a function was made, and gives a new one.
    Activate,
    /// Takes an activation and a value that it has met, which it gives.
    Observe(Option<Subject>),
}

impl Term {
    pub fn unit() -> Term {
        Term::constant(Value::Unit)
    }

    pub fn constant(value: impl Into<Value>) -> Term {
        Node::Constant(value.into()).into()
    }

    pub fn operate(operation: Operation, args: impl Into<Vec<Term>>) -> Term {
        Node::Operate(operation, args.into()).into()
    }

    pub fn primitive(op: Primitive, args: impl Into<Vec<Term>>) -> Term {
        Term::operate(Operation::Primitive(op), args)
    }

    pub fn monitor(op: MonitorOp, args: impl Into<Vec<Term>>) -> Term {
        Term::operate(Operation::Monitor(op), args)
    }

    pub fn lambda(parameters: impl Into<Vec<Name>>, body: Term) -> Term {
        Node::Lambda(Function { parameters: parameters.into(), body }).into()
    }

    pub fn bind(name: Name, value: Term, body: Term) -> Term {
        Node::Let(name, value, body).into()
    }

    /// Binds each name in turn, first to last.
    pub fn bind_all(bindings: Vec<(Name, Term)>, body: Term) -> Term {
        bindings.into_iter().rev().fold(body, |body, (name, value)| Term::bind(name, value, body))
    }

    pub fn sequence(steps: impl IntoIterator<Item = Term>, last: Term) -> Term {
        Node::Sequence(steps.into_iter().chain([last]).collect()).into()
    }

    pub fn apply(self, args: impl Into<Vec<Term>>) -> Term {
        Node::Apply(self, args.into()).into()
    }

    pub fn field(self, index: usize) -> Term {
        Node::Field(self, index).into()
    }

    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        Node::If(self, then, otherwise).into()
    }

    /// Runs `raised` if this raises, with `exception` bound.
    pub fn or_catch(self, exception: Name, raised: Term) -> Term {
        Node::Try { body: self, outcome: exception, returned: exception.into(), raised }.into()
    }
}

impl From<Node> for Term {
    fn from(node: Node) -> Term {
        Term(Box::new(node))
    }
}

impl From<Name> for Term {
    fn from(name: Name) -> Term {
        Node::Name(name).into()
    }
}

impl Drop for Term {
    fn drop(&mut self) {
        let node = std::mem::replace(&mut *self.0, Node::Stuck);
        deep(|| drop(node));
    }
}
