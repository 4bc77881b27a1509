//! Putting one piece of source into another, with parentheses only where they are needed.

use refrain_syntax::{Lexeme, OperatorLevel, Token, tokens};

/// How tightly some source holds together, or how tightly a token pulls at its neighbour.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Loose,
    Operator(OperatorLevel),
    Application,
    Atom,
}

/// The text as the argument of a function.
pub fn operand(text: String) -> String {
    bracketed(text, &[Grip::Application])
}

/// `text` with each of these variables, given in order of position, replaced by its value.
pub fn substitute(text: &str, values: Vec<(std::ops::Range<usize>, String)>) -> String {
    let mut lexemes = tokens(text);
    lexemes.retain(|it| it.token != Token::Comment);
    let (mut result, mut done) = (String::new(), 0);
    for (place, value) in values {
        let at = lexemes.partition_point(|it| (it.start as usize) < place.start);
        let before = at.checked_sub(1).map(|at| match lexemes[at] {
            // It is likely a negation, which binds more tightly than a subtraction.
            Lexeme { token: Token::Minus, end, .. } if end as usize == place.start => {
                Grip::Operator(OperatorLevel::Power)
            }
            other => pull(text, other, closes),
        });
        let after = lexemes.get(at + 1).map(|&it| pull(text, it, opens));
        result += &text[done..place.start];
        result += &bracketed(value, &Vec::from_iter(before.into_iter().chain(after)));
        done = place.end;
    }
    result + &text[done..]
}

fn bracketed(text: String, neighbours: &[Grip]) -> String {
    // A call that was an argument comes with its parentheses.
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let text = inside.filter(|it| grip(it) == Grip::Application).map_or(text.clone(), Into::into);
    let own = grip(&text);
    if neighbours.iter().any(|&other| own <= other) { format!("({text})") } else { text }
}

/// A bracket or a keyword pulls as a comma does: only a tuple or an `if` needs to be kept from it.
fn pull(text: &str, lexeme: Lexeme, faces_it: fn(Token) -> bool) -> Grip {
    match operator(text, lexeme) {
        Some(level) => Grip::Operator(level),
        None if faces_it(lexeme.token) || is_word(lexeme.token) => Grip::Application,
        None => Grip::Operator(OperatorLevel::Comma),
    }
}

/// That of the loosest thing outside all brackets.
fn grip(text: &str) -> Grip {
    let (mut loosest, mut depth, mut last_end) = (Grip::Atom, 0, None);
    for lexeme @ Lexeme { token, start, end } in tokens(text) {
        let here = match operator(text, lexeme) {
            _ if depth > 0 => Grip::Atom,
            Some(level) => Grip::Operator(level),
            None if !is_word(token) && !opens(token) => Grip::Loose,
            None if last_end.is_some_and(|last| last < start) => Grip::Application,
            None => Grip::Atom,
        };
        loosest = if here < loosest { here } else { loosest };
        depth += i32::from(opens(token)) - i32::from(closes(token));
        last_end = Some(end);
    }
    loosest
}

fn operator(text: &str, Lexeme { token, start, end }: Lexeme) -> Option<OperatorLevel> {
    use Token::*;
    let is_operator =
        matches!(token, Infix | Plus | Minus | Star | Mod | Equal | At | AtAt | ColonColon | Comma);
    is_operator.then(|| OperatorLevel::of(&text[start as usize..end as usize]))
}

fn is_word(token: Token) -> bool {
    use Token::*;
    matches!(token, Lower | Upper | Int | Bigint | Float | Char | String | Bool)
        || matches!(token, Bang | Dot | DotColon | Tilde | Label | OptionalLabel)
}

fn opens(token: Token) -> bool {
    use Token::*;
    matches!(token, LeftParen | LeftBrace | LeftBracket | LeftArray | LeftIarray | LeftAttribute)
}

fn closes(token: Token) -> bool {
    use Token::*;
    matches!(token, RightParen | RightBrace | RightBracket | RightArray | RightIarray)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_has_parentheses_where_it_would_be_misread() {
        for (text, value, expected) in [
            ("z < n", "half n", "half n < n"),
            ("z < n", "(half n)", "half n < n"),
            ("g z", "(f a) (b c)", "g ((f a) (b c))"),
            ("0 <= z", "a + b", "0 <= a + b"),
            ("2 * z", "a+b", "2 * (a+b)"),
            ("n - z", "a - b", "n - (a - b)"),
            ("-z", "a land b", "-(a land b)"),
            ("f z", "half n", "f (half n)"),
            ("f z", "-1", "f (-1)"),
            ("f z", "a.(i + 1)", "f a.(i + 1)"),
            ("f z", "\"a b\"", "f \"a b\""),
            ("z.size", "make n", "(make n).size"),
            ("z = []", "if a then b else c", "(if a then b else c) = []"),
            ("z", "if a then b else c", "if a then b else c"),
            ("[z]", "a, b", "[(a, b)]"),
        ] {
            let at = text.find('z').unwrap();
            assert_eq!(super::substitute(text, vec![(at..at + 1, value.into())]), expected);
        }
    }
}
