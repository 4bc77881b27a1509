//! Which attributes are ours, what they take, and where they belong.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_grammar::{AttributePlace, Lexeme, Token};

use crate::ast::{
    Attribute, AttributeKind, Expr, ExprKind, Literal, Name, PatternKind, RaisesCase,
};
use crate::errors;
use crate::lexer::Source;
use AttributePlace::{External, For, Let, LetRec, Type, Val, Variant, While};

pub struct Rule {
    pub name: &'static str,
    pub places: &'static [AttributePlace],
    pub example: &'static str,
}

const fn rule(
    name: &'static str,
    places: &'static [AttributePlace],
    example: &'static str,
) -> Rule {
    Rule { name, places, example }
}

const RULES: [Rule; 12] = [
    rule("auto", &[Let, LetRec, Val, External], "let lemma x : … = … [@@auto]"),
    rule("budget", &[Let, LetRec], "let f x = … [@@budget 10]"),
    rule("cost", &[Let, LetRec, Val, External], "let f x = … [@@cost 10Z]"),
    rule("decreases", &[LetRec, While], "let rec f n = … [@@decreases n]"),
    rule("def", &[Let, LetRec, Val], "let[@def] f x = …"),
    rule("inductive", &[Variant], "type t = … [@@inductive]"),
    rule("invariant", &[While, For], "while[@invariant i >= 0] … do … done"),
    rule("opaque", &[Let, LetRec], "let[@opaque] f x = …"),
    rule("phantom_parameters", &[Type, Variant], "type 'a t [@@phantom_parameters]"),
    rule("raises", &[Let, LetRec, Val, External], "let f x = … [@@raises Not_found -> x < 0]"),
    rule("terminates", &[Let, LetRec, Val, External], "let f x = … [@@terminates]"),
    rule("unboxed", &[Type, Variant, External], "type t = { x : int } [@@unboxed]"),
];

/// The name of each attribute, with an example of its use.
pub fn attribute_examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    RULES.iter().map(|rule| (rule.name, rule.example))
}

/// Attributes of OCaml and its tools that merely look like ours.
const LOOKALIKES: [&str; 5] = ["boxed", "unbox", "const", "ref", "widget"];

/// The rule for `name`, or for the attribute of which it is a near miss.
pub fn nearest_rule(name: &str) -> Option<&'static Rule> {
    if LOOKALIKES.contains(&name) || name.len() > 32 {
        return None;
    }
    let name = name.to_lowercase();
    RULES.iter().find(|rule| {
        let same_stem = name.get(..7).is_some_and(|stem| rule.name.starts_with(stem));
        let slips = if rule.name.len() <= 4 { 1 } else { 2 };
        same_stem || strsim::osa_distance(&name, rule.name) <= slips
    })
}

/// Removes every attribute that is not ours, and the payload of a near miss.
/// The grammar then needs to know only the places and payloads of our own.
pub fn drop_foreign(source: Source, lexemes: &mut Vec<Lexeme>) {
    use Token::*;
    let mut open_brackets = Vec::new();
    let mut kept = 0;
    for at in 0..lexemes.len() {
        let lexeme = lexemes[at];
        lexemes[kept] = lexeme;
        kept += 1;
        match lexeme.token {
            LeftBracket
            | LeftExtension
            | LeftAttribute
            | LeftItemAttribute
            | LeftFloatingAttribute => open_brackets.push(kept - 1),
            RightBracket => {
                if let Some(start) = open_brackets.pop() {
                    kept = start + filter_bracket(source, &mut lexemes[start..kept]);
                }
            }
            _ => {}
        }
    }
    lexemes.truncate(kept);
}

/// Rewrites what is between a pair of square brackets, and says how many tokens remain.
fn filter_bracket(source: Source, bracket: &mut [Lexeme]) -> usize {
    use Token::*;
    let all = bracket.len();
    let opening = bracket[0].token;
    if all < 3 || !matches!(opening, LeftAttribute | LeftItemAttribute | LeftFloatingAttribute) {
        return all;
    }
    let name = source.text_of(bracket[1]);
    // OCaml itself allows `[@unboxed]` on the parts of a type.
    if bracket[2].token == Dot || (name == "unboxed" && opening == LeftAttribute) {
        return 0;
    }
    match nearest_rule(name) {
        None => 0,
        Some(rule) if rule.name == name => {
            bracket[1].token = if name == "raises" { Raises } else { Lower };
            all
        }
        Some(_) => {
            (bracket[1].token, bracket[2]) = (Lower, bracket[all - 1]);
            3
        }
    }
}

