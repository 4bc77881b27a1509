//! Tokens, and the patterns that they match.

use logos::Logos;

/// A token and its bytes in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub token: Token,
    pub start: u32,
    pub end: u32,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0c\u{feff}]+")]
#[logos(skip r#"#[ \t]*[0-9]+[ \t]+"[^"\r\n]*""#)] // A line directive.
#[logos(subpattern lower = r"[a-z_ß-öø-ÿœšž]")]
#[logos(subpattern upper = r"[A-ZÀ-ÖØ-ÞŒŠŽŸ]")]
#[logos(subpattern letter = r"(?&lower)|(?&upper)|[0-9']")]
#[logos(subpattern symbol = r"[!$%&*+\-./:<=>?@^|~]")]
#[logos(subpattern decimal = r"[0-9][0-9_]*")]
#[logos(subpattern hex = r"0[xX][0-9a-fA-F][0-9a-fA-F_]*")]
#[logos(subpattern int = r"(?&decimal)|(?&hex)|0[oO][0-7][0-7_]*|0[bB][01][01_]*")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"(?&lower)(?&letter)*", priority = 1)] Lower,
    #[regex(r"(?&upper)(?&letter)*")] Upper,
    #[regex(r"'[a-zA-Z_]([a-zA-Z0-9_](?&letter)*)?")] TypeVariable,
    #[regex(r"~(?&lower)(?&letter)*:")] Label,
    #[regex(r"\?(?&lower)(?&letter)*:")] OptionalLabel,

    #[regex(r"(?&int)", priority = 5)] Int,
    #[regex(r"(?&decimal)Z", priority = 5)] Bigint,
    #[regex(r"(?&decimal)(\.[0-9_]*)?([eE][+\-]?(?&decimal))?", priority = 4)]
    #[regex(r"(?&hex)(\.[0-9a-fA-F_]*)?([pP][+\-]?(?&decimal))?", priority = 4)] Float,
    #[regex(r"(?&int)[lLn]", priority = 5)] SizedInt,
    #[regex(r"[0-9][0-9a-zA-Z_]*", priority = 1)] MalformedNumber,
    #[regex(r"'([^\\'\r\n]|\r?\n|\\[^\r\n][0-9a-fA-F]{0,3})'")] Char,
    /// The pattern is only its opening, as for a comment. The lexer finds the end.
    #[token("\"")] #[regex(r"\{[a-z_]*\|")] String,
    #[token("(*")] Comment,

    #[token("and")] And,
    #[token("as")] As,
    #[token("assert")] Assert,
    #[token("assume_")] Assume,
    #[token("begin")] Begin,
    #[token("borrow_")] Borrow,
    #[token("class")] Class,
    #[token("constraint")] Constraint,
    #[token("do")] Do,
    #[token("done")] Done,
    #[token("downto")] Downto,
    #[token("else")] Else,
    #[token("end")] End,
    #[token("exception")] Exception,
    #[token("exclave_")] Exclave,
    #[token("exists_")] Exists,
    #[token("external")] External,
    #[token("for")] For,
    #[token("forall_")] Forall,
    #[token("fun")] Fun,
    #[token("function")] Function,
    #[token("functor")] Functor,
    #[token("ghost_")] Ghost,
    #[token("global_")] Global,
    #[token("if")] If,
    #[token("in")] In,
    #[token("include")] Include,
    #[token("lazy")] Lazy,
    #[token("let")] Let,
    #[token("local_")] Local,
    #[token("match")] Match,
    #[token("mod")] Mod,
    #[token("module")] Module,
    #[token("mutable")] Mutable,
    #[token("new")] New,
    #[token("nonrec")] Nonrec,
    #[token("object")] Object,
    #[token("of")] Of,
    #[token("open")] Open,
    #[token("private")] Private,
    #[token("prove_")] Prove,
    #[token("rec")] Rec,
    #[token("refine_")] Refine,
    #[token("sig")] Sig,
    #[token("stack_")] Stack,
    #[token("struct")] Struct,
    #[token("then")] Then,
    #[token("to")] To,
    #[token("try")] Try,
    #[token("type")] Type,
    #[token("unreachable_")] Unreachable,
    #[token("val")] Val,
    #[token("when")] When,
    #[token("while")] While,
    #[token("with")] With,
    #[token("true")] #[token("false")] Bool,
    #[token("inherit")] #[token("initializer")] #[token("method")] #[token("virtual")] ClassWord,

    // Unboxed tuples and records are read as ordinary ones.
    #[token("(")] #[token("#(")] LeftParen,
    #[token(")")] RightParen,
    #[token("{")] #[token("#{")] LeftBrace,
    #[token("}")] RightBrace,
    #[token(".")] #[token(".#")] Dot,
    #[token("[")] LeftBracket,
    #[token("]")] RightBracket,
    #[token("[|")] LeftArray,
    #[token("|]")] RightArray,
    #[token("[:")] LeftIarray,
    #[token(":]")] RightIarray,
    #[token("[@")] LeftAttribute,
    #[token("[@@")] LeftItemAttribute,
    #[token("[@@@")] LeftFloatingAttribute,
    #[token("[%")] #[token("[%%")] LeftExtension,

    #[token("&")] Ampersand,
    #[token("->")] Arrow,
    #[token("@")] At,
    #[token("@@")] AtAt,
    #[token("`")] Backquote,
    #[token("!")] Bang,
    #[token("|")] Bar,
    #[token(":")] Colon,
    #[token("::")] ColonColon,
    #[token(":=")] ColonEqual,
    #[token(":>")] ColonGreater,
    #[token(",")] Comma,
    #[token(".:")] DotColon,
    #[token("..")] DotDot,
    #[token("=")] Equal,
    #[token("#")] Hash,
    #[token("<-")] LeftArrow,
    #[token("-")] #[token("-.")] Minus,
    #[token("+")] #[token("+.")] Plus,
    #[token("?")] Question,
    #[token(";")] Semicolon,
    #[token(";;")] DoubleSemicolon,
    #[token("*")] Star,
    #[token("~")] Tilde,
    #[token("_")] Underscore,

    #[regex(r"[$%&*+\-/<=>@^|](?&symbol)*", priority = 1)]
    #[token("!=")] #[token("or")] #[token("land")] #[token("lor")] #[token("lxor")]
    #[token("lsl")] #[token("lsr")] #[token("asr")] Infix,
    #[regex(r"[!?~]((?&symbol)|#)+", priority = 1)] Prefix,
    #[regex(r"#((?&symbol)|#)+")] HashOperator,
    #[regex(r"\.[!$%&*+\-/:=>?@^|](?&symbol)*", priority = 1)] IndexOperator,
    #[regex(r"(let|and)[$&*+\-/<=>@^|][!$%&*+\-/:=>?@^|]*")] BindingOperator,

    // The lexer makes these out of others.
    /// A `;` with nothing after it to separate.
    LastSemicolon,
    /// The name of the one attribute whose payload is no expression.
    Raises,
    Illegal,
    UnclosedString,
    UnclosedComment,

    // These are in no file. The first two choose what to parse; recovery inserts the others.
    StartStructure,
    StartSignature,
    /// An expression that could not be read.
    Hole,
    /// The items between `struct` or `sig` and `end`, which are parsed already.
    Items,
}
