//! Terms in source syntax.

use std::path::Path;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{DefId, MAX_INT, MIN_INT, VarId};
use refrain_logic::{Arith, Op, Sort, Term};
use rustc_hash::FxHashMap;

use crate::symbolic::{Executor, Head};

/// A term that is heavier, written as a tree, is of no use to a reader.
const HEAVIEST: u64 = 2_000;
/// A number this near to a limit, or this fraction of one, is written by way of the limit.
const NEAR: i64 = 1_000;

/// The words for the terms that have a name.
pub type Names = FxHashMap<Term, String>;

/// How tightly a piece of syntax holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Loose,
    And,
    Comparison,
    Append,
    Cons,
    Sum,
    Product,
    Application,
    Atom,
}

type Phrase = (Level, String);

pub struct Printer<'a, 'p> {
    pub executor: &'a Executor<'p>,
    pub sources: &'a Sources,
    pub names: &'a Names,
}

impl Printer<'_, '_> {
    /// The term, in parentheses if its place needs them; or nothing, if a part has no name.
    pub fn at(&self, place: Level, term: Term) -> Option<String> {
        let phrase = match self.names.get(&term) {
            Some(name) => (Level::Atom, name.clone()),
            None if self.executor.terms.weight(term) > HEAVIEST => return None,
            None => refrain_diagnostics::deep(|| self.phrase(term))?,
        };
        Some(placed(place, phrase))
    }

    pub fn call(&self, function: &str, arguments: &[Term]) -> Option<String> {
        let add = |text, &argument| Some(format!("{text} {}", self.at(Level::Atom, argument)?));
        arguments.iter().try_fold(function.to_owned(), add)
    }

    /// How the definition at hand would name a top-level value.
    pub fn global(&self, var: VarId) -> String {
        let var = &self.executor.program[var];
        let name = self.path_to(&var.name, var.span, var.definition);
        let is_word = name.ends_with(|it: char| it.is_alphanumeric() || "_'".contains(it));
        if is_word { name } else { format!("( {name} )") }
    }

    /// A name with its file's module if that is another, and less the modules that the two share.
    fn path_to(&self, name: &str, span: Span, home: Option<DefId>) -> String {
        let (program, user) = (self.executor.program, self.executor.definition());
        let module = |span: Span| {
            let stem = Path::new(&self.sources[span.file].name).file_stem().unwrap_or_default();
            let mut prefix = format!("{}.", stem.display());
            prefix.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            prefix
        };
        if home.is_none_or(|id| program[id].library) {
            return name.to_owned();
        } else if module(span) != module(user.span) {
            return module(span) + name.strip_prefix(&module(span)).unwrap_or(name);
        }
        let own = user.names.first().map_or("", |(name, _)| name).split_inclusive('.');
        let shared =
            own.zip(name.split_inclusive('.')).take_while(|(a, b)| a == b && a.ends_with('.'));
        name[shared.map(|(step, _)| step.len()).sum()..].to_owned()
    }

    fn phrase(&self, term: Term) -> Option<Phrase> {
        let terms = &self.executor.terms;
        let applied = |name: &str| Some((Level::Application, self.call(name, terms.args(term))?));
        match (terms.op(term), terms.args(term)) {
            (Op::Bool(value), _) => Some((Level::Atom, value.to_string())),
            (&Op::Int(value), _) => Some(integer(value)),
            (Op::Big(value), _) => Some(literal(format!("{value}Z"))),
            (Op::Apply(_), _) => self.application(term),
            (Op::Not, &[denied]) => self.claim(denied, false),
            (Op::Eq | Op::Le | Op::Is(_), _) => self.claim(term, true),
            (Op::And, &[a, b]) => self.infix(Level::And, (Level::And, a), "&&", (Level::And, b)),
            (Op::Or, &[unless, then]) => {
                let premise = placed(Level::And, self.claim(unless, false)?);
                Some((Level::Loose, format!("{premise} ==> {}", self.at(Level::Loose, then)?)))
            }
            (Op::Ite, &[condition, a, b])
                if *terms.op(condition) == Op::Le && terms.args(condition) == [a, b] =>
            {
                Some((Level::Application, self.call("min", &[a, b])?))
            }
            (Op::Ite, &[condition, a, b])
                if *terms.op(condition) == Op::Le && terms.args(condition) == [b, a] =>
            {
                Some((Level::Application, self.call("max", &[a, b])?))
            }
            (Op::Ite, &[condition, a, b]) => {
                let [condition, a, b] = [condition, a, b].map(|it| self.at(Level::And, it));
                Some((Level::Loose, format!("if {} then {} else {}", condition?, a?, b?)))
            }
            (Op::Widen, _) => applied("Bigint.of_int"),
            (&Op::Arith(op), _) if terms.sort(term) == Sort::BIG => applied(match op {
                Arith::Add => "Bigint.add",
                Arith::Sub => "Bigint.sub",
                Arith::Mul => "Bigint.mul",
                Arith::Div => "Bigint.div",
                _ => "Bigint.modulo",
            }),
            (&Op::Arith(op), &[a, b]) => self.arithmetic(op, a, b),
            (&Op::Construct(tag), fields) => self.data(terms.sort(term), tag, fields),
            (&Op::Select(tag, index), &[record]) => {
                let (program, decl) =
                    (self.executor.program, self.executor.declaration(terms.sort(record))?);
                let constructor = &program[program[decl].constructors()[tag]];
                let label =
                    constructor.fields[index].binder.filter(|_| constructor.name.is_empty())?;
                Some((
                    Level::Atom,
                    format!("{}.{}", self.at(Level::Atom, record)?, program[label].name),
                ))
            }
            _ => None,
        }
    }

