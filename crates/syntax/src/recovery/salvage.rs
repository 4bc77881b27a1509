//! Saves what it can of a broken item, above all the names that it would have bound.

use refrain_diagnostics::Span;
use refrain_grammar::{Context, Lexeme, Token};

use super::outline::{self, Nesting, Outline};
use crate::ast::*;
use crate::parser;

pub fn salvage(outline: &Outline, context: Context, lexemes: &[Lexeme]) -> ItemKind {
    let salvage = Salvage { outline, context };
    let lexemes = &without_attributes(lexemes);
    salvage.item(lexemes).unwrap_or(ItemKind::Error)
}

/// An attribute may be what is broken, and none matters in a broken item.
fn without_attributes(lexemes: &[Lexeme]) -> Vec<Lexeme> {
    let mut nesting = Nesting::default();
    let keep = |lexeme: &&Lexeme| {
        let is_attribute = nesting.brackets > 0
            || matches!(lexeme.token, Token::LeftAttribute | Token::LeftItemAttribute);
        if is_attribute {
            nesting.step(lexeme.token);
        }
        !is_attribute
    };
    let kept: Vec<_> = lexemes.iter().filter(keep).copied().collect();
    // With no `]`, it is not known where the attribute stops, so only its name goes.
    if nesting.brackets > 0 && kept.len() == 1 && lexemes.len() > 3 {
        return [&lexemes[..1], &lexemes[3..]].concat();
    }
    kept
}

fn token_at(lexemes: &[Lexeme], at: usize) -> Option<Token> {
    lexemes.get(at).map(|lexeme| lexeme.token)
}

fn error_type(span: Span) -> Type {
    Type { kind: TypeKind::Error, span }
}

struct Salvage<'a> {
    outline: &'a Outline<'a>,
    context: Context,
}

