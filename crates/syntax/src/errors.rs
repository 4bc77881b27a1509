//! The wording of every error in reading a file.

use refrain_diagnostics::Kind::{Limit, Syntax, Unsupported};
use refrain_diagnostics::{Code, Diagnostic, Span};
use refrain_grammar::{AttributePlace, Mistake};

use crate::attributes::Rule;
use crate::{MAX_DEPTH, MAX_FILE_SIZE, MAX_NUMBER_LENGTH};

fn syntax(number: u8, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code(Syntax, number), span, message)
}

/// Source text between backquotes, cut short if it is long.
pub fn quote(text: &str) -> String {
    let shown: String = text.chars().take_while(|c| !c.is_control()).take(30).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// `a`, `a or b`, `a, b or c`.
pub fn one_of(choices: &[impl AsRef<str>]) -> String {
    match choices.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
        None => String::new(),
        Some((only, [])) => only.to_string(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

// Tokens that do not fit

pub fn unexpected(span: Span, found: &str, expected: Option<&str>) -> Diagnostic {
    let found = quote(found);
    match expected {
        Some(expected) => syntax(1, span, format!("expected {expected}, but found {found}")),
        None => syntax(1, span, format!("{found} does not fit here")),
    }
}

pub const PARENTHESISE_ARGUMENT: &str = "as an argument, this needs parentheses around it";

pub fn still_open(error: Diagnostic, opening: Span) -> Diagnostic {
    error.label(opening, "this is still open")
}

pub fn unfinished(span: Span, last: &str, expected: Option<&str>) -> Diagnostic {
    let expected = expected.unwrap_or("more");
    syntax(2, span, format!("expected {expected} after {}", quote(last)))
        .label(span, "the definition stops here")
}

pub fn unclosed(opening: Span, opener: &str, closer: &str, wanted_after: Span) -> Diagnostic {
    syntax(3, opening, format!("this {} has no `{closer}`", quote(opener)))
        .label(opening, "it starts here")
        .label(wanted_after, format!("expected `{closer}` after this"))
}

pub fn missing_in(span: Span, binding: Span) -> Diagnostic {
    syntax(4, span, "a local `let` has no `in`")
        .label(binding, "this `let` is inside a definition")
        .label(span, "`in` probably belongs after this")
}

pub fn unopened(span: Span, closer: &str) -> Diagnostic {
    syntax(5, span, format!("this {} closes nothing", quote(closer)))
}

pub fn dangling_in(span: Span) -> Diagnostic {
    syntax(6, span, "this `in` belongs to no local `let`")
        .help("a definition at the top of a module takes no `in`")
}

pub fn dangling_semicolon(span: Span) -> Diagnostic {
    syntax(7, span, "this `;` joins the definition to the next one").help("remove the `;`")
}

pub fn dangling_else(span: Span) -> Diagnostic {
    syntax(8, span, "this `else` belongs to no `if`")
        .help("a `;` ends an `if`; put `begin … end` around several steps after `then`")
}

pub fn reserved_word(span: Span, word: &str) -> Diagnostic {
    syntax(9, span, format!("`{word}` is a keyword, so it cannot be a name"))
}

pub fn val_in_structure(span: Span) -> Diagnostic {
    syntax(10, span, "`val` belongs in a signature").help("define a value with `let`")
}

pub fn keyword_argument(span: Span, keyword: &str) -> Diagnostic {
    syntax(11, span, format!("`{keyword}` takes just one simple expression"))
        .help(format!("use parentheses: `{keyword} (f x)`"))
}

// Text that is no token, or no value

pub fn illegal_character(span: Span, text: &str) -> Diagnostic {
    let character = text.chars().next().unwrap_or_default();
    let message = format!("the character `{}` cannot be used here", character.escape_debug());
    let error = syntax(20, span, message);
    match character {
        '\0' => error.help("if this file was saved as UTF-16, save it as UTF-8"),
        '“' | '”' | '„' => error.help("write a plain `\"`"),
        '‘' | '’' => error.help("write a plain `'`"),
        _ if character.is_whitespace() => {
            error.help("it only looks like a space; type a plain one")
        }
        _ => error,
    }
}

pub fn unclosed_string(span: Span) -> Diagnostic {
    syntax(21, span, "this string is never closed")
}

pub fn unclosed_comment(span: Span) -> Diagnostic {
    syntax(22, span, "this comment is never closed")
        .help("comments nest, and a `\"` in one starts a string; the operator is written `( * )`")
}

pub fn malformed_number(span: Span, text: &str) -> Diagnostic {
    syntax(23, span, format!("{} is not a number", quote(text)))
}

pub fn number_out_of_range(span: Span, text: &str) -> Diagnostic {
    syntax(24, span, format!("{} is out of range", quote(text)))
        .help("an `int` has 63 bits; a decimal number that ends in `Z` is an unbounded `Bigint.t`")
}

pub fn illegal_escape(span: Span) -> Diagnostic {
    syntax(25, span, "this escape stands for no character")
        .help(r"a byte is `\000` to `\255`, or `\x00` to `\xff`; a backslash is `\\`")
}

pub fn wide_character(span: Span) -> Diagnostic {
    syntax(26, span, "a `char` is exactly one byte").help("use a string for anything longer")
}

// Attributes

pub fn misspelt_attribute(span: Span, name: &str, nearest: Option<&Rule>) -> Diagnostic {
    let error = syntax(30, span, format!("there is no attribute {}", quote(name)));
    match nearest {
        Some(rule) => error.help(format!("did you mean `{}`?", rule.name)),
        None => error,
    }
}

pub fn misplaced_attribute(span: Span, rule: &Rule) -> Diagnostic {
    let describe = |place: &AttributePlace| match place {
        AttributePlace::Let => "a `let`",
        AttributePlace::LetRec => "a `let rec`",
        AttributePlace::Variant => "a variant",
        AttributePlace::Val => "a `val`",
        AttributePlace::External => "an `external`",
        AttributePlace::Type => "a type declaration",
        AttributePlace::While => "a `while` loop",
        AttributePlace::For => "a `for` loop",
    };
    let places = one_of(&rule.places.iter().map(describe).collect::<Vec<_>>());
    syntax(31, span, format!("the attribute `{}` has no meaning here", rule.name))
        .help(format!("it goes on {places}, as in `{}`", rule.example))
}

pub fn attribute_payload(span: Span, rule: &Rule) -> Diagnostic {
    syntax(32, span, format!("the attribute `{}` is not written like this", rule.name))
        .help(format!("for example, `{}`", rule.example))
}

pub fn repeated_attribute(span: Span, first: Span, rule: &Rule) -> Diagnostic {
    syntax(33, span, format!("the attribute `{}` is given twice", rule.name))
        .label(first, "first here")
        .label(span, "and again here")
}

pub fn raises_variable(span: Span) -> Diagnostic {
    syntax(34, span, "expected an exception, or `nothing` by itself")
}

// What the grammar reads only to explain

pub fn mistake(mistake: Mistake, span: Span) -> Diagnostic {
    match mistake {
        Mistake::CurriedConstructor => {
            syntax(40, span, "a constructor takes one argument, with no label")
                .help("put several in a tuple, as in `Node (left, right)`")
        }
        Mistake::NotAssignable => syntax(41, span, "this cannot be assigned with `<-`")
            .help("`<-` changes a mutable variable, a field or an element; `:=` changes a `ref`"),
        Mistake::ParametersAfterPattern => {
            syntax(42, span, "only a plain name can be followed by parameters")
        }
        Mistake::MutablePattern => {
            syntax(43, span, "`let mutable` binds one variable, with no parameters")
        }
        Mistake::BigintPattern => syntax(44, span, "a `Bigint.t` literal cannot be a pattern")
            .help("use a guard, as in `n when n = 0Z`"),
        Mistake::RangeOfNonCharacters => syntax(45, span, "a range must be between characters")
            .help("use a guard, as in `n when 0 <= n && n <= 9`"),
        Mistake::SignedNonNumber => syntax(46, span, "this cannot have that sign before it"),
        Mistake::MisplacedSubstitution => {
            syntax(47, span, "a type is substituted with `:=` only in a signature")
        }
        Mistake::ReservedOperator => {
            syntax(48, span, "this operator is part of the language, not a value")
        }
    }
}

// Outside the language, or past a limit

pub fn unsupported(span: Span, feature: &str, instead: &str) -> Diagnostic {
    Diagnostic::error(Code(Unsupported, 1), span, format!("{feature} are not supported"))
        .help(instead)
}

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this is nested more than {MAX_DEPTH} levels deep");
    Diagnostic::error(Code(Limit, 1), span, message).help("split it into several definitions")
}

pub fn file_too_large(span: Span) -> Diagnostic {
    let message = format!("this file is larger than {} MiB", MAX_FILE_SIZE >> 20);
    Diagnostic::error(Code(Limit, 2), span, message)
}

pub fn number_too_long(span: Span) -> Diagnostic {
    let message = format!("this number is longer than {MAX_NUMBER_LENGTH} characters");
    Diagnostic::error(Code(Limit, 3), span, message)
}

pub fn too_many_errors(span: Span) -> Diagnostic {
    let message = "there are too many syntax errors to show those from here on";
    Diagnostic::error(Code(Limit, 4), span, message)
}