pub fn read(name: &Name, payload: Option<Expr>, span: Span) -> Result<Attribute, Box<Diagnostic>> {
    let is_transparent = |word: &Expr| match &word.kind {
        ExprKind::Variable(path) => path.to_string() == "transparent",
        _ => false,
    };
    let kind = match (name.text.as_str(), payload) {
        ("auto", None) => AttributeKind::Auto,
        ("budget", Some(Expr { kind: ExprKind::Literal(Literal::Int(scale @ 1..=100)), .. })) => {
            AttributeKind::Budget(scale as u8)
        }
        ("cost", Some(steps)) => AttributeKind::Cost(steps),
        ("decreases", Some(measure)) => AttributeKind::Decreases(measure),
        ("def", None) => AttributeKind::Def { transparent: false },
        ("def", Some(word)) if is_transparent(&word) => AttributeKind::Def { transparent: true },
        ("inductive", None) => AttributeKind::Inductive,
        ("invariant", Some(predicate)) => AttributeKind::Invariant(predicate),
        ("opaque", None) => AttributeKind::Opaque,
        ("phantom_parameters", None) => AttributeKind::PhantomParameters,
        ("terminates", None) => AttributeKind::Terminates,
        ("unboxed", None) => AttributeKind::Unboxed,
        (name, _) => {
            return Err(Box::new(match nearest_rule(name) {
                Some(rule) if rule.name == name => errors::attribute_payload(span, rule),
                nearest => errors::misspelt_attribute(span, name, nearest),
            }));
        }
    };
    Ok(Attribute { kind, span })
}

pub fn read_raises(mut cases: Vec<RaisesCase>, span: Span) -> Result<Attribute, Box<Diagnostic>> {
    if let [RaisesCase { exception, condition: None }] = &cases[..]
        && matches!(&exception.kind, PatternKind::Variable(word) if word.text == "nothing")
    {
        cases.clear();
    }
    // A variable would match every exception, so `[@@raises nothin]` would claim nothing.
    match cases.iter().find(|case| matches!(case.exception.kind, PatternKind::Variable(_))) {
        Some(case) => Err(errors::raises_variable(case.exception.span).into()),
        None => Ok(Attribute { kind: AttributeKind::Raises(cases), span }),
    }
}

/// Keeps the attributes that belong at `place`. Only an invariant may be repeated.
pub fn check_place(
    attributes: &mut Vec<Attribute>,
    place: AttributePlace,
    mut report: impl FnMut(Diagnostic),
) {
    let mut seen: Vec<(&str, Span)> = Vec::new();
    attributes.retain(|attribute| {
        let rule = rule_of(&attribute.kind);
        let error = if !rule.places.contains(&place) {
            errors::misplaced_attribute(attribute.span, rule)
        } else if let Some((_, first)) = seen.iter().find(|(name, _)| *name == rule.name) {
            errors::repeated_attribute(attribute.span, *first, rule)
        } else {
            if !matches!(attribute.kind, AttributeKind::Invariant(_)) {
                seen.push((rule.name, attribute.span));
            }
            return true;
        };
        report(error);
        false
    });
}

fn rule_of(kind: &AttributeKind) -> &'static Rule {
    let name = match kind {
        AttributeKind::Auto => "auto",
        AttributeKind::Budget(_) => "budget",
        AttributeKind::Cost(_) => "cost",
        AttributeKind::Decreases(_) => "decreases",
        AttributeKind::Def { .. } => "def",
        AttributeKind::Inductive => "inductive",
        AttributeKind::Invariant(_) => "invariant",
        AttributeKind::Opaque => "opaque",
        AttributeKind::PhantomParameters => "phantom_parameters",
        AttributeKind::Raises(_) => "raises",
        AttributeKind::Terminates => "terminates",
        AttributeKind::Unboxed => "unboxed",
    };
    RULES.iter().find(|rule| rule.name == name).expect("every attribute has a rule")
}
