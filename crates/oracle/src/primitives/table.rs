//! One primitive at one type, with its calls, and the source text that makes them.

use fastrand::Rng;
use refrain_ir::{CompareOp, OpaqueOp, Primitive};

use super::reference::reference;
use super::values::{calls, in_ocaml};

/// The types whose values the logic knows exactly.
const EXACT: [&str; 4] = ["int", "bool", "char", "Bigint.t"];
const STRUCTURED: [&str; 7] =
    ["string", "float", "int list", "float list", "string option", "float * int", "int array"];
/// Enough for every pair of the edges of `int`.
const EDGE_CALLS: usize = 144;
const RANDOM_CALLS: usize = 24;
/// OCaml leaves the last bits of these to the C library, and the machine has its own code for them.
const APPROXIMATE: [OpaqueOp; 4] =
    [OpaqueOp::FloatCbrt, OpaqueOp::FloatAcosh, OpaqueOp::FloatAsinh, OpaqueOp::FloatAtanh];
/// How many floats apart their results may be.
const TOLERANCE: u64 = 4;

pub struct Table {
    pub op: Primitive,
    reference: &'static str,
    parameters: Vec<String>,
    result: String,
    /// What `'a` stands for.
    instance: &'static str,
    pub calls: Vec<Vec<String>>,
}

/// A definition, and whether it must be proved or must not be.
pub struct Claim {
    pub text: String,
    pub holds: bool,
}

impl Table {
    pub fn all(rng: &mut Rng) -> Vec<Table> {
        let mut tables = Vec::new();
        for &op in Primitive::ALL {
            let Some(reference) = reference(op) else {
                continue;
            };
            let instances = instances(op);
            for (position, &instance) in instances.iter().enumerate() {
                let signature = op.signature().replace("'a", instance);
                let mut parameters: Vec<String> = signature.split(" -> ").map(Into::into).collect();
                let result = parameters.pop().expect("a signature has a result");
                let share = if position == 0 { 1 } else { 4 };
                let calls = calls(op, &parameters, rng, EDGE_CALLS / share, RANDOM_CALLS / share);
                tables.push(Table { op, reference, parameters, result, instance, calls });
            }
        }
        tables
    }

    /// A built program uses OCaml's own `Printf`, and not the machine's conversions.
    pub fn can_be_built(&self) -> bool {
        !self.op.name().starts_with("%format_")
    }

    fn signature(&self) -> String {
        format!("{} -> {}", self.parameters.join(" -> "), self.result)
    }

    pub fn external(&self) -> String {
        format!("external op : {} = \"{}\"\n", self.signature(), self.op.name())
    }

    pub fn for_refrain(&self) -> String {
        self.external() + &self.printing(|_, value| value.into())
    }

    pub fn for_ocaml(&self) -> String {
        format!("let op : {} = {}\n{}", self.signature(), self.reference, self.printing(in_ocaml))
    }

    /// Prints a line for each call: its outcome, and then what it left in each mutable argument.
    fn printing(&self, literal: impl Fn(&str, &str) -> String) -> String {
        let names = self.names();
        let mut line = format!(
            "(try {} (op {}) with e -> \"raises \" ^ Printexc.to_string e)",
            show(&self.result),
            names.join(" ")
        );
        for (name, ty) in names.iter().zip(&self.parameters).filter(|(_, ty)| is_mutable(ty)) {
            line = format!("(let line = {line} in line ^ \" leaving \" ^ {} {name})", show(ty));
        }
        let row = |call: &Vec<String>| {
            let values = self.parameters.iter().zip(call).map(|(ty, value)| literal(ty, value));
            format!("  ({});\n", values.collect::<Vec<_>>().join(", "))
        };
        let rows: String = self.calls.iter().map(row).collect();
        let tuple = names.join(", ");
        // `ocamlopt` cannot compile them all as one function, which the top level is.
        format!(
            "let print () = List.iter (fun ({tuple}) -> print_endline {line}) [\n{rows}]\nlet () = print ()\n"
        )
    }

    fn names(&self) -> Vec<String> {
        (0..self.parameters.len()).map(|position| format!("a{position}")).collect()
    }

    pub fn is_same(&self, ours: &str, theirs: &str) -> bool {
        let is_close = |(a, b): (f64, f64)| a.to_bits().abs_diff(b.to_bits()) <= TOLERANCE;
        ours == theirs
            || APPROXIMATE.map(Primitive::Opaque).contains(&self.op)
                && ours.parse().ok().zip(theirs.parse().ok()).is_some_and(is_close)
    }

