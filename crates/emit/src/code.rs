//! Pieces of OCaml that know their precedence, so that parentheses come only where they must.

use pretty::RcDoc;
use refrain_syntax::OperatorLevel;
use refrain_syntax::ast::SmolStr;

pub type Doc = RcDoc<'static>;

const WIDTH: usize = 100;

/// Joins texts, documents and code.
macro_rules! docs {
    ($($part:expr),* $(,)?) => {
        $crate::code::Doc::nil()$(.append($crate::code::IntoDoc::into_doc($part)))*
    };
}
pub(crate) use docs;

pub trait IntoDoc {
    fn into_doc(self) -> Doc;
}

impl IntoDoc for Doc {
    fn into_doc(self) -> Doc {
        self
    }
}

impl IntoDoc for &str {
    fn into_doc(self) -> Doc {
        Doc::text(self.to_owned())
    }
}

impl IntoDoc for String {
    fn into_doc(self) -> Doc {
        Doc::text(self)
    }
}

impl IntoDoc for Code {
    fn into_doc(self) -> Doc {
        self.doc
    }
}

impl<T: IntoDoc> IntoDoc for Option<T> {
    fn into_doc(self) -> Doc {
        self.map_or_else(Doc::nil, T::into_doc)
    }
}

/// From the loosest to the tightest. Patterns and types use the levels of their operators.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Sequence,
    /// `let`, `fun` and `match`, which run as far to the right as they can.
    Open,
    If,
    Assignment,
    Or,
    And,
    Comparison,
    Append,
    Cons,
    Sum,
    Product,
    Power,
    Negation,
    Application,
    Field,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    pub doc: Doc,
    pub level: Level,
    /// It ends in cases, and so would take any that follow.
    pub takes_cases: bool,
    /// Its text, if it is one word.
    pub word: Option<SmolStr>,
}

impl Code {
    pub fn new(level: Level, doc: Doc) -> Code {
        Code { doc, level, takes_cases: false, word: None }
    }

    /// A name or a literal.
    pub fn word(text: &str) -> Code {
        let level = if text.starts_with('-') { Level::Negation } else { Level::Atom };
        Code { word: Some(text.into()), ..Code::new(level, docs![text]) }
    }

    pub fn unit() -> Code {
        Code::word("()")
    }

    pub fn is(&self, word: &str) -> bool {
        self.word.as_deref() == Some(word)
    }

    pub fn at(self, level: Level) -> Doc {
        if self.level >= level { self.doc } else { parenthesized(self.doc) }
    }

    /// As it may stand before a `|`.
    pub fn closed(self) -> Doc {
        if self.takes_cases { parenthesized(self.doc) } else { self.doc }
    }

    /// `head` and then this, on one line or indented below.
    pub fn after(self, head: Doc) -> Code {
        Code { takes_cases: self.takes_cases, ..Code::new(Level::Open, hang(head, self.doc)) }
    }

    /// `definition in self`
    pub fn under(self, definition: Doc) -> Code {
        let doc = docs![docs![definition, Doc::line(), "in"].group(), Doc::hardline(), self.doc];
        Code { takes_cases: self.takes_cases, ..Code::new(Level::Open, doc) }
    }

    pub fn under_let(self, name: &str, value: Code) -> Code {
        self.under(hang(docs!["let ", name, " ="], value.doc))
    }

    pub fn applied(self, arguments: impl IntoIterator<Item = Doc>) -> Code {
        let arguments = Doc::intersperse(arguments, Doc::line());
        Code::new(Level::Application, hang(self.at(Level::Field), arguments))
    }

