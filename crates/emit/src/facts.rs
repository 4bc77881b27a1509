//! What typing and modes decided, found by the place in the source.

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ir::{
    Binding, ExprId, ExprKind, IntOp, Node, PatternId, PatternKind, Primitive, Program, Scalar,
    Shape, ShapeId,
};
use refrain_modes::{Modes, is_plainly_safe};
use refrain_syntax::ast::{self, Keyword, Name, SmolStr};
use refrain_typing::{Meaning, Namespace, Occurrence};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effects::{Effect, Effects, running_parts};
use crate::lookup::unhidden_types;

/// The outermost node that an expression became.
#[derive(Clone, Copy)]
pub struct Elaborated {
    pub id: ExprId,
    /// An operand with a smaller one runs earlier.
    pub turn: usize,
    /// No real code reads its value.
    pub is_ghost: bool,
}

pub struct Facts<'a> {
    program: &'a Program,
    pub effects: Effects<'a>,
    exprs: FxHashMap<Span, Elaborated>,
    /// The nodes that are wrapped in others of the same span, and are needed too.
    pub assumptions: FxHashMap<Span, ExprId>,
    pub incomplete_matches: FxHashSet<Span>,
    /// The patterns of parameters and of local `let`s that can fail, and the place of the failure.
    pub refutable: FxHashMap<Span, Span>,
    /// The patterns that read mutable data, which in a parameter OCaml would do before the full call.
    pub reading: FxHashSet<Span>,
    pub connectives: FxHashSet<Span>,
    /// The shifts whose count is known to be in range.
    pub safe_shifts: FxHashSet<Span>,
    /// By the span of the pattern.
    pub bindings: FxHashMap<Span, &'a Binding>,
    /// The operands that typing has bound to variables of its own.
    pub temporaries: FxHashMap<refrain_ir::VarId, ExprId>,
    pub ghost_parameters: FxHashSet<Span>,
    /// Whether a function of the user's takes or gives a ghost.
    pub has_ghost_functions: bool,
    /// By the name that declares each.
    pub shifts: FxHashMap<Span, Primitive>,
    names: FxHashMap<(Span, Namespace), &'a Occurrence>,
    /// Every name of a value or a module, which a fresh one must differ from.
    pub words: FxHashSet<&'a str>,
    /// The names that the user's files bind.
    pub bound: FxHashSet<(Namespace, &'a str)>,
    /// The constructors and fields that several of the user's types declare.
    pub ambiguous: FxHashSet<SmolStr>,
    /// The types that are in scope under their own names in the rest of their files.
    pub unhidden_types: FxHashSet<Span>,
    /// The declarations that some name refers to.
    pub mentioned: FxHashSet<Span>,
}