    fn infix(
        &self,
        level: Level,
        a: (Level, Term),
        sign: &str,
        b: (Level, Term),
    ) -> Option<Phrase> {
        Some((level, format!("{} {sign} {}", self.at(a.0, a.1)?, self.at(b.0, b.1)?)))
    }

    fn application(&self, term: Term) -> Option<Phrase> {
        let Printer { executor, sources, .. } = *self;
        let (function, given) = executor.spine(term);
        if !given.is_empty() {
            return match (self.at(Level::Atom, function)?.as_str(), &given[..]) {
                ("( @ )", &[a, b]) => {
                    self.infix(Level::Append, (Level::Cons, a), "@", (Level::Append, b))
                }
                (function, _) => Some((Level::Application, self.call(function, &given)?)),
            };
        }
        let operands = executor.terms.args(term);
        let of_sequence = |name: &str| {
            let builtins = &executor.program.builtins;
            let module = match executor.declaration(executor.terms.sort(operands[0])) {
                Some(decl) if decl == builtins.array => "Array",
                Some(decl) if decl == builtins.bytes => "Bytes",
                Some(_) => "Iarray",
                None => "String",
            };
            Some((Level::Application, self.call(&format!("{module}.{name}"), operands)?))
        };
        match executor.head(term)? {
            Head::Global(var) => Some((Level::Atom, self.global(var))),
            Head::Lambda(id) => {
                let text = sources.text(executor.program[id].span);
                Some((
                    if text.starts_with("fun") { Level::Loose } else { Level::Atom },
                    text.into(),
                ))
            }
            Head::Length => of_sequence("length"),
            Head::Element => of_sequence("get"),
        }
    }

    /// A truth value, or its opposite, with no `not` where an operator can say it.
    fn claim(&self, term: Term, holds: bool) -> Option<Phrase> {
        let terms = &self.executor.terms;
        let compare = |a, b, [sign, mirrored]: [&str; 2]| {
            // A constant reads best on the right.
            let (a, sign, b) = if terms.is_value(a) { (b, mirrored, a) } else { (a, sign, b) };
            self.infix(Level::Comparison, (Level::Append, a), sign, (Level::Append, b))
        };
        match (terms.op(term), terms.args(term), holds) {
            (Op::Not, &[denied], false) => Some((Level::And, self.at(Level::And, denied)?)),
            (op @ (Op::And | Op::Or), &[a, b], false) => {
                let (level, sign) =
                    if *op == Op::Or { (Level::And, "&&") } else { (Level::Loose, "||") };
                let [a, b] =
                    [a, b].map(|it| self.claim(it, false).map(|it| placed(Level::And, it)));
                Some((level, format!("{} {sign} {}", a?, b?)))
            }
            (Op::Le, &[a, b], true) => compare(a, b, ["<=", ">="]),
            (Op::Le, &[a, b], false) => compare(b, a, ["<", ">"]),
            (Op::Eq, &[a, b], _) if self.has_plain_equality(a, b) => {
                compare(a, b, [if holds { "=" } else { "<>" }; 2])
            }
            (Op::Eq, &[a, b], true) => compare(a, b, ["==="; 2]),
            (&Op::Is(tag), &[subject], _) => self.test(subject, tag, holds),
            _ => Some((Level::Application, format!("not {}", self.at(Level::Atom, term)?))),
        }
    }

    fn has_plain_equality(&self, a: Term, b: Term) -> bool {
        let terms = &self.executor.terms;
        let is_constant = |it| terms.as_construct(it).is_some_and(|(_, fields)| fields.is_empty());
        terms.sort(a).is_number() || terms.sort(a) == Sort::BOOL || is_constant(a) || is_constant(b)
    }