impl Salvage<'_> {
    fn name(&self, lexeme: Lexeme) -> Name {
        let source = self.outline.source;
        Name { text: source.text_of(lexeme).into(), span: source.span(lexeme) }
    }

    fn first(&self, wanted: Token, lexemes: &[Lexeme]) -> Option<Name> {
        lexemes.iter().find(|lexeme| lexeme.token == wanted).map(|&lexeme| self.name(lexeme))
    }

    fn span(&self, lexemes: &[Lexeme]) -> Span {
        let source = self.outline.source;
        source.span(lexemes[0]).to(source.span(lexemes[lexemes.len() - 1]))
    }

    /// Parses one item, reading its first token as `keyword`.
    fn parse_as(&self, keyword: Token, lexemes: &[Lexeme]) -> Option<ItemKind> {
        let lexemes = [&[Lexeme { token: keyword, ..lexemes[0] }], &lexemes[1..]].concat();
        let parsed = parser::parse(self.outline.source, self.context, &lexemes, &mut []).ok()?;
        let is_whole = lexemes.iter().all(|lexeme| lexeme.token != Token::Items);
        parsed.items.into_iter().next().filter(|_| is_whole).map(|item| item.kind)
    }

    /// The parts of `let … and …` or `type … and …`, each with its keyword.
    fn group<'l>(&self, lexemes: &'l [Lexeme]) -> Vec<&'l [Lexeme]> {
        let margin = self.outline.place(lexemes[0]).indentation;
        let mut nesting = Nesting::default();
        let same_part = |_: &Lexeme, next: &Lexeme| {
            let starts_part = next.token == Token::And && {
                let place = self.outline.place(*next);
                nesting.is_outermost() || (place.starts_line && place.indentation <= margin)
            };
            match starts_part {
                true => nesting = Nesting::default(),
                false => nesting.step(next.token),
            }
            !starts_part
        };
        lexemes.chunk_by(same_part).collect()
    }

    fn item(&self, lexemes: &[Lexeme]) -> Option<ItemKind> {
        let (keyword, rest) = lexemes.split_first()?;
        let span = self.span(lexemes);
        let module = || ModuleExpr { kind: ModuleExprKind::Error, span };
        let module_type = || ModuleType { kind: ModuleTypeKind::Error, span };
        let in_signature = self.context == Context::Signature;
        Some(match keyword.token {
            Token::Let => {
                let bindings = self.group(lexemes).into_iter().map(|part| self.binding(part));
                let recursive = token_at(rest, 0) == Some(Token::Rec);
                ItemKind::Let(Bindings { recursive, bindings: bindings.collect() })
            }
            Token::Type => {
                let parts = self.group(lexemes).into_iter();
                let declarations: Vec<_> =
                    parts.filter_map(|part| self.type_declaration(part)).collect();
                let recursive = token_at(rest, 0) != Some(Token::Nonrec);
                (!declarations.is_empty()).then_some(ItemKind::Type { recursive, declarations })?
            }
            Token::Exception => ItemKind::Exception(self.constructors(lexemes).into_iter().next()?),
            Token::Module if token_at(rest, 0) == Some(Token::Type) => {
                ItemKind::ModuleType(self.first(Token::Upper, rest)?, Some(module_type()))
            }
            Token::Module if in_signature => {
                ItemKind::ModuleDeclaration(self.first(Token::Upper, rest)?, module_type())
            }
            Token::Module => ItemKind::Module(Some(self.first(Token::Upper, rest)?), module()),
            Token::Open => ItemKind::Open(module()),
            Token::Include if in_signature => ItemKind::IncludeSignature(module_type(), Vec::new()),
            Token::Include => ItemKind::Include(module()),
            Token::Val | Token::External | Token::Class => self.value(self.value_name(rest)?, span),
            // Most likely a definition that has lost its keyword.
            Token::Lower => self.value(self.name(*keyword), span),
            Token::Rec => self.value(self.value_name(rest)?, span),
            Token::LeftParen => self.value(self.value_name(lexemes)?, span),
            _ => return None,
        })
    }

    /// A value of which only the name is known.
    fn value(&self, name: Name, span: Span) -> ItemKind {
        if self.context == Context::Structure {
            let bindings = vec![unknown_binding(vec![name], span)];
            return ItemKind::Let(Bindings { recursive: false, bindings });
        }
        let (modalities, attributes) = (Vec::new(), Vec::new());
        ItemKind::Val(ValueDeclaration {
            name,
            annotation: error_type(span),
            modalities,
            attributes,
        })
    }

    /// The name that `lexemes` start with: `f`, `(f @ total)` or `( + )`, brackets missing or not.
    fn value_name(&self, lexemes: &[Lexeme]) -> Option<Name> {
        let mut words = lexemes.iter().skip_while(|word| word.token == Token::LeftParen);
        let (first, second) = (words.next()?, words.next().map(|word| word.token));
        let is_name = match first.token {
            Token::Lower => !matches!(second, Some(Token::Comma | Token::ColonColon | Token::As)),
            token => !outline::may_end_item(token) && second == Some(Token::RightParen),
        };
        is_name.then(|| self.name(*first))
    }

    fn binding(&self, lexemes: &[Lexeme]) -> Binding {
        let span = self.span(lexemes);
        let parse = |lexemes: &[Lexeme]| match self.parse_as(Token::Let, lexemes)? {
            ItemKind::Let(group) => group.bindings.into_iter().next(),
            _ => None,
        };
        let equal = outline::find_outermost(lexemes, Token::Equal);
        let header = &lexemes[..equal.unwrap_or(lexemes.len())];
        let with_hole = || {
            let last = lexemes[equal.unwrap_or(lexemes.len() - 1)];
            let body = [Token::Equal, Token::Hole].map(|token| Lexeme { token, ..last });
            // With no `=`, the words of the body would be taken for parameters.
            equal.and_then(|_| parse(&[header, &body].concat()))
        };
        if let Some(binding) = parse(lexemes).or_else(with_hole) {
            return Binding { span, ..binding };
        }
        let pattern = &header[1 + usize::from(token_at(header, 1) == Some(Token::Rec))..];
        let names = self.value_name(pattern).map(|name| vec![name]).unwrap_or_else(|| {
            let words = pattern
                .iter()
                .take_while(|word| !matches!(word.token, Token::Colon | Token::Equal));
            let variables = words.filter(|word| word.token == Token::Lower);
            variables.map(|&word| self.name(word)).collect()
        });
        unknown_binding(names, span)
    }

    fn type_declaration(&self, lexemes: &[Lexeme]) -> Option<TypeDeclaration> {
        let span = self.span(lexemes);
        let parse = |lexemes: &[Lexeme]| match self.parse_as(Token::Type, lexemes)? {
            ItemKind::Type { declarations, .. } => declarations.into_iter().next(),
            _ => None,
        };
        if let Some(declaration) = parse(lexemes) {
            return Some(declaration);
        }
        let starts_body = |sign: &Lexeme| {
            matches!(sign.token, Token::Equal | Token::Upper | Token::Bar | Token::LeftBrace)
        };
        let (header, body) =
            lexemes.split_at(lexemes.iter().position(starts_body).unwrap_or(lexemes.len()));
        let name = self.first(Token::Lower, header)?;
        let (name, parameters) = match parse(header) {
            Some(declaration) => (declaration.name, declaration.parameters),
            None => {
                let variables = header.iter().filter(|word| word.token == Token::TypeVariable);
                let parameter = |&word| {
                    let span = self.outline.source.span(word);
                    TypeParameter { name: None, variance: None, kind: None, span }
                };
                (name, variables.map(parameter).collect())
            }
        };
        let representation = match (self.constructors(body), self.fields(body)) {
            (constructors, _) if !constructors.is_empty() => Representation::Variant(constructors),
            (_, fields) if !fields.is_empty() => Representation::Record(fields),
            _ => Representation::Abstract,
        };
        let manifest = (representation == Representation::Abstract).then(|| error_type(span));
        let (kind, private, attributes) = (None, false, Vec::new());
        Some(TypeDeclaration {
            name,
            parameters,
            kind,
            manifest,
            private,
            representation,
            attributes,
            span,
        })
    }

    /// Each capitalised word outside braces that names no module.
    fn constructors(&self, lexemes: &[Lexeme]) -> Vec<ConstructorDeclaration> {
        let mut constructors = Vec::new();
        let mut in_braces = false;
        for (at, &lexeme) in lexemes.iter().enumerate() {
            let previous = at.checked_sub(1).and_then(|before| token_at(lexemes, before));
            let next = token_at(lexemes, at + 1);
            match lexeme.token {
                Token::LeftBrace => in_braces = true,
                Token::RightBrace => in_braces = false,
                Token::Upper
                    if (!in_braces || next == Some(Token::Of) || self.starts_case(lexemes, at))
                        && next != Some(Token::Dot)
                        && previous != Some(Token::Backquote) =>
                {
                    let name = self.name(lexeme);
                    let span = name.span;
                    let is_constant = matches!(next, None | Some(Token::Bar | Token::Upper));
                    let arguments = (!is_constant).then(|| (error_type(span), Vec::new()));
                    let arguments = ConstructorArguments::Tuple(arguments.into_iter().collect());
                    constructors.push(ConstructorDeclaration {
                        name,
                        arguments,
                        result: None,
                        span,
                    });
                }
                _ => {}
            }
        }
        constructors
    }

    /// Whether the token follows a `|` that starts a line.
    fn starts_case(&self, lexemes: &[Lexeme], at: usize) -> bool {
        let previous = lexemes[..at].last();
        previous.is_some_and(|&bar| bar.token == Token::Bar && self.outline.place(bar).starts_line)
    }

    /// The words before a `:` or after a `;`, unless the braces are those of a refinement.
    fn fields(&self, lexemes: &[Lexeme]) -> Vec<FieldDeclaration> {
        let mut fields = Vec::new();
        let mut depth = 0;
        let mut is_record = false;
        for (at, pair) in lexemes.windows(2).enumerate() {
            let (previous, word) = (pair[0].token, pair[1]);
            depth +=
                i32::from(previous == Token::LeftBrace) - i32::from(previous == Token::RightBrace);
            is_record |= previous == Token::Semicolon || (previous == Token::LeftBrace && at <= 1);
            if word.token == Token::Bar && depth == 1 && fields.len() <= 1 {
                return Vec::new();
            }
            let before_colon = token_at(lexemes, at + 2) == Some(Token::Colon);
            let is_field = match previous {
                Token::Semicolon | Token::Mutable => true,
                Token::LeftBrace => depth == 1,
                _ => before_colon && depth <= 1 && previous != Token::LeftParen,
            };
            if word.token == Token::Lower && is_field {
                let name = self.name(word);
                let (span, mutable) = (name.span, previous == Token::Mutable);
                let annotation = error_type(span);
                fields.push(FieldDeclaration {
                    name,
                    mutable,
                    annotation,
                    modalities: Vec::new(),
                    span,
                });
            }
        }
        if is_record { fields } else { Vec::new() }
    }
}

fn unknown_binding(names: Vec<Name>, span: Span) -> Binding {
    let variable = |name: Name| Pattern { span: name.span, kind: PatternKind::Variable(name) };
    let mut variables: Vec<_> = names.into_iter().map(variable).collect();
    let pattern = match variables.len() {
        0 => Pattern { kind: PatternKind::Error, span },
        1 => variables.remove(0),
        _ => Pattern { kind: PatternKind::Tuple(variables), span },
    };
    let body = Expr { kind: ExprKind::Error, span };
    let function =
        Function { parameters: Vec::new(), result: None, result_modes: Vec::new(), body };
    Binding { pattern, modes: Vec::new(), function, attributes: Vec::new(), span }
}