impl<'a> Facts<'a> {
    pub fn new(analysis: &'a Analysis) -> Facts<'a> {
        let (program, modes) = (&analysis.program, analysis.modes());
        let mut facts = Facts {
            program,
            effects: Effects::new(program, modes),
            exprs: FxHashMap::default(),
            assumptions: FxHashMap::default(),
            incomplete_matches: FxHashSet::default(),
            refutable: FxHashMap::default(),
            reading: FxHashSet::default(),
            connectives: FxHashSet::default(),
            safe_shifts: FxHashSet::default(),
            bindings: FxHashMap::default(),
            temporaries: FxHashMap::default(),
            ghost_parameters: modes.erasure.parameters.iter().map(|&it| program[it].span).collect(),
            has_ghost_functions: (modes.erasure.parameters.iter().map(|&it| program[it].span))
                .chain(modes.erasure.unread.iter().map(|&it| program[it].span))
                .any(|span| !analysis.is_library(span.file)),
            shifts: FxHashMap::default(),
            names: FxHashMap::default(),
            words: FxHashSet::default(),
            bound: FxHashSet::default(),
            ambiguous: FxHashSet::default(),
            unhidden_types: analysis
                .files
                .iter()
                .flat_map(|it| unhidden_types(analysis, it.0))
                .collect(),
            mentioned: FxHashSet::default(),
        };
        facts.read_names(analysis);
        for (_, definition) in program.definitions().filter(|(_, it)| it.original.is_none()) {
            for binding in definition.bindings() {
                facts.note_binding(binding);
                facts.read_code(binding.value, modes);
            }
        }
        facts
    }

    fn read_names(&mut self, analysis: &'a Analysis) {
        let restated: FxHashSet<Span> = analysis.index.links().map(|link| link.defined).collect();
        let mut members = FxHashSet::default();
        for name in analysis.index.all_occurrences() {
            let (text, namespace) = (analysis.sources.text(name.span), name.namespace);
            let text = text.trim_matches(['(', ')', ' ']);
            self.names.entry((name.span, namespace)).or_insert(name);
            self.words
                .extend(matches!(namespace, Namespace::Value | Namespace::Module).then_some(text));
            if name.declaration != Some(name.span) {
                self.mentioned.extend(name.declaration);
            } else if !analysis.is_library(name.span.file) {
                self.bound.insert((namespace, text));
                let is_member = matches!(namespace, Namespace::Constructor | Namespace::Field);
                if is_member && !restated.contains(&name.span) && !members.insert(text) {
                    self.ambiguous.insert(text.into());
                }
            }
        }
    }

    fn note_binding(&mut self, binding: &'a Binding) {
        let program = self.program;
        match program.bound_var(binding).filter(|&var| program[var].name.is_empty()) {
            Some(var) => _ = self.temporaries.insert(var, binding.value),
            None => _ = self.bindings.entry(program[binding.pattern].span).or_insert(binding),
        }
    }

    fn note_reading(&mut self, id: ExprId) {
        let program = self.program;
        let is_read = |&part: &PatternId| !matches!(program[part].kind, PatternKind::Any);
        let reads = |node| {
            let Node::Pattern(pattern) = node else { return false };
            match &program[pattern].kind {
                PatternKind::Construct { constructor, fields } => {
                    let mut fields = program[*constructor].fields.iter().zip(fields);
                    fields.any(|(field, part)| field.mutable && is_read(part))
                }
                PatternKind::Array(elements) => elements.iter().any(is_read),
                _ => false,
            }
        };
        for child in program.children(Node::Expr(id)) {
            if let Node::Pattern(pattern) = child
                && program.descendants(child).any(reads)
            {
                self.reading.insert(program[pattern].span);
            }
        }
    }

    fn read_code(&mut self, root: ExprId, modes: &Modes) {
        let erasure = &modes.erasure;
        let (program, mut pending) = (self.program, vec![(root, false)]);
        while let Some((id, is_unread)) = pending.pop() {
            let is_ghost =
                is_unread || erasure.values.contains(&id) || erasure.unread.contains(&id);
            let (span, turn) = (program[id].span, self.exprs.len());
            self.exprs.entry(span).or_insert(Elaborated { id, turn, is_ghost });
            program.bindings_at(Node::Expr(id)).iter().for_each(|it| self.note_binding(it));
            self.note_reading(id);
            match program[id].kind {
                ExprKind::Assume { .. } => _ = self.assumptions.entry(span).or_insert(id),
                ExprKind::Connective { .. } => _ = self.connectives.insert(span),
                ExprKind::Match { exhaustive: false, ref cases, .. } => {
                    self.incomplete_matches.insert(span);
                    if let [only] = &cases[..] {
                        self.refutable.insert(program[only.pattern].span, span);
                    }
                }
                ExprKind::Let { ref binding, .. } if !binding.exhaustive => {
                    self.refutable.insert(program[binding.pattern].span, span);
                }
                ExprKind::Primitive { op, ref external, ref args } if is_shift(op) => {
                    self.shifts.insert(program[external.var].span, op);
                    let is_safe = modes.must_not_fail(id) || is_plainly_safe(program, op, args);
                    self.safe_shifts.extend(is_safe.then_some(span));
                }
                _ => {}
            }
            let results = if is_ghost { results_of(&program[id].kind) } else { Vec::new() };
            let results = FxHashSet::from_iter(results);
            let parts = running_parts(program, id).into_iter().rev();
            pending.extend(parts.map(|part| (part, results.contains(&part))));
        }
    }

    /// Typing gives the body of `M.(e)` the span of the whole.
    pub fn note_open(&mut self, whole: &ast::Expr, body: &ast::Expr) {
        if let Some(&node) = self.exprs.get(&whole.span) {
            let mut inner = Some(body);
            while let Some(expr) = inner.filter(|it| !self.exprs.contains_key(&it.span)) {
                self.exprs.insert(expr.span, node);
                inner =
                    if let ast::ExprKind::Open(_, body) = &expr.kind { Some(body) } else { None };
            }
        }
    }

    pub fn node(&self, mut expr: &ast::Expr) -> Option<Elaborated> {
        use ast::ExprKind::*;
        loop {
            if let Some(&node) = self.exprs.get(&expr.span) {
                // The cases of `let f x = function` are the body of the lambda around them.
                let is_merged = matches!(expr.kind, Fun(_) | Function(_))
                    && self.program.lambda(node.id).is_none();
                return (!is_merged).then_some(node);
            }
            expr = match &expr.kind {
                Keyword(keyword, inner) if is_transparent(*keyword) => inner,
                Open(_, inner) | LetModule(_, _, inner) => inner,
                _ => return None,
            };
        }
    }

    /// The span that the nodes of an expression have.
    pub fn place(&self, expr: &ast::Expr) -> Span {
        self.node(expr).map_or(expr.span, |node| self.program[node.id].span)
    }

    pub fn is_ghost(&self, expr: &ast::Expr) -> bool {
        self.node(expr).is_some_and(|node| node.is_ghost)
    }

    pub fn shape(&self, expr: &ast::Expr) -> Option<ShapeId> {
        self.node(expr).map(|node| self.program[node.id].shape)
    }

    pub fn is_unit(&self, expr: &ast::Expr) -> bool {
        self.shape(expr).is_some_and(|it| matches!(self.program[it], Shape::Scalar(Scalar::Unit)))
    }

    pub fn effect(&mut self, expr: &ast::Expr) -> Effect {
        use ast::ExprKind::*;
        match (&expr.kind, self.node(expr)) {
            (Literal(_) | Fun(_) | Function(_), _) | (Variable(_), None) => Effect::None,
            (Variable(_), Some(node))
                if !matches!(self.program[node.id].kind, ExprKind::Field { .. }) =>
            {
                Effect::None
            }
            (_, Some(node)) => self.effects.of(node.id),
            (_, None) => Effect::Acts,
        }
    }

    /// Whether it is a call that does nothing once its operands have run.
    pub fn is_idle_call(&mut self, expr: &ast::Expr) -> bool {
        self.node(expr).is_some_and(|node| {
            matches!(self.program[node.id].kind, ExprKind::Apply { .. })
                && self.effects.own(node.id) == Effect::None
        })
    }

    pub fn name(&self, namespace: Namespace, name: &Name) -> Option<&'a Occurrence> {
        self.names.get(&(name.span, namespace)).copied()
    }

