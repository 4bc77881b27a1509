//! The words of the language itself, with a line of help for Refrain's own.

pub const KEYWORDS: [&str; 39] = [
    "let",
    "in",
    "if",
    "then",
    "else",
    "match",
    "with",
    "fun",
    "function",
    "true",
    "false",
    "and",
    "as",
    "assert",
    "begin",
    "do",
    "done",
    "downto",
    "end",
    "exception",
    "external",
    "for",
    "functor",
    "include",
    "mod",
    "module",
    "mutable",
    "of",
    "open",
    "private",
    "rec",
    "sig",
    "struct",
    "to",
    "try",
    "type",
    "val",
    "when",
    "while",
];

pub const AFTER_LET: [&str; 7] =
    ["rec", "open", "module", "mutable", "exception", "type", "nonrec"];

/// Each with how it is written, and what it does.
pub const FORMS: [(&str, &str, &str); 7] = [
    ("ghost_", "ghost_ e", "Checks `e` as total code, keeps its facts, and erases it."),
    ("prove_", "prove_ p", "Proves `p` here, and keeps it as a fact. It is erased."),
    ("assume_", "assume_ e", "Tests the refinement of `e` when the program runs, with no proof."),
    ("refine_", "refine_ e", "Checks `e` against the refined type that its context expects."),
    ("unreachable_", "unreachable_ ()", "Marks a path that no run takes. That has to be proved."),
    ("forall_", "forall_ x -> p", "Says that `p` holds of every `x`."),
    ("exists_", "exists_ x -> p", "Says that `p` holds of some `x`."),
];

pub const MODES: [(&str, &str); 2] = [
    ("total", "It ends, has no effect and raises nothing, so predicates may call it."),
    ("ghost", "It is only for proofs, and is erased."),
];

pub const NOTHING: &str =
    "No exception escapes: each index, division, `assert` and match is proved safe.";
