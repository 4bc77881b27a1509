//! The calls that make a value of an abstract type, in source syntax.

use refrain_ir::{Label, Scalar, Shape, VarId, split_path};

use super::{Level, Printer, show_constructed};
use crate::{Gives, Maker, Pick, Sample};

/// Names the value that is being mutated or taken apart.
const SUBJECT: &str = "it";

impl Printer<'_> {
    pub(super) fn made(&self, maker: &Maker, args: &[Sample]) -> (Level, String) {
        let Gives::Result(picks) = &maker.gives else {
            return (Level::Function, self.mutations(maker, args));
        };
        let call = self.call(maker.function, args, None);
        let level = if args.is_empty() { Level::Atom } else { Level::Application };
        picks.iter().fold((level, call), |whole, &pick| self.picked(pick, whole))
    }

    /// A run of calls on one value is one sequence.
    fn mutations<'s>(&self, mut maker: &'s Maker, mut args: &'s [Sample]) -> String {
        let (mut steps, mut start) = (vec![SUBJECT.to_owned()], String::new());
        while let Gives::Argument(at) = maker.gives {
            let call = self.call(maker.function, args, Some(at));
            steps.push(if self.gives_unit(maker) { call } else { format!("ignore ({call})") });
            match &args[at] {
                Sample::Call(inner, given) if matches!(inner.gives, Gives::Argument(_)) => {
                    (maker, args) = (inner, given);
                }
                first => {
                    start = self.at(Level::Application, first);
                    break;
                }
            }
        }
        steps.reverse();
        format!("let {SUBJECT} = {start} in {}", steps.join("; "))
    }

    fn gives_unit(&self, maker: &Maker) -> bool {
        let whole = Maker { function: maker.function, gives: Gives::Result(Vec::new()) };
        whole
            .shapes(self.program)
            .is_some_and(|(_, result)| matches!(self.program[result], Shape::Scalar(Scalar::Unit)))
    }

    fn call(&self, function: VarId, args: &[Sample], subject: Option<usize>) -> String {
        let program = self.program;
        let (mut text, mut shape) = (self.name(function), program[function].shape);
        for (at, arg) in args.iter().enumerate() {
            let Shape::Arrow(label, _, rest) = &program[shape] else { break };
            shape = *rest;
            let shown =
                if subject == Some(at) { SUBJECT.into() } else { self.at(Level::Atom, arg) };
            text += &match label {
                Label::None => format!(" {shown}"),
                Label::Named(label) => format!(" ~{label}:{shown}"),
                Label::Optional(_) if arg.parts().is_empty() && at + 1 < args.len() => continue,
                Label::Optional(label) => format!(" ?{label}:{shown}"),
            };
        }
        text
    }

    fn name(&self, function: VarId) -> String {
        let program = self.program;
        let unit = |id| Some(program.unit_of(id?)?.0);
        let file = match unit(program[function].definition) {
            Some(file) if self.place.is_some() && unit(self.place) != Some(file) => {
                format!("{file}.")
            }
            _ => String::new(),
        };
        let (modules, own) = split_path(&program[function].name);
        if own.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            format!("{file}{modules}{own}")
        } else {
            format!("{file}{modules}( {own} )")
        }
    }

    fn picked(&self, pick: Pick, (level, whole): (Level, String)) -> (Level, String) {
        let program = self.program;
        let fields = |index, count| -> Vec<String> {
            (0..count).map(|at| if at == index { SUBJECT } else { "_" }.to_owned()).collect()
        };
        let function = match pick {
            Pick::Part { index, of: 2 } => ["fst", "snd"][index],
            Pick::Field { constructor, .. } if constructor == program.builtins.some => "Option.get",
            Pick::Field { constructor, .. } if constructor == program.builtins.cons => "List.hd",
            Pick::Part { index, of } => {
                let pattern = fields(index, of).join(", ");
                return (Level::Function, format!("let ({pattern}) = {whole} in {SUBJECT}"));
            }
            Pick::Field { constructor, index } => {
                let fields = fields(index, program[constructor].fields.len());
                let pattern = show_constructed(program, constructor, &fields);
                let is_only = program[program[constructor].owner].constructors().len() == 1;
                let others = if is_only { "" } else { " | _ -> assert false" };
                let shown = format!("match {whole} with {pattern} -> {SUBJECT}{others}");
                return (Level::Function, shown);
            }
        };
        let argument = if level == Level::Atom { whole } else { format!("({whole})") };
        (Level::Application, format!("{function} {argument}"))
    }
}