    pub fn declaration(&self, namespace: Namespace, name: &Name) -> Option<Span> {
        self.name(namespace, name)?.declaration
    }

    pub fn is_ghost_field(&self, name: &Name) -> bool {
        matches!(self.name(Namespace::Field, name).map(|it| it.meaning),
            Some(Meaning::Field(record, index)) if self.program[record].fields[index].modes.ghost)
    }
}

pub fn is_shift(op: Primitive) -> bool {
    matches!(op, Primitive::Int(IntOp::ShiftLeft | IntOp::ShiftRight | IntOp::ShiftRightLogical))
}

/// Whether the keyword means just its operand when the program runs.
pub fn is_transparent(keyword: Keyword) -> bool {
    use Keyword::*;
    matches!(keyword, Refine | Stack | Exclave | Borrow | Local)
}

/// The parts that give an expression its value.
fn results_of(kind: &ExprKind) -> Vec<ExprId> {
    use ExprKind::*;
    match kind {
        Let { body, .. } | LetRec { body, .. } | LetException { body, .. } => vec![*body],
        Annotated { value, .. } => vec![*value],
        Sequence(steps) => Vec::from_iter(steps.last().copied()),
        If { then, otherwise, .. } => vec![*then, *otherwise],
        Match { cases, handlers, .. } => cases.iter().chain(handlers).map(|it| it.body).collect(),
        Try { body, handlers } => handlers.iter().map(|it| it.body).chain([*body]).collect(),
        _ => Vec::new(),
    }
}
