//! The wording of errors of ownership: each is a chain of reasons, with a place for each link.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{Facets, Ownership, Program, Shape, VarId};

const NOT_UNIQUE: Code = Code(Kind::Mode, 40);
const USED_AGAIN: Code = Code(Kind::Mode, 41);
const ESCAPES: Code = Code(Kind::Mode, 42);
const NOT_PORTABLE: Code = Code(Kind::Mode, 43);
const NO_ACCESS: Code = Code(Kind::Mode, 44);
const MISPLACED_BORROW: Code = Code(Kind::Mode, 45);
const GIVER_IN_PREDICATE: Code = Code(Kind::Mode, 46);

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub span: Span,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    Declared { facet: Facets, holds: bool, written: Ownership },
    Annotated,
    Used(Option<VarId>),
    Again(Option<VarId>),
    Loop,
    Captured(VarId),
    Passed(Option<VarId>),
    Returned(VarId),
    Borrowed(Option<VarId>),
    Region,
    Ghost(VarId),
    Predicate(VarId),
    Giver,
    Automatic,
    TopLevel,
    Recursive,
    Put,
    Stored,
    Fetched,
    Reads,
    Writes,
}

impl Why {
    /// The variable that is used.
    fn subject(self) -> Option<VarId> {
        match self {
            Why::Used(var) | Why::Borrowed(var) => var,
            Why::Captured(var) | Why::Ghost(var) | Why::Predicate(var) => Some(var),
            _ => None,
        }
    }

    fn words(self, program: &Program) -> String {
        let it = |var| name(program, var).unwrap_or_else(|| "it".into());
        let callee = |var| name(program, var).unwrap_or_else(|| "a function".into());
        match self {
            Why::Declared { facet, holds, written } if written.stated().intersects(facet) => {
                format!("the type here says `{}`", mode(facet, holds, written))
            }
            Why::Declared { facet, holds, written } => {
                format!("the type here does not say `{}`", mode(facet, !holds, written))
            }
            Why::Annotated => "this has to fit its type".into(),
            Why::Used(var) => format!("{} is used here", it(var)),
            Why::Again(var) => format!("{} is also used here", it(var)),
            Why::Loop => "the loop may come back to this".into(),
            Why::Captured(var) => format!("a function captures {} here", it(Some(var))),
            Why::Passed(var) => format!("this is passed to {}", callee(var)),
            Why::Returned(var) => format!("this comes from {}", callee(Some(var))),
            Why::Borrowed(var) => format!("{} is only borrowed here", it(var)),
            Why::Region => "this outlives the borrow".into(),
            Why::Ghost(var) => format!("ghost code can only observe {}", it(Some(var))),
            Why::Predicate(var) => format!("a predicate can only observe {}", it(Some(var))),
            Why::Giver => "a predicate could call this total field twice for a unique value".into(),
            Why::Automatic => "an automatic lemma is applied to any value".into(),
            Why::TopLevel => "any later code may use a top-level value".into(),
            Why::Recursive => "a recursive function may be called many times".into(),
            Why::Put => "it is put into data here".into(),
            Why::Stored => "it is kept where any code may fetch it".into(),
            Why::Fetched => "this fetches a value, and leaves it where it was".into(),
            Why::Reads => "this reads mutable data".into(),
            Why::Writes => "this writes mutable data".into(),
        }
    }
}

fn name(program: &Program, var: Option<VarId>) -> Option<String> {
    Some(&program[var?].name).filter(|it| !it.is_empty()).map(|it| format!("`{it}`"))
}

fn mode(facet: Facets, holds: bool, written: Ownership) -> &'static str {
    let has = |facets| written.affirmed & facets == facets;
    let words = match facet {
        Facets::ALIASED => ["unique", "aliased"],
        Facets::LOCAL => ["global", "local"],
        Facets::MANY => ["once", "many"],
        Facets::PORTABLE => ["nonportable", "portable"],
        _ if holds && has(Facets::IMMUTABLE) => return "immutable",
        _ if holds && has(Facets::UNWRITABLE) => return "read",
        _ if holds && has(Facets::SHARED) && !has(Facets::CORRUPTED) => return "shared",
        Facets::SHARED | Facets::CORRUPTED => ["uncontended", "contended"],
        _ => ["read_write", "immutable"],
    };
    words[usize::from(holds)]
}

