//! Expressions. A ghost value is `()`, and all that is left of ghost code is its real effects.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{self as ir, Constant};
use refrain_syntax::ast::{
    self, ArgumentLabel, Expr, ExprKind, IndexKind, Keyword, Literal, ModuleExprKind, Path,
};
use refrain_typing::Namespace;

use crate::code::{Code, Doc, Level, character, docs, float, hang, parenthesized, string};
use crate::effects::Effect;
use crate::facts::is_transparent;
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn expr(&mut self, expr: &'a Expr) -> Code {
        if let Some(name) = self.hoisted.get(&(expr as _)) {
            return name.clone();
        }
        let is_ghost = self.facts.is_ghost(expr);
        let is_variable = matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Unreachable);
        let has_no_value = is_ghost || self.facts.is_unit(expr) && !is_variable;
        if has_no_value && self.is_idle(expr) {
            return Code::unit();
        }
        deep(|| match &expr.kind {
            ExprKind::Apply(callee, arguments) if has_no_value && self.facts.is_idle_call(expr) => {
                let operands = self.with_effects(self.operands(callee, arguments));
                Code::sequence(
                    operands.into_iter().map(|it| self.statement(it)).collect(),
                    Code::unit(),
                )
            }
            _ if is_ghost => self.ghost(expr),
            _ => {
                let code = self.form(expr);
                self.adapted(expr, code)
            }
        })
    }

    /// Whether nothing changes if it does not run, as with the call of a lemma.
    pub fn is_idle(&mut self, expr: &Expr) -> bool {
        self.facts.effect(expr) <= Effect::Reads
    }

    /// Runs an expression for its effects alone.
    pub fn statement(&mut self, expr: &'a Expr) -> Code {
        if self.is_idle(expr) {
            return Code::unit();
        }
        let code = self.expr(expr);
        if self.facts.is_ghost(expr) { code } else { self.ignored(expr, code) }
    }

    fn ignored(&self, expr: &Expr, code: Code) -> Code {
        if self.facts.is_unit(expr) { code } else { self.stdlib("ignore").call([code]) }
    }

    /// An expression with an effect, whose value no real code reads.
    fn ghost(&mut self, expr: &'a Expr) -> Code {
        use ExprKind::*;
        let erasure = &self.analysis.modes().erasure;
        let gives_unit = self.facts.node(expr).is_some_and(|it| erasure.values.contains(&it.id));
        match &expr.kind {
            Let(..) | LetMutable(..) | LetModule(..) | LetException(..) | Open(..) => {
                self.form(expr)
            }
            Match(..) | Try(..) | If(..) | Sequence(_) => self.form(expr),
            Apply(..) if gives_unit => self.form(expr),
            Annotated(inner, ..) | Coerce { value: inner, .. } | Field(inner, _) => {
                self.statement(inner)
            }
            Keyword(keyword, inner) if is_transparent(*keyword) => self.expr(inner),
            _ => {
                let outer = std::mem::replace(&mut self.is_hoisting, true);
                let code = self.form(expr);
                self.is_hoisting = outer;
                self.ignored(expr, code)
            }
        }
    }

    fn form(&mut self, expr: &'a Expr) -> Code {
        use ExprKind::*;
        match &expr.kind {
            Literal(literal) => self.literal(literal, expr.span),
            Variable(path) => self.integer_operation(expr).unwrap_or_else(|| self.variable(path)),
            Construct(path, argument) => self.construct(path, argument.as_deref()),
            Apply(callee, arguments) => self.application(expr, callee, arguments),
            Fun(function) => self.lambda(function),
            Function(cases) => self.matching(docs!["function"], cases, expr.span),
            Let(bindings, body) => self.local_let(bindings, body),
            LetMutable(binding, body) => self.let_mutable(binding, body),
            LetModule(name, module, body) => {
                let definition = self.module_definition(name.as_ref(), module);
                self.expr(body).under(docs!["let ", definition])
            }
            LetException(exception, body) => {
                let definition = docs!["let exception ", self.constructor(exception)];
                self.expr(body).under(definition)
            }
            Open(module, body) => self.local_open(expr, module, body),
            Match(subject, cases) => {
                let head = docs!["match ", self.expr(subject).at(Level::If).nest(2), " with"];
                self.matching(head, cases, self.facts.place(expr))
            }
            Try(body, cases) => {
                let head = docs![hang(docs!["try"], self.expr(body).doc), Doc::line(), "with"];
                Code::cases(head.group(), self.cases(cases))
            }
            If(condition, then, otherwise) => {
                let (condition, then) = (self.expr(condition), self.expr(then));
                condition.choose(then, otherwise.as_ref().map_or(Code::unit(), |it| self.expr(it)))
            }
            Sequence(steps) => self.sequence(steps),
            While { condition, body, .. } => {
                let head = docs!["while ", self.expr(condition).at(Level::If).nest(2)];
                self.looping(head, body)
            }
            For(for_loop) => self.for_loop(for_loop),
            Tuple(parts) => self.in_order(parts, |it| Code::tuple(it.exprs(parts))),
            List(elements) => self.elements("[", elements, "]"),
            Array(elements) => self.elements("[|", elements, "|]"),
            Iarray(elements) => {
                let array = self.elements("[|", elements, "|]");
                self.frozen(array)
            }
            Record { base, fields } => self.record(base.as_deref(), fields, |record| record),
            Field(record, field) => self.field(record, field),
            SetField(record, field, value) => self.in_order([&**record, value], |it| {
                it.field(record, field).infix("<-", it.expr(value))
            }),
            Index { kind, subject, index } => self.indexing(*kind, subject, index, None),
            SetIndex { kind, subject, index, value } => {
                self.indexing(*kind, subject, index, Some(value))
            }
            Assign(name, value) => self.assignment(name, value),
            Annotated(value, Some(ty), _) => self.expr(value).annotated(self.ty(ty)),
            Annotated(value, None, _) => self.expr(value),
            Coerce { value, from, to } => {
                let value = self.expr(value).at(Level::If);
                let from = from.as_ref().map(|ty| docs![" : ", self.ty(ty)]);
                Code::new(Level::Atom, parenthesized(docs![value, from, " :> ", self.ty(to)]))
            }
            Implies(premise, conclusion) => {
                let (premise, conclusion) = (self.expr(premise), self.expr(conclusion));
                self.implication(premise, conclusion)
            }
            Keyword(keyword, operand) => self.keyword(*keyword, operand, self.facts.place(expr)),
            Unreachable => Code::word("assert").call([Code::word("false")]),
            // Modes allows the last two only in ghost code.
            Error | LogicalEqual(..) | Quantified(..) => Code::unit(),
        }
    }

    pub fn exprs(&mut self, exprs: &'a [Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn implication(&self, premise: Code, conclusion: Code) -> Code {
        self.stdlib("||").call([self.stdlib("not").call([premise]), conclusion])
    }

    pub fn literal(&mut self, literal: &Literal, span: Span) -> Code {
        let written = self.analysis.sources.text(span).trim_matches(['(', ')', ' ']);
        let is_plain = written.starts_with(|it: char| it.is_ascii_digit())
            && written.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let constant = match literal {
            Literal::Int(n) if is_plain && *n >= 0 => return Code::word(written),
            Literal::Int(n) => Constant::Int(*n),
            Literal::Bigint(n) => Constant::Bigint(n.clone()),
            Literal::Float(x) => Constant::Float(x.to_bits()),
            Literal::Char(byte) => Constant::Char(*byte),
            Literal::String(bytes) => return string(bytes),
        };
        self.constant(&constant, span)
    }

    pub fn constant(&mut self, constant: &Constant, span: Span) -> Code {
        match constant {
            Constant::Unit => Code::unit(),
            Constant::Bool(truth) => Code::word(&truth.to_string()),
            Constant::Int(n) => Code::word(&n.to_string()),
            Constant::Bigint(n) => match i64::try_from(n).ok().filter(|&it| ir::wrap(it) == it) {
                Some(0) => self.zarith("zero", span),
                Some(1) => self.zarith("one", span),
                Some(n) => self.zarith("of_int", span).call([Code::word(&n.to_string())]),
                None => self.zarith("of_string", span).call([string(n.to_string().as_bytes())]),
            },
            Constant::Char(byte) => character(*byte),
            Constant::Float(bits) => float(f64::from_bits(*bits)),
            Constant::String(bytes) => string(bytes),
        }
    }

    fn variable(&mut self, path: &Path) -> Code {
        let declaration = self.facts.declaration(Namespace::Value, &path.name);
        if let Some(&op) = declaration.and_then(|it| self.facts.shifts.get(&it)) {
            return self.primitive(op, path.span());
        }
        let name = Code::word(&self.path(Namespace::Value, path));
        match declaration.is_some_and(|it| self.cells.contains_key(&it)) {
            true => self.stdlib("!").call([name]),
            false => name,
        }
    }

    fn application(
        &mut self,
        call: &Expr,
        callee: &'a Expr,
        arguments: &'a [ast::Argument],
    ) -> Code {
        let place = self.facts.place(call);
        // OCaml's own shift does not check its count.
        let unchecked = match &callee.kind {
            ExprKind::Variable(path) if self.facts.safe_shifts.contains(&place) => Some(path),
            _ => None,
        };
        let operands = match self.facts.connectives.contains(&place) {
            true => Vec::new(),
            false => self.operands(callee, arguments),
        };
        self.in_order(operands, |printer| {
            let callee = match unchecked {
                Some(path) => Code::word(&printer.path(Namespace::Value, path)),
                None => printer.expr(callee),
            };
            let values: Vec<_> = arguments.iter().map(|it| printer.expr(&it.value)).collect();
            if arguments.iter().all(|it| it.label == ArgumentLabel::None) {
                return callee.call(values);
            }
            callee
                .applied(arguments.iter().zip(values).map(|(it, value)| labelled(&it.label, value)))
        })
    }

    fn local_open(&mut self, whole: &Expr, module: &'a ast::ModuleExpr, body: &'a Expr) -> Code {
        self.facts.note_open(whole, body);
        let (opened, body) = (self.module(module), self.expr(body));
        match module.kind {
            ModuleExprKind::Path(_) if body.level > Level::If => {
                Code::new(Level::Field, docs![opened, ".", parenthesized(body.doc)])
            }
            _ => body.under(docs!["let open ", opened]),
        }
    }

    fn matching(&mut self, head: Doc, written: &'a [ast::Case], span: Span) -> Code {
        let mut cases = self.cases(written);
        if self.facts.incomplete_matches.contains(&span) {
            cases.push((docs!["_"], self.failure("Match_failure", span)));
        }
        Code::cases(head, cases)
    }

    fn cases(&mut self, cases: &'a [ast::Case]) -> Vec<(Doc, Code)> {
        let case = |case: &'a ast::Case| {
            let pattern = self.pattern(&case.pattern).doc;
            let guard = case.guard.as_ref().map(|it| self.expr(it).at(Level::Assignment));
            (docs![pattern, guard.map(|guard| docs![" when ", guard])], self.expr(&case.body))
        };
        cases.iter().map(case).collect()
    }

    fn sequence(&mut self, steps: &'a [Expr]) -> Code {
        let Some((last, first)) = steps.split_last() else { return Code::unit() };
        let first = first.iter().map(|step| self.statement(step)).collect();
        Code::sequence(first, self.expr(last))
    }

    fn for_loop(&mut self, for_loop: &'a ast::ForLoop) -> Code {
        let ast::ForLoop { index, from, to, downward, body, .. } = for_loop;
        let (from, to) = (self.expr(from).at(Level::If), self.expr(to).at(Level::If));
        let direction = if *downward { " downto " } else { " to " };
        let head = docs!["for ", self.pattern(index), " = ", from, direction, to];
        self.looping(head, body)
    }

    fn looping(&mut self, head: Doc, body: &'a Expr) -> Code {
        let body = docs![Doc::hardline(), self.statement(body)].nest(2);
        Code::new(Level::If, docs![head.group(), " do", body, Doc::hardline(), "done"])
    }

    fn elements(&mut self, open: &str, elements: &'a [Expr], close: &str) -> Code {
        self.in_order(elements, |printer| {
            let elements = printer.exprs(elements).into_iter().map(|it| it.at(Level::Or));
            Code::bracketed(open, elements, close)
        })
    }

    fn indexing(
        &mut self,
        kind: IndexKind,
        subject: &'a Expr,
        index: &'a Expr,
        value: Option<&'a Expr>,
    ) -> Code {
        let (module, open, close) = match kind {
            IndexKind::Array | IndexKind::Iarray => ("Array", ".(", ")"),
            IndexKind::String => ("String", ".[", "]"),
        };
        self.in_order([subject, index].into_iter().chain(value), |printer| {
            let (subject, index) = (printer.expr(subject), printer.expr(index));
            let value = value.map(|value| printer.expr(value));
            if matches!(kind, IndexKind::Iarray) {
                return Code::word(&printer.iarray("get")).call([subject, index]);
            }
            // In OCaml the brackets mean whichever module has that name.
            if printer.is_bound(Namespace::Module, module) {
                let function = format!("{module}.{}", if value.is_some() { "set" } else { "get" });
                return printer.stdlib(&function).call([subject, index].into_iter().chain(value));
            }
            let place =
                Code::new(Level::Field, docs![subject.at(Level::Field), open, index, close]);
            value.into_iter().fold(place, |place, value| place.infix("<-", value))
        })
    }

    fn keyword(&mut self, keyword: Keyword, operand: &'a Expr, span: Span) -> Code {
        match keyword {
            Keyword::Assert => match self.expr(operand) {
                claim if claim.is("false") => self.failure("Assert_failure", span),
                claim => self.assertion(claim, span),
            },
            Keyword::Assume => self.assumption(operand, span),
            Keyword::Ghost | Keyword::Prove => Code::unit(),
            Keyword::Refine
            | Keyword::Stack
            | Keyword::Exclave
            | Keyword::Borrow
            | Keyword::Local => self.expr(operand),
        }
    }

    /// Unlike OCaml's `assert`, it names the Refrain source, and no flag turns it off.
    pub fn assertion(&self, claim: Code, span: Span) -> Code {
        self.stdlib("not").call([claim]).choose(self.failure("Assert_failure", span), Code::unit())
    }
}

/// An argument or a parameter.
pub fn labelled(label: &ArgumentLabel, value: Code) -> Doc {
    let (sign, name) = match label {
        ArgumentLabel::None => return value.at(Level::Field),
        ArgumentLabel::Labelled(name) => ("~", name.text.as_str()),
        ArgumentLabel::Optional(name) => ("?", name.text.as_str()),
    };
    if value.is(name) { docs![sign, name] } else { docs![sign, name, ":", value.at(Level::Atom)] }
}