    /// A call without labels. An operator goes before or between its operands.
    pub fn call(self, arguments: impl IntoIterator<Item = Code>) -> Code {
        let mut arguments: Vec<Code> = arguments.into_iter().collect();
        let word = self.word.as_deref().and_then(|it| it.strip_prefix("( ")?.strip_suffix(" )"));
        match (word, arguments.len()) {
            (Some(operator), 2) if infix_level(operator).is_some() => {
                let right = arguments.remove(1);
                arguments.remove(0).infix(operator, right)
            }
            (Some("!"), 1) => {
                Code::new(Level::Field, docs!["!", arguments.remove(0).at(Level::Atom)])
            }
            (Some(operator @ ("~-" | "~-.")), 1) => {
                let operand = arguments.remove(0).at(Level::Application);
                Code::new(Level::Negation, docs![&operator[1..], " ", operand])
            }
            _ => self.applied(arguments.into_iter().map(|it| it.at(Level::Field))),
        }
    }

    pub fn infix(self, operator: &str, right: Code) -> Code {
        let level = infix_level(operator).unwrap_or(Level::Comparison);
        let leans_left = matches!(level, Level::Comparison | Level::Sum | Level::Product);
        let side = |code: Code, may_chain: bool| match code.level == level && !may_chain {
            true => parenthesized(code.doc),
            false => code.at(level),
        };
        let (left, right) = (side(self, leans_left), side(right, !leans_left));
        let doc = match level {
            Level::Assignment => hang(docs![left, " ", operator], right),
            _ => docs![left, Doc::line(), operator, " ", right].group(),
        };
        Code::new(level, doc)
    }

    pub fn field(self, name: &str) -> Code {
        Code::new(Level::Field, docs![self.at(Level::Field), ".", name])
    }

    pub fn annotated(self, ty: Code) -> Code {
        Code::new(Level::Atom, parenthesized(hang(docs![self.at(Level::If), " :"], ty.doc)))
    }

    pub fn choose(self, then: Code, otherwise: Code) -> Code {
        let first = branch(docs!["if ", self.at(Level::Assignment).nest(3), " then"], then);
        let rest = match otherwise.level {
            _ if otherwise.is("()") => Doc::nil(),
            Level::If => docs![Doc::line(), "else ", otherwise.doc],
            _ => docs![Doc::line(), branch(docs!["else"], otherwise)],
        };
        Code::new(Level::If, docs![first, rest].group())
    }

    /// `head`, and the cases below it: each a pattern with its guard, and a body.
    pub fn cases(head: Doc, cases: Vec<(Doc, Code)>) -> Code {
        let last = cases.len().saturating_sub(1);
        let case = |(index, (pattern, body)): (usize, (Doc, Code))| {
            let body = if index == last { body.doc } else { body.closed() };
            docs![Doc::hardline(), hang(docs!["| ", pattern.nest(2), " ->"], body)]
        };
        let doc = docs![head, Doc::concat(cases.into_iter().enumerate().map(case))];
        Code { takes_cases: true, ..Code::new(Level::Open, doc) }
    }

    /// A step that does nothing is left out.
    pub fn sequence(mut steps: Vec<Code>, last: Code) -> Code {
        steps.retain(|step| !step.is("()"));
        let last = if last.is("()") { steps.pop().unwrap_or(last) } else { last };
        if steps.is_empty() {
            return last;
        }
        let steps = steps.into_iter().map(|step| docs![step.at(Level::If), ";", Doc::hardline()]);
        let doc = docs![Doc::concat(steps), last.doc];
        Code { takes_cases: last.takes_cases, ..Code::new(Level::Sequence, doc) }
    }

    pub fn tuple(parts: impl IntoIterator<Item = Code>) -> Code {
        let parts = parts.into_iter().map(|part| part.at(Level::Or));
        Code::new(Level::Atom, parenthesized(separated(parts, ",").group()))
    }

    /// A list, an array or a record.
    pub fn bracketed(open: &str, parts: impl IntoIterator<Item = Doc>, close: &str) -> Code {
        let mut parts = parts.into_iter().peekable();
        if parts.peek().is_none() {
            return Code::word(&format!("{open}{close}"));
        }
        let inside = separated(parts, ";").nest(open.len() as isize + 1);
        Code::new(Level::Atom, docs![open, " ", inside, " ", close].group())
    }