    fn test(&self, subject: Term, tag: usize, holds: bool) -> Option<Phrase> {
        let sort = self.executor.terms.sort(subject);
        let constructors = self.executor.terms.constructors(sort);
        let is_other_constant = constructors.len() == 2 && constructors[1 - tag].is_empty();
        let (tag, holds) = if is_other_constant && !constructors[tag].is_empty() {
            (1 - tag, !holds)
        } else {
            (tag, holds)
        };
        let subject = self.at(Level::Cons, subject)?;
        let pattern = self.built(sort, tag, &vec!["_".into(); constructors[tag].len()]);
        Some(match constructors[tag].len() {
            0 => (
                Level::Comparison,
                format!("{subject} {} {pattern}", if holds { "=" } else { "<>" }),
            ),
            _ => (
                Level::Atom,
                format!("(match {subject} with {pattern} -> {holds} | _ -> {})", !holds),
            ),
        })
    }

    fn arithmetic(&self, op: Arith, a: Term, b: Term) -> Option<Phrase> {
        let terms = &self.executor.terms;
        let (a, b) = if op.is_commutative() && terms.is_value(a) { (b, a) } else { (a, b) };
        let (level, right, sign) = match op {
            Arith::Add if let Some(n) = terms.as_int(b).filter(|n| (-NEAR..0).contains(n)) => {
                return Some((Level::Sum, format!("{} - {}", self.at(Level::Sum, a)?, -n)));
            }
            Arith::Sub if terms.as_int(a) == Some(0) => {
                return Some((Level::Sum, format!("-{}", self.at(Level::Atom, b)?)));
            }
            Arith::Add => (Level::Sum, Level::Product, "+"),
            Arith::Sub => (Level::Sum, Level::Product, "-"),
            Arith::Mul => (Level::Product, Level::Application, "*"),
            Arith::Div => (Level::Product, Level::Application, "/"),
            Arith::Rem => (Level::Product, Level::Application, "mod"),
            Arith::And => (Level::Product, Level::Application, "land"),
            Arith::Or => (Level::Product, Level::Application, "lor"),
            Arith::Xor => (Level::Product, Level::Application, "lxor"),
            Arith::ShiftLeft => (Level::Product, Level::Application, "lsl"),
            Arith::ShiftRightLogical => (Level::Product, Level::Application, "lsr"),
            Arith::ShiftRight => (Level::Product, Level::Application, "asr"),
        };
        let is_shift =
            matches!(op, Arith::ShiftLeft | Arith::ShiftRightLogical | Arith::ShiftRight);
        self.infix(level, (if is_shift { right } else { level }, a), sign, (right, b))
    }

    fn data(&self, sort: Sort, tag: usize, fields: &[Term]) -> Option<Phrase> {
        let name = self.built(sort, tag, &[]);
        if let ("::", &[head, tail]) = (name.as_str(), fields) {
            let tail = self.at(Level::Cons, tail)?;
            return Some(match tail.as_str() {
                "[]" => (Level::Atom, format!("[{}]", self.at(Level::And, head)?)),
                _ => (Level::Cons, format!("{} :: {tail}", self.at(Level::Sum, head)?)),
            });
        }
        let place = if fields.len() == 1 { Level::Atom } else { Level::And };
        let parts: Vec<_> = fields.iter().map(|&it| self.at(place, it)).collect::<Option<_>>()?;
        let is_atom = parts.is_empty() || !name.starts_with(char::is_uppercase);
        Some((
            if is_atom { Level::Atom } else { Level::Application },
            self.built(sort, tag, &parts),
        ))
    }

    /// A constructor with these words for its fields: an expression, or a pattern.
    pub fn built(&self, sort: Sort, tag: usize, parts: &[String]) -> String {
        let program = self.executor.program;
        let Some(decl) = self.executor.declaration(sort) else {
            return format!("({})", parts.join(", "));
        };
        let id = program[decl].constructors()[tag];
        let (shown, name) = (refrain_eval::show_constructed(program, id, parts), &program[id].name);
        match name.starts_with(char::is_uppercase) {
            true => {
                self.path_to(name, program[id].span, program[id].definition) + &shown[name.len()..]
            }
            false => shown,
        }
    }
}

fn placed(place: Level, (level, text): Phrase) -> String {
    if level < place { format!("({text})") } else { text }
}

fn literal(text: String) -> Phrase {
    (if text.starts_with('-') { Level::Sum } else { Level::Atom }, text)
}

fn integer(value: i64) -> Phrase {
    let (limit, name, sign) =
        if value < 0 { (MIN_INT, "min_int", '+') } else { (MAX_INT, "max_int", '-') };
    match ((limit - value).abs(), limit.checked_div(value)) {
        (0, _) => (Level::Atom, name.into()),
        (distance @ ..=NEAR, _) => (Level::Sum, format!("{name} {sign} {distance}")),
        (_, Some(parts @ ..=NEAR)) if limit / parts == value => {
            (Level::Product, format!("{name} / {parts}"))
        }
        _ => literal(value.to_string()),
    }
}