/// The links lead from a facet that is true to one that cannot be. `within` is the definition.
pub fn conflict(
    program: &Program,
    [start, end]: [Facets; 2],
    links: &[Link],
    within: Span,
) -> Diagnostic {
    let own = || links.iter().filter(|link| within.contains(link.span));
    let is_named = |link: &&Link| name(program, link.why.subject()).is_some();
    let main = match start {
        Facets::PORTABLE => own().find(is_named),
        _ if end == Facets::MANY => own().find(is_named),
        _ => own().rfind(is_named),
    };
    let subject =
        main.and_then(|it| name(program, it.why.subject())).unwrap_or("this value".into());
    let (code, message) = match end {
        _ if start == Facets::PORTABLE => (NOT_PORTABLE, not_portable(program, links)),
        Facets::PORTABLE => (NOT_PORTABLE, format!("{subject} is not portable")),
        Facets::ALIASED => {
            (NOT_UNIQUE, format!("{subject} cannot be consumed, because it is not unique"))
        }
        Facets::MANY => (USED_AGAIN, format!("{subject} can be used only once")),
        Facets::LOCAL => (ESCAPES, format!("{subject} is local, and would outlive its region")),
        _ if end.intersects(Facets::BARS_READING) => {
            (NO_ACCESS, format!("{subject} cannot be read here"))
        }
        _ => (NO_ACCESS, format!("{subject} cannot be written here")),
    };
    let span = main.or(own().next()).map_or(within, |link| link.span);
    let mut error = Diagnostic::error(code, span, message);
    // One label says all that happens at a place.
    let mut labels: Vec<(Span, Vec<String>)> = Vec::new();
    for link in links {
        let is_plain = matches!(link.why, Why::Used(_));
        if is_plain
            && links.iter().any(|it| it.span == link.span && !matches!(it.why, Why::Used(_)))
        {
            continue;
        }
        let words = link.why.words(program);
        match labels.iter_mut().find(|it| it.0 == link.span) {
            Some((_, said)) => said.extend((!said.contains(&words)).then_some(words)),
            None => labels.push((link.span, vec![words])),
        }
    }
    for (index, (span, words)) in labels.into_iter().enumerate() {
        error = error.label(span, format!("{}. {}", index + 1, words.join(", and ")));
    }
    match links.iter().any(|link| matches!(link.why, Why::Again(_))) && end == Facets::ALIASED {
        true => error.help("to look at a value before it is consumed, pass it with `borrow_`"),
        false => error,
    }
}

fn not_portable(program: &Program, links: &[Link]) -> String {
    let captured = links.iter().filter_map(|link| match link.why {
        Why::Captured(var) => Some((var, name(program, Some(var))?)),
        _ => None,
    });
    let mut captured = captured.peekable();
    let is_function =
        |(var, _): &(VarId, String)| matches!(program[program[*var].shape], Shape::Arrow(..));
    let named = captured.next_if(is_function);
    let mut message =
        format!("{} is not portable", named.as_ref().map_or("this function", |it| &it.1));
    let mut opening = "because it";
    for (var, name) in captured {
        let global = if program[var].definition.is_some() { "the global " } else { "" };
        message += &format!(", {opening} uses {global}{name}");
        opening = "which";
    }
    if opening == "which" {
        let is_mutable = links.last().is_some_and(|last| match last.why {
            Why::Declared { facet, .. } => facet.intersects(Facets::ACCESS),
            why => matches!(why, Why::Reads | Why::Writes | Why::Stored),
        });
        message += if is_mutable { ", which is mutable" } else { ", which is not" };
    }
    let receiver = links.iter().find_map(|link| match link.why {
        Why::Passed(callee) => Some(name(program, callee)),
        Why::Captured(_) => Some(None),
        _ => None,
    });
    match (receiver.flatten(), named) {
        (Some(callee), Some(_)) => {
            format!("{message}; it must be, because it is used in the function passed to {callee}")
        }
        (Some(callee), None) => format!("{message}; it must be, because it is passed to {callee}"),
        (None, _) => message,
    }
}

pub fn giver_in_predicate(program: &Program, var: VarId, span: Span) -> Diagnostic {
    let subject = name(program, Some(var)).unwrap_or("this value".into());
    Diagnostic::error(GIVER_IN_PREDICATE, span, format!("a predicate cannot mention {subject}"))
        .label(span, "a function here takes data that has `unique` in the type of a field")
        .help("a predicate could call it twice for one unique value; state this of its result instead")
}

pub fn misplaced_borrow(span: Span) -> Diagnostic {
    Diagnostic::error(MISPLACED_BORROW, span, "this borrow has no region")
        .help("write `borrow_` on an argument, on the right of a `let`, or after `match`")
}
