//! Format strings. A literal becomes a function that collects its arguments into a list of pieces:
//! `Format (text, fun k acc -> fun a1 … an -> k (piece_n :: … :: piece_1 :: acc))`.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{Constant, ExprId, ExprKind, Scalar, ShapeId, VarId};

use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

enum Piece<'t> {
    Text(Vec<u8>),
    /// `stars` says whether the width and the precision are arguments.
    Conversion {
        spec: &'t [u8],
        scalar: Scalar,
        stars: [bool; 2],
    },
    /// `%a` if it has an argument besides the printer, else `%t`.
    Call {
        has_argument: bool,
    },
    Flush,
}

/// How many conversions a format may have, since each one adds to its type.
const MAX_CONVERSIONS: usize = 1_000;

fn parse(text: &[u8], span: Span) -> Result<Vec<Piece<'_>>, Box<Diagnostic>> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let start = at;
        let mut literal = &text[at..=at];
        if text[at] == b'%' {
            let mut skip = |allowed: &[u8], most: usize| {
                let count =
                    text[at + 1..].iter().take(most).take_while(|c| allowed.contains(c)).count();
                at += count;
                count > 0
            };
            skip(b"-0+ #", usize::MAX);
            let stars = [false, true].map(|is_precision| {
                let is_present = !is_precision || skip(b".", 1);
                is_present && !skip(b"0123456789", usize::MAX) && skip(b"*", 1)
            });
            at += 1;
            let spec = &text[start..text.len().min(at + 1)];
            let conversion = |scalar| Some(Piece::Conversion { spec, scalar, stars });
            let piece = match (text.get(at), spec.len()) {
                (Some(b'd' | b'i' | b'u' | b'x' | b'X' | b'o'), _) => conversion(Scalar::Int),
                (Some(b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'h' | b'H'), _) => {
                    conversion(Scalar::Float)
                }
                (Some(b's' | b'S'), _) => conversion(Scalar::String),
                (Some(b'c' | b'C'), _) => conversion(Scalar::Char),
                (Some(b'b' | b'B'), _) => conversion(Scalar::Bool),
                (Some(b'a'), 2) => Some(Piece::Call { has_argument: true }),
                (Some(b't'), 2) => Some(Piece::Call { has_argument: false }),
                (Some(b'!'), 2) => Some(Piece::Flush),
                (Some(b'%' | b'@' | b','), 2) => None,
                _ => {
                    return Err(errors::bad_format(
                        span,
                        &String::from_utf8_lossy(spec),
                        at == text.len(),
                    )
                    .into());
                }
            };
            literal = if piece.is_some() || text[at] == b',' { &[] } else { &text[at..=at] };
            pieces.extend(piece);
        }
        match pieces.last_mut() {
            _ if literal.is_empty() => {}
            Some(Piece::Text(before)) => before.extend(literal),
            _ => pieces.push(Piece::Text(literal.to_vec())),
        }
        at += 1;
    }
    if pieces.iter().filter(|piece| !matches!(piece, Piece::Text(_))).count() > MAX_CONVERSIONS {
        return Err(errors::long_format(span, MAX_CONVERSIONS).into());
    }
    Ok(pieces)
}

/// The shapes that all the pieces of one format share, and the parameters that they have asked for.
struct Context {
    /// What a `%a` printer writes to, and what it returns.
    output: ShapeId,
    printed: ShapeId,
    piece: ShapeId,
    parameters: Vec<VarId>,
    span: Span,
}