    /// A constructor with its arguments, in an expression or a pattern.
    pub fn construct(self, mut arguments: Vec<Code>) -> Code {
        match arguments.len() {
            0 => self,
            2 if self.is("( :: )") => self.call(arguments),
            1 => self.applied([arguments.remove(0).at(Level::Field)]),
            _ => self.applied([Code::tuple(arguments).doc]),
        }
    }
}

fn infix_level(name: &str) -> Option<Level> {
    Some(match OperatorLevel::of(name) {
        OperatorLevel::Assignment => Level::Assignment,
        OperatorLevel::Or => Level::Or,
        OperatorLevel::And => Level::And,
        OperatorLevel::Append => Level::Append,
        OperatorLevel::Cons => Level::Cons,
        OperatorLevel::Sum => Level::Sum,
        OperatorLevel::Product => Level::Product,
        OperatorLevel::Power => Level::Power,
        _ if name == "<-" => Level::Assignment,
        _ if name == "!=" || name.starts_with(['=', '<', '>', '|', '&', '$']) => Level::Comparison,
        _ => return None,
    })
}

/// A name as it stands alone, which for an operator is in parentheses.
pub fn spelled(name: &str) -> String {
    let is_word = name.starts_with(|it: char| it.is_alphabetic() || matches!(it, '_' | '(' | '['));
    if is_word && infix_level(name).is_none() { name.into() } else { format!("( {name} )") }
}

/// A branch of an `if`, after its keyword.
fn branch(head: Doc, code: Code) -> Doc {
    if code.level >= Level::Assignment {
        return hang(head, code.doc);
    }
    docs![head.group(), " (", docs![Doc::line_(), code.doc].nest(2), ")"].group()
}

pub fn parenthesized(doc: Doc) -> Doc {
    docs!["(", doc.nest(1), ")"]
}

/// `body` after `head` on one line, or else indented below it.
pub fn hang(head: Doc, body: Doc) -> Doc {
    docs![head.group(), docs![Doc::line(), body].nest(2)].group()
}

pub fn separated(parts: impl IntoIterator<Item = Doc>, mark: &str) -> Doc {
    Doc::intersperse(parts, docs![mark, Doc::line()])
}

pub fn paragraphs(items: impl IntoIterator<Item = Doc>) -> Doc {
    Doc::intersperse(items, docs![Doc::hardline(), Doc::hardline()])
}

/// `struct … end` or `sig … end`.
pub fn enclosed(keyword: &str, items: Vec<Doc>) -> Doc {
    match items.is_empty() {
        true => docs![keyword, " end"],
        false => {
            let inside = docs![Doc::hardline(), paragraphs(items)].nest(2);
            docs![keyword, inside, Doc::hardline(), "end"]
        }
    }
}

/// Text of several lines, at the current margin.
pub fn lines(text: &str) -> Doc {
    Doc::intersperse(text.lines().map(IntoDoc::into_doc), Doc::hardline())
}

pub fn render(items: Vec<Doc>) -> String {
    let text = paragraphs(items).pretty(WIDTH).to_string();
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

pub fn string(bytes: &[u8]) -> Code {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' => text.push(letter),
                _ if letter.is_ascii() => text += &escaped(letter as u8),
                _ => text.push(letter),
            }
        }
        text.extend(chunk.invalid().iter().map(|&byte| escaped(byte)));
    }
    Code::word(&(text + "\""))
}

pub fn character(byte: u8) -> Code {
    Code::word(&format!("'{}'", escaped(byte)))
}

fn escaped(byte: u8) -> String {
    byte.escape_ascii().to_string()
}

pub fn float(value: f64) -> Code {
    Code::word(&format!("{value:?}").replace("inf", "1e999"))
}