    /// That a call has this outcome, if the logic should know it.
    pub fn claim(&self, call: &[String], outcome: &str, hides_arguments: bool) -> Option<Claim> {
        if matches!(self.op, Primitive::Opaque(_)) || !EXACT.contains(&self.instance) {
            return None;
        }
        let (goal, raises) = match (outcome.strip_prefix("raises "), self.result.as_str()) {
            (Some(exception), _) => ("false".into(), pattern(exception)),
            (None, "unit") => ("true".into(), "nothing".into()),
            (None, ty) if EXACT.contains(&ty) => (format!("r = {outcome}"), "nothing".into()),
            (None, ty) => {
                let length = if ty == "string" { "String.length" } else { "Iarray.length" };
                (format!("{length} r = {length} {outcome}"), "nothing".into())
            }
        };
        let text = format!("{} [@@raises {raises}]", self.definition(call, &goal, hides_arguments));
        Some(Claim { text, holds: true })
    }

    /// That a call does not return what it does. A logic that contradicts itself would prove this.
    pub fn denial(&self, call: &[String], outcome: &str) -> Option<Claim> {
        let text = self.definition(call, "false", false);
        (!outcome.starts_with("raises ")).then_some(Claim { text, holds: false })
    }

    /// Literals are folded before the solver sees them, and parameters that equal them are not.
    fn definition(&self, call: &[String], goal: &str, hides_arguments: bool) -> String {
        let (mut parameters, mut arguments) = (String::new(), String::new());
        for ((name, ty), value) in self.names().iter().zip(&self.parameters).zip(call) {
            if hides_arguments && EXACT.contains(&ty.as_str()) {
                parameters += &format!(" ({name} : {{x : {ty} | x = {value}}})");
                arguments += &format!(" {name}");
            } else {
                arguments += &format!(" {value}");
            }
        }
        format!("let claim{parameters} () = let r = op{arguments} in ignore r; prove_ ({goal})")
    }
}

fn instances(op: Primitive) -> Vec<&'static str> {
    match op {
        Primitive::Compare(CompareOp::Physical | CompareOp::NotPhysical) => vec!["int"],
        Primitive::Compare(_) => [&EXACT[..], &STRUCTURED].concat(),
        // Zarith has a hash of its own.
        Primitive::Opaque(OpaqueOp::Hash) => [&EXACT[..3], &STRUCTURED].concat(),
        _ => vec!["int"],
    }
}

fn is_mutable(ty: &str) -> bool {
    ty == "bytes" || ty.ends_with(" ref") || ty.ends_with(" array")
}

/// From what `Printexc.to_string` gives.
fn pattern(exception: &str) -> String {
    exception.split_once('(').map_or(exception.into(), |(name, _)| format!("{name} _"))
}

/// A function, in both languages, that writes a value of this type as source text.
fn show(ty: &str) -> String {
    let items = |open: &str, element: &str, list: &str, close: &str| {
        format!(
            "\"{open} \" ^ String.concat \"; \" (List.map {} ({list})) ^ \" {close}\"",
            show(element)
        )
    };
    let body = match (ty.split_once(" * "), ty.rsplit_once(' ').unwrap_or(("", ty))) {
        (Some((left, right)), _) => {
            format!("{} (fst x) ^ \", \" ^ {} (snd x)", show(left), show(right))
        }
        (_, (_, "unit")) => "\"()\"".into(),
        (_, (_, "int")) => "Printf.sprintf \"(%d)\" x".into(),
        (_, (_, "bool")) => "string_of_bool x".into(),
        (_, (_, "char")) => "Printf.sprintf \"%C\" x".into(),
        (_, (_, "string")) => "Printf.sprintf \"%S\" x".into(),
        (_, (_, "bytes")) => "Printf.sprintf \"%S\" (Bytes.to_string x)".into(),
        // The sign of a `nan` depends on the processor.
        (_, (_, "float")) => "if x <> x then \"nan\" else Printf.sprintf \"%.17g\" x".into(),
        (_, (_, "Bigint.t")) => "\"(\" ^ Bigint.to_string x ^ \"Z)\"".into(),
        (_, (element, "ref")) => format!("{} !x", show(element)),
        (_, (element, "option")) => {
            format!("match x with None -> \"None\" | Some x -> \"Some \" ^ {} x", show(element))
        }
        (_, (element, "list")) => items("[", element, "x", "]"),
        (_, (element, "array")) => items("[|", element, "Array.to_list x", "|]"),
        (_, (element, "iarray")) => items("[:", element, "Iarray.to_list x", ":]"),
        _ => panic!("a value of the type `{ty}` cannot be shown"),
    };
    format!("(fun (x : {ty}) -> {body})")
}
