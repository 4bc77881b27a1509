//! What the search found, as source that can be pasted in front of the definition.

use indexmap::IndexSet;
use refrain_diagnostics::Sources;
use refrain_ir::Program;
use refrain_logic::{Arith, Op, Sort, Term};

use super::Search;
use crate::theory::{Measure, Step, Theorem, TheoremId};

/// A theorem that the search has proved, and how.
pub struct Found {
    pub theorem: Theorem,
    pub measure: Option<Measure>,
    pub steps: Vec<Step>,
}

struct Printer<'a> {
    program: &'a Program,
    sources: &'a Sources,
    variables: &'a [Term],
}

impl Search<'_, '_> {
    /// A lemma for each theorem that these rest on, in an order in which they can be proved.
    pub fn source(mut self, roots: &[TheoremId], name: &str, sources: &Sources) -> Vec<String> {
        let (mut used, mut pending) = (IndexSet::new(), roots.to_vec());
        while let Some(id) = pending.pop() {
            if let Some(found) = self.known.found.get(&id).filter(|_| used.insert(id)) {
                let uses = |step: &Step| if let Step::Use(id, _) = step { Some(*id) } else { None };
                pending.extend(found.steps.iter().filter_map(uses));
            }
        }
        used.sort();
        let mut lemmas = Vec::new();
        for id in used.into_iter().filter(|id| !roots.contains(id)) {
            let Found { theorem, measure, .. } = &self.known.found[&id];
            let (Theorem { variables, statement }, measure) = (theorem.clone(), *measure);
            let printer =
                Printer { program: self.executor.program, sources, variables: &variables };
            let method = measure.map_or("By cases".into(), |it| {
                format!("By induction on {}", variable_name(it.variable))
            });
            let parameters: Vec<_> = (0..variables.len()).map(variable_name).collect();
            let parameters = if variables.is_empty() { "()".into() } else { parameters.join(" ") };
            lemmas.push(match self.print(&printer, statement, false) {
                Some(statement) => format!(
                    "(* {method}. *)\nlet ({name}_{} @ total) {parameters} : {{u : unit | {statement}}} = ()\n[@@auto]",
                    lemmas.len() + 1
                ),
                None => format!("(* {method}: a lemma that names values with no name here. *)"),
            });
        }
        lemmas
    }

    /// An operand is put in parentheses, unless it is a single word.
    fn print(&mut self, printer: &Printer, term: Term, is_operand: bool) -> Option<String> {
        let text = self.bare(printer, term)?;
        let is_word = !text.contains(' ') && !text.starts_with('-');
        Some(if is_operand && !is_word { format!("({text})") } else { text })
    }

    fn bare(&mut self, printer: &Printer, term: Term) -> Option<String> {
        if let Some(index) = printer.variables.iter().position(|&it| it == term) {
            return Some(variable_name(index));
        }
        let (head, given) = self.executor.spine(term);
        let terms = &self.executor.terms;
        let (op, args, sort) =
            (terms.op(term).clone(), terms.args(term).to_vec(), terms.sort(term));
        let first_sort = args.first().map(|&first| terms.sort(first));
        if let (Op::Or, &[unless, then]) = (&op, &args[..]) {
            let premise = self.executor.terms.not(unless);
            let premise = self.print(printer, premise, self.is_connective(premise))?;
            return Some(format!("{premise} ==> {}", self.bare(printer, then)?));
        }
        let operands = if given.is_empty() { args.clone() } else { [&[head], &given[..]].concat() };
        let is_infix = matches!(op, Op::Eq | Op::Le | Op::And);
        let parts = operands.iter().map(|&part| {
            let is_call = self.executor.as_application(part).is_some();
            self.print(printer, part, !(is_infix && is_call))
        });
        let parts: Vec<String> = parts.collect::<Option<_>>()?;
        Some(match (op, &parts[..]) {
            _ if !given.is_empty() => parts.join(" "),
            (Op::Bool(value), _) => value.to_string(),
            (Op::Int(value), _) => value.to_string(),
            (Op::Big(value), _) => format!("{value}Z"),
            (Op::Apply(_), []) => self.executor.closure_text(term, printer.sources)?,
            (Op::Not, [a]) => format!("not {a}"),
            (Op::And, [a, b]) => format!("{a} && {b}"),
            (Op::Eq, [a, b]) => format!("{a} === {b}"),
            (Op::Le, [a, b]) => format!("{a} <= {b}"),
            (Op::Ite, [a, b, c]) => format!("if {a} then {b} else {c}"),
            (Op::Widen, [a]) => format!("Bigint.of_int {a}"),
            (Op::Arith(op), [a, b]) if sort == Sort::BIG => {
                format!("Bigint.({a} {} {b})", sign(op))
            }
            (Op::Arith(op), [a, b]) => format!("{a} {} {b}", sign(op)),
            (Op::Construct(tag), _) => self.constructed(printer, sort, tag, &parts),
            (Op::Is(tag), [a]) => {
                let fields = self.executor.terms.constructors(first_sort?)[tag].len();
                let pattern =
                    self.constructed(printer, first_sort?, tag, &vec!["_".into(); fields]);
                match fields {
                    0 => format!("{a} === {pattern}"),
                    _ => format!("(match {a} with {pattern} -> true | _ -> false)"),
                }
            }
            _ => return None,
        })
    }

    fn is_connective(&self, term: Term) -> bool {
        matches!(self.executor.terms.op(term), Op::Or | Op::Ite)
    }

    fn constructed(&self, printer: &Printer, sort: Sort, tag: usize, parts: &[String]) -> String {
        let program = printer.program;
        let Some(decl) = self.executor.declaration(sort) else {
            return format!("({})", parts.join(", "));
        };
        let constructor = &program[program[decl].constructors()[tag]];
        let labels = constructor.fields.iter().filter_map(|field| field.binder);
        let labelled: Vec<_> = labels
            .zip(parts)
            .map(|(label, part)| format!("{} = {part}", program[label].name))
            .collect();
        match (constructor.name.as_str(), parts) {
            (name, []) => name.into(),
            ("::", [head, tail]) => format!("{head} :: {tail}"),
            (name, _) if !labelled.is_empty() => format!("{name} {{ {} }}", labelled.join("; ")),
            (name, [only]) => format!("{name} {only}"),
            (name, _) => format!("{name} ({})", parts.join(", ")),
        }
    }
}

fn variable_name(index: usize) -> String {
    format!("x{}", index + 1)
}

fn sign(op: Arith) -> &'static str {
    match op {
        Arith::Add => "+",
        Arith::Sub => "-",
        Arith::Mul => "*",
        Arith::Div => "/",
        Arith::Rem => "mod",
        Arith::And => "land",
        Arith::Or => "lor",
        Arith::Xor => "lxor",
        Arith::ShiftLeft => "lsl",
        Arith::ShiftRightLogical => "lsr",
        Arith::ShiftRight => "asr",
    }
}
