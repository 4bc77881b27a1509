//! Messages from the editor. The reader of `lsp_server` drops one that holds half a character, and
//! after a dropped edit every verdict would be about a text that the editor does not have.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

use crate::errors::{self, Answer};

/// `None` at the end of the input.
pub fn next_message(input: &mut impl BufRead) -> Option<Answer<Message>> {
    let Some(length) = read_header(input).ok()? else {
        return Some(Err(errors::unreadable("its header gives no `Content-Length`")));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    replace_lone_surrogates(&mut body);
    Some(serde_json::from_slice(&body).map_err(|why| match why.is_data() {
        true => errors::not_a_message(),
        false => errors::unreadable(why),
    }))
}

/// Gives the length of the body.
fn read_header(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    for line in input.split(b'\n') {
        match String::from_utf8_lossy(&line?).trim() {
            "" => return Ok(length),
            field => {
                let field = field.split_once(':');
                let field = field.filter(|it| it.0.eq_ignore_ascii_case("Content-Length"));
                length = field.and_then(|it| it.1.trim().parse().ok()).or(length);
            }
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

/// U+FFFD is as wide as a surrogate in every encoding, so no column moves.
fn replace_lone_surrogates(json: &mut [u8]) {
    const ESCAPE: usize = r"\ufffd".len();
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + ESCAPE)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match json[at] {
            b'\\' => match (unit(json, at), unit(json, at + ESCAPE)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * ESCAPE,
                (Some(0xd800..0xe000), _) => {
                    json[at..at + ESCAPE].copy_from_slice(br"\ufffd");
                    ESCAPE
                }
                _ => 2,
            },
            _ => 1,
        };
    }
}