impl Typer<'_> {
    pub fn is_format(&self, shape: ShapeId) -> bool {
        self.head_decl(shape).is_some_and(|decl| self.program.is_library_type(decl, "format4"))
    }

    /// A name of `Stdlib`, whatever the user has shadowed.
    fn format_support(&self, namespace: Namespace, name: &str) -> Entry {
        let entry = match self.units.stdlib() {
            Some(stdlib) => stdlib.get(namespace, name).cloned(),
            None => self.scope.get(namespace, &name.into()).cloned(),
        };
        entry.expect("a library with formats has their support")
    }

    fn format_value(
        &mut self,
        name: &str,
        args: Vec<ExprId>,
        shape: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let Entry::Constructor(constructor) = self.format_support(Namespace::Constructor, name)
        else {
            unreachable!("only constructors are bound as constructors")
        };
        for (&arg, field) in
            args.iter().zip(self.field_shapes(Subject::Expression, constructor, shape, span)?)
        {
            self.fit(arg, field)?;
        }
        Ok(self.construct(constructor, args, shape, span))
    }

    pub fn format(&mut self, text: &[u8], expected: ShapeId, span: Span) -> Checked<ExprId> {
        let pieces = parse(text, span).map_err(|error| *error)?;
        let Entry::Decl(piece) = self.format_support(Namespace::Type, "format_piece") else {
            unreachable!("it is a declared type")
        };
        let (output, printed, result) = (self.unknown(), self.unknown(), self.unknown());
        let piece = self.named(piece, &[output, printed]);
        let list = self.named(self.program.builtins.list, &[piece]);
        let finisher = self.arrow(list, result);
        let (finish, before) = (self.made_up_var(finisher, span), self.made_up_var(list, span));
        let mut context = Context { output, printed, piece, parameters: Vec::new(), span };
        let mut all = self.read(before, span);
        for piece in pieces {
            let piece = self.piece(piece, &mut context)?;
            all = self.construct(self.program.builtins.cons, vec![piece, all], list, span);
        }
        let callee = self.read(finish, span);
        let mut body = self.expr(ExprKind::Apply { callee, args: vec![all] }, result, span);
        if !context.parameters.is_empty() {
            body = self.plain_lambda(&context.parameters, body, span);
        }
        let args = vec![
            self.constant(Constant::String(text.into()), span),
            self.plain_lambda(&[finish, before], body, span),
        ];
        // Built apart from what is expected, so that a mismatch shows the whole format's type.
        let shape = self.unknown();
        let format = self.format_value("Format", args, shape, span)?;
        self.fit(format, expected)
    }

    fn next_argument(&mut self, shape: ShapeId, context: &mut Context) -> ExprId {
        let var = self.made_up_var(shape, context.span);
        context.parameters.push(var);
        self.read(var, context.span)
    }

    fn piece(&mut self, piece: Piece, context: &mut Context) -> Checked<ExprId> {
        let span = context.span;
        let (name, payload) = match piece {
            Piece::Flush => ("Format_flush", None),
            Piece::Text(text) => {
                ("Format_text", Some(self.constant(Constant::String(text.into()), span)))
            }
            Piece::Conversion { spec, scalar, stars } => {
                ("Format_text", Some(self.conversion(spec, scalar, stars, context)?))
            }
            Piece::Call { has_argument: false } => {
                let printer = self.arrow(context.output, context.printed);
                ("Format_call", Some(self.next_argument(printer, context)))
            }
            Piece::Call { has_argument: true } => {
                let shown = self.unknown();
                let rest = self.arrow(shown, context.printed);
                let printer = self.arrow(context.output, rest);
                let (callee, shown) =
                    (self.next_argument(printer, context), self.next_argument(shown, context));
                let output = self.made_up_var(context.output, span);
                let args = vec![self.read(output, span), shown];
                let call = self.expr(ExprKind::Apply { callee, args }, context.printed, span);
                ("Format_call", Some(self.plain_lambda(&[output], call, span)))
            }
        };
        self.format_value(name, payload.into_iter().collect(), context.piece, span)
    }

    /// `format_int spec width precision argument`, or its like.
    fn conversion(
        &mut self,
        spec: &[u8],
        scalar: Scalar,
        stars: [bool; 2],
        context: &mut Context,
    ) -> Checked<ExprId> {
        let span = context.span;
        let mut args = vec![self.constant(Constant::String(spec.into()), span)];
        for is_argument in stars {
            args.push(match is_argument {
                true => self.next_argument(self.scalar(Scalar::Int), context),
                false => self.constant(Constant::Int(0), span),
            });
        }
        args.push(self.next_argument(self.scalar(scalar), context));
        let name = format!("format_{}", crate::infer::SCALARS[scalar as usize].1);
        let kind = match self.format_support(Namespace::Value, &name) {
            Entry::Primitive(op, var) => {
                ExprKind::Primitive { op, external: self.instantiate(var, span)?.0, args }
            }
            Entry::Var(var) => ExprKind::Apply { callee: self.use_of(var, span)?, args },
            _ => unreachable!("it is a function"),
        };
        Ok(self.expr(kind, self.scalar(Scalar::String), span))
    }
}
