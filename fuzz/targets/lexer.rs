//! Tokens are in order, are not empty, and start and end between characters.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut reached = 0;
    for lexeme in refrain_syntax::tokens(text) {
        let (start, end) = (lexeme.start as usize, lexeme.end as usize);
        assert!(reached <= start && start < end && text.get(start..end).is_some(), "{lexeme:?}");
        reached = end;
    }
});
