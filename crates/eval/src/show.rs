//! Samples in source syntax.

mod calls;
mod heaps;

use refrain_diagnostics::deep;
use refrain_ir::{Constant, ConstructorId, DefId, MAX_INT, MIN_INT, Program, VarId};

use crate::{Sample, text};

pub fn show(program: &Program, sample: &Sample) -> String {
    Printer::new(program, None).at(Level::Function, sample)
}

/// As [`show`], in parentheses if an argument needs them.
pub fn show_argument(program: &Program, sample: &Sample) -> String {
    Printer::new(program, None).at(Level::Atom, sample)
}

/// As [`show`], with the names that functions have at the end of the file that runs `place`.
pub fn show_in(program: &Program, place: DefId, sample: &Sample) -> String {
    Printer::new(program, Some(place)).at(Level::Function, sample)
}

/// As [`show_in`], in parentheses if an argument needs them.
pub fn show_argument_in(program: &Program, place: DefId, sample: &Sample) -> String {
    Printer::new(program, Some(place)).at(Level::Atom, sample)
}

/// A constructor with these words for its fields, which need no more parentheses.
pub fn show_constructed(program: &Program, id: ConstructorId, fields: &[String]) -> String {
    let constructor = &program[id];
    let labels: Option<Vec<_>> = constructor.fields.iter().map(|field| field.binder).collect();
    let payload = match (fields, labels) {
        ([], _) => return constructor.name.to_string(),
        ([head, tail], _) if id == program.builtins.cons => return format!("{head} :: {tail}"),
        (_, Some(labels)) => {
            let entry = |(&label, field): (&VarId, _)| format!("{} = {field}", program[label].name);
            format!("{{ {} }}", labels.iter().zip(fields).map(entry).collect::<Vec<_>>().join("; "))
        }
        ([only], None) => only.clone(),
        (_, None) => format!("({})", fields.join(", ")),
    };
    if constructor.name.is_empty() { payload } else { format!("{} {payload}", constructor.name) }
}

/// How tightly a piece of syntax holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Function,
    Application,
    Atom,
}

struct Printer<'a> {
    program: &'a Program,
    place: Option<DefId>,
    is_pattern: bool,
}

impl<'a> Printer<'a> {
    fn new(program: &'a Program, place: Option<DefId>) -> Self {
        Printer { program, place, is_pattern: false }
    }

    fn at(&self, needed: Level, sample: &Sample) -> String {
        let (level, shown) = deep(|| self.bare(sample));
        if level < needed { format!("({shown})") } else { shown }
    }

    fn joined<'s>(&self, parts: impl IntoIterator<Item = &'s Sample>, separator: &str) -> String {
        let parts = parts.into_iter().map(|part| self.at(Level::Application, part));
        parts.collect::<Vec<_>>().join(separator)
    }

    fn bare(&self, sample: &Sample) -> (Level, String) {
        let atom = match sample {
            Sample::Constant(constant) => {
                let shown = match constant {
                    // There `min_int` would be a variable.
                    Constant::Int(n) if self.is_pattern => n.to_string(),
                    _ => show_constant(constant),
                };
                let signed = shown.starts_with('-');
                return (if signed { Level::Application } else { Level::Atom }, shown);
            }
            Sample::Construct(constructor, fields) => return self.data(*constructor, fields),
            Sample::Call(maker, args) if let Some(it) = self.program.heap_maker(maker.function) => {
                self.cells(it, args)
            }
            Sample::Call(maker, args) => return self.made(maker, args),
            Sample::Table { cases, otherwise } => {
                return (Level::Function, self.table(cases, otherwise.as_deref()));
            }
            Sample::Tuple(parts) => format!("({})", self.joined(parts, ", ")),
            Sample::Iarray(items) if items.is_empty() => "[: :]".into(),
            Sample::Iarray(items) => format!("[: {} :]", self.joined(items, "; ")),
            Sample::Array(items) if items.is_empty() => "[||]".into(),
            Sample::Array(items) => format!("[| {} |]", self.joined(items, "; ")),
            Sample::Hidden(words) => (*words).into(),
        };
        (Level::Atom, atom)
    }

    fn data(&self, id: ConstructorId, fields: &[Sample]) -> (Level, String) {
        let (builtins, constructor) = (&self.program.builtins, &self.program[id]);
        if id == builtins.cons {
            return (Level::Atom, self.list(fields));
        }
        if let [contents] = fields
            && id == builtins.cell
        {
            return (Level::Application, format!("ref {}", self.at(Level::Atom, contents)));
        }
        let is_bare = matches!(&constructor.fields[..], [only] if only.binder.is_none());
        let place = if is_bare { Level::Atom } else { Level::Application };
        let shown: Vec<_> = fields.iter().map(|field| self.at(place, field)).collect();
        let is_atom = fields.is_empty() || constructor.name.is_empty();
        let level = if is_atom { Level::Atom } else { Level::Application };
        (level, show_constructed(self.program, id, &shown))
    }

    fn list(&self, mut cell: &[Sample]) -> String {
        let mut items = Vec::new();
        while let [head, tail] = cell {
            items.push(head);
            match tail {
                Sample::Construct(_, fields) => cell = fields,
                clipped => {
                    items.push(clipped);
                    break;
                }
            }
        }
        format!("[{}]", self.joined(items, "; "))
    }

    fn table(&self, cases: &[(Sample, Sample)], otherwise: Option<&Sample>) -> String {
        match (cases, otherwise) {
            ([], None) => "fun _ -> assert false".into(),
            ([], Some(result)) => format!("fun _ -> {}", self.at(Level::Function, result)),
            _ => {
                let operand = |sample| self.at(Level::Application, sample);
                let arms = (cases.iter().map(|(argument, result)| (self.case(argument), result)))
                    .chain(otherwise.map(|result| ("_".into(), result)))
                    .map(|(pattern, result)| format!("{pattern} -> {}", operand(result)));
                format!("function {}", arms.collect::<Vec<_>>().join(" | "))
            }
        }
    }

    fn case(&self, argument: &Sample) -> String {
        if has_pattern(argument) {
            return Printer { is_pattern: true, ..*self }.at(Level::Application, argument);
        }
        format!("arg when compare arg {} = 0", self.at(Level::Atom, argument))
    }
}

fn has_pattern(sample: &Sample) -> bool {
    match sample {
        Sample::Call(..) => false,
        Sample::Constant(Constant::Float(bits)) => f64::from_bits(*bits).is_finite(),
        _ => sample.parts().into_iter().all(|part| deep(|| has_pattern(part))),
    }
}

fn show_constant(constant: &Constant) -> String {
    match constant {
        Constant::Unit => "()".into(),
        Constant::Bool(truth) => truth.to_string(),
        Constant::Int(MIN_INT) => "min_int".into(),
        Constant::Int(MAX_INT) => "max_int".into(),
        Constant::Int(n) => n.to_string(),
        Constant::Bigint(n) => format!("{n}Z"),
        Constant::Char(byte) => format!("'{}'", text::escape(&[*byte], b'\'')),
        Constant::String(bytes) => format!("\"{}\"", text::escape(bytes, b'"')),
        Constant::Float(bits) => {
            let x = f64::from_bits(*bits);
            let digits = || format!("{x:?}");
            text::float_name(x).map_or_else(digits, str::to_owned)
        }
    }
}
