//! Who is at fault when a check fails, and the report that says so.

use refrain_diagnostics::Span;
use refrain_ir::{DefId, ExprId, Node, Program, VarId};

use crate::Sample;
use crate::schedule::{Switch, Turn};
use crate::value::{Step, Stop, Value};

/// The first obligation that a run found to be false.
#[derive(Clone, Debug)]
pub struct Violation {
    pub kind: ViolationKind,
    /// The code at fault: the argument of a call, the branch that gave a result, the operation.
    pub site: Span,
    /// The definition that holds `site`.
    pub within: DefId,
    /// The innermost place in the definition under test that was running.
    pub through: Span,
    /// The value that lacks its type, if one does.
    pub value: Option<Sample>,
    /// The first conjunct that is false, and the values of the local variables in it.
    pub conjunct: Option<(ExprId, Vec<(VarId, Sample)>)>,
    /// The last few operations, outside the library, whose result wrapped around. One inside a
    /// library function is given as the call of that function.
    pub wraps: Vec<Wrap>,
    /// The inputs, with each function in them cut down to the calls that this run made.
    pub exercised: Vec<Sample>,
    /// The schedule of a replay, and what the threads did under it.
    pub switches: Vec<Switch>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// An argument does not have its parameter's type.
    Argument {
        callee: Option<VarId>,
    },
    /// A function's result does not have its type.
    Result,
    Annotation,
    /// A field or a cell was given a value that does not have its type.
    Field,
    Prove,
    /// A loop invariant is false on entry, or else after an iteration.
    Invariant {
        on_entry: bool,
    },
    Unreachable,
    /// A resource was used against its rules. The words complete "it …".
    Misuse(&'static str),
    /// A call took more steps than its `[@@cost]` allows.
    Cost {
        taken: Sample,
        bound: Sample,
    },
    /// An `assume_` failed, and nothing caught its exception.
    Assumption,
    /// An operation that must not fail raised this exception.
    Raised(Sample),
    /// An exception left a function against the `[@@raises]` attribute at `claim`. `site` is where
    /// it left, and `origin` is the first place outside the library that it came through.
    Escaped {
        exception: Sample,
        claim: Span,
        origin: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub site: Span,
    /// "addition", "negation" and so on.
    pub operation: &'static str,
    pub result: i64,
}

/// A piece of source, and the definition that it was compiled as a part of.
#[derive(Clone, Copy)]
pub struct Place {
    pub span: Span,
    pub compiled_in: DefId,
}

impl Place {
    /// The definition that holds it. A field's predicate is compiled wherever the field is built.
    pub fn within(self, program: &Program) -> DefId {
        let holds = |&id: &DefId| program[id].span.contains(self.span);
        let all = program.definitions().map(|(id, _)| id);
        std::iter::once(self.compiled_in).chain(all).find(holds).unwrap_or(self.compiled_in)
    }
}

/// What it means if a value turns out not to have its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// The replay was given a bad input.
    Input,
    /// A function that the replay calls breaks the type that others know it by.
    Callee,
    /// `assume_` raises.
    Assumption,
    /// A lambda breaks the annotation around it. A bad result is traced to its branch.
    Contract,
    Argument(Option<VarId>),
    Result,
    Annotation,
    Field,
    Prove,
    Invariant {
        on_entry: bool,
    },
    Unreachable,
    Misuse(&'static str),
    Cost,
    Raised,
    Escaped {
        claim: Span,
    },
}

#[derive(Clone, Copy)]
pub struct Blame {
    pub fault: Fault,
    pub place: Place,
}

/// Checking code passes a blame around as its position in this table.
#[derive(Default)]
pub struct Blames(Vec<Blame>);

impl Blames {
    pub fn add(&mut self, fault: Fault, place: Place) -> Value {
        self.0.push(Blame { fault, place });
        Value::Int(self.0.len() as i64 - 1)
    }

    pub fn get(&self, position: &Value) -> Step<Blame> {
        self.0.get(position.int()? as usize).copied().ok_or(Stop::Stuck)
    }
}

/// A check that failed.
pub struct Failure {
    pub blame: Blame,
    /// The value that lacks its type, or the exception.
    pub value: Value,
    pub conjunct: Option<(ExprId, Vec<Value>)>,
    /// Where an exception that escaped was raised, if that is known.
    pub origin: Option<Span>,
}

impl Failure {
    /// As far as it is known without the run. `None` if an input is at fault.
    pub fn violation(&self, program: &Program) -> Option<Violation> {
        let (value, place) = (Sample::of(program, &self.value), self.blame.place);
        let (kind, value) = match self.blame.fault {
            Fault::Input | Fault::Callee => return None,
            Fault::Assumption => (ViolationKind::Assumption, Some(value)),
            Fault::Argument(callee) => (ViolationKind::Argument { callee }, Some(value)),
            Fault::Result => (ViolationKind::Result, Some(value)),
            Fault::Annotation | Fault::Contract => (ViolationKind::Annotation, Some(value)),
            Fault::Field => (ViolationKind::Field, Some(value)),
            Fault::Misuse(what) => (ViolationKind::Misuse(what), None),
            Fault::Cost => {
                let [taken, bound] = value.parts()[..] else { return None };
                (ViolationKind::Cost { taken: taken.clone(), bound: bound.clone() }, None)
            }
            Fault::Prove => (ViolationKind::Prove, None),
            Fault::Invariant { on_entry } => (ViolationKind::Invariant { on_entry }, None),
            Fault::Unreachable => (ViolationKind::Unreachable, None),
            Fault::Raised => (ViolationKind::Raised(value), None),
            Fault::Escaped { claim } => {
                let origin = self.origin.unwrap_or(place.span);
                (ViolationKind::Escaped { exception: value, claim, origin }, None)
            }
        };
        Some(Violation {
            kind,
            site: place.span,
            within: place.within(program),
            through: place.span,
            value,
            conjunct: self.witness(program),
            wraps: Vec::new(),
            exercised: Vec::new(),
            switches: Vec::new(),
            turns: Vec::new(),
        })
    }

    /// The false conjunct, with the values of its local variables.
    pub fn witness(&self, program: &Program) -> Option<(ExprId, Vec<(VarId, Sample)>)> {
        let (conjunct, values) = self.conjunct.as_ref()?;
        let samples = values.iter().map(|value| Sample::of(program, value));
        Some((*conjunct, local_variables(program, *conjunct).zip(samples).collect()))
    }
}

pub fn local_variables(program: &Program, expr: ExprId) -> impl Iterator<Item = VarId> {
    let mentioned = program.mentions(Node::Expr(expr)).vars;
    mentioned.into_iter().filter(|&var| program[var].definition.is_none())
}
