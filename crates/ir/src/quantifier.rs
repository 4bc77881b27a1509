//! `forall_` and `exists_`, and the ranges that their guards give their variables.

use rustc_hash::FxHashSet;

use crate::{
    CompareOp, Connective, Constant, DeclKind, Effect, ExprId, ExprKind, IntOp, Node, Primitive,
    Program, Refinement, Scalar, Shape, Type, TypeId, VarId,
};

#[derive(Clone, Debug)]
pub struct Quantified {
    pub universal: bool,
    /// Never empty. Each type may mention the variables before it.
    pub binders: Vec<(VarId, TypeId)>,
    pub body: ExprId,
}

/// Outside it, a variable fails its guard. It runs from the greatest of `lows` to the least of
/// `highs`, and includes both. Neither list is empty.
#[derive(Debug)]
pub struct Range {
    pub lows: Vec<ExprId>,
    pub highs: Vec<ExprId>,
}

/// What the guard and the binders' types say of the order of the variables.
struct Guard<'p> {
    program: &'p Program,
    /// Each name for a variable, with that variable's position.
    names: Vec<(VarId, usize)>,
    /// The first of each is at most the second.
    order: Vec<[ExprId; 2]>,
}

impl Program {
    pub fn has_quantifier(&self) -> bool {
        self.arenas.exprs.values().any(|expr| matches!(expr.kind, ExprKind::Quantified(_)))
    }

    /// The range of each variable that has one. Its ends mention no variable but those before it.
    pub fn ranges(&self, quantified: &Quantified) -> Vec<Option<Range>> {
        let (mut names, mut conditions) = (Vec::new(), Vec::new());
        for (position, &(var, ty)) in quantified.binders.iter().enumerate() {
            names.push((var, position));
            for refinement in self.top_refinements(ty) {
                names.push((refinement.binder, position));
                conditions.push((self.conjuncts(refinement.predicate), Some(position)));
            }
        }
        let mut rest = quantified.body;
        while let ExprKind::Connective { op: Connective::Implies, left, right } = self[rest].kind
            && quantified.universal
        {
            conditions.push((self.conjuncts(left), None));
            rest = right;
        }
        conditions.extend((!quantified.universal).then(|| (self.conjuncts(rest), None)));

        let range = |(position, &(var, _)): (usize, &(VarId, TypeId))| {
            let Shape::Scalar(Scalar::Int | Scalar::Bigint) = self[self[var].shape] else {
                return None;
            };
            // Variables of one named type share the binder of its refinement.
            let own = conditions.iter().filter(|(_, owner)| owner.is_none_or(|it| it == position));
            let order = own.flat_map(|(all, _)| all).flat_map(|&it| self.order_in(it)).collect();
            let mut names = names.clone();
            names.sort_by_key(|&(_, owner)| owner != position);
            let guard = Guard { program: self, names, order };
            let [lows, highs] = [0, 1].map(|side| guard.ends(position, side));
            (!lows.is_empty() && !highs.is_empty()).then_some(Range { lows, highs })
        };
        quantified.binders.iter().enumerate().map(range).collect()
    }

    fn top_refinements(&self, mut ty: TypeId) -> Vec<Refinement> {
        let mut found = Vec::new();
        loop {
            ty = match &self[ty] {
                Type::Refined(refinement) => {
                    found.push(*refinement);
                    refinement.base
                }
                Type::Named(decl, _) if let DeclKind::Alias(body) = self[*decl].kind => body,
                _ => return found,
            };
        }
    }

    fn order_in(&self, condition: ExprId) -> Vec<[ExprId; 2]> {
        let ExprKind::Primitive { op: Primitive::Compare(op), args, .. } = &self[condition].kind
        else {
            return Vec::new();
        };
        let (rising, falling) = ([args[0], args[1]], [args[1], args[0]]);
        match op {
            CompareOp::Less | CompareOp::LessEqual => vec![rising],
            CompareOp::Greater | CompareOp::GreaterEqual => vec![falling],
            CompareOp::Equal => vec![rising, falling],
            _ => Vec::new(),
        }
    }

    /// Whether total code has no obligation at all, and so may run anywhere, on any values.
    pub fn is_unconditional(&self, code: ExprId) -> bool {
        self.descendants(Node::Expr(code)).all(|node| match node {
            Node::Expr(id) => self.is_unconditional_step(id),
            Node::Type(ty) => !self.holds_refinement(ty),
            Node::Pattern(_) | Node::Definition(_) => true,
        })
    }

    fn is_unconditional_step(&self, id: ExprId) -> bool {
        match &self[id].kind {
            ExprKind::Var(instance) => match self.top_level_binding(instance.var) {
                Some(binding) => !self.is_guarded(binding) && !self.has_precondition(instance.var),
                None => !self.contents(self[id].shape).function,
            },
            ExprKind::Primitive { op: Primitive::Int(IntOp::Div | IntOp::Rem), args, .. } => {
                matches!(self[args[1]].kind, ExprKind::Constant(Constant::Int(n)) if n != 0)
            }
            ExprKind::Primitive { op, .. } => {
                matches!(op.effect(), Effect::Total | Effect::Comparison)
            }
            ExprKind::Apply { callee, .. } => matches!(self[*callee].kind, ExprKind::Var(_)),
            ExprKind::Match { exhaustive, handlers, .. } => *exhaustive && handlers.is_empty(),
            ExprKind::Field { record, .. } => !self.contents(self[*record].shape).function,
            ExprKind::Constant(_)
            | ExprKind::Lambda(_)
            | ExprKind::Tuple(_)
            | ExprKind::If { .. }
            | ExprKind::Connective { .. }
            | ExprKind::Same { .. } => true,
            _ => false,
        }
    }

    fn has_precondition(&self, function: VarId) -> bool {
        let Some(mut ty) = self[function].declared else { return true };
        while let Type::Arrow(arrow) = &self[ty] {
            if self.holds_refinement(arrow.parameter) {
                return true;
            }
            ty = arrow.result;
        }
        let shapes =
            std::iter::successors(Some(self[function].shape), |&shape| match self[shape] {
                Shape::Arrow(_, _, result) => Some(result),
                _ => None,
            });
        let hides_arrows = matches!(self[ty], Type::Named(..) | Type::Applied { .. })
            || matches!(self[ty], Type::Refined(it) if self.contents(self[it.binder].shape).function);
        hides_arrows && self.holds_refinement(ty)
            || shapes.last().is_some_and(|result| self.contents(result).callable)
    }

    /// Whether it, or an abbreviation in it, has a refinement.
    fn holds_refinement(&self, ty: TypeId) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match &self[ty] {
                Type::Refined(_) | Type::Applied { .. } => return true,
                Type::Plain(_) | Type::Inferred(_) => {}
                Type::Tuple(parts) => pending.extend(parts),
                Type::Arrow(arrow) => pending.extend([arrow.parameter, arrow.result]),
                Type::Named(decl, parts) => {
                    pending.extend(parts);
                    if let DeclKind::Alias(body) = self[*decl].kind {
                        pending.extend(seen.insert(*decl).then_some(body));
                    }
                }
            }
        }
        false
    }
}

impl Guard<'_> {
    fn position(&self, var: VarId) -> Option<usize> {
        self.names.iter().find(|(name, _)| *name == var).map(|&(_, position)| position)
    }

    fn variable(&self, expr: ExprId) -> Option<usize> {
        let ExprKind::Var(instance) = &self.program[expr].kind else { return None };
        self.position(instance.var)
    }

    /// The lower ends of a variable for `side` 0, and the upper for 1, through later variables too.
    fn ends(&self, position: usize, side: usize) -> Vec<ExprId> {
        let is_known = |end: ExprId| {
            let mentioned = self.program.mentions(Node::Expr(end)).vars;
            mentioned.iter().all(|&var| self.position(var).is_none_or(|it| it < position))
                && self.program.is_unconditional(end)
        };
        let (mut found, mut reached, mut visited) = (Vec::new(), vec![position], 0);
        while let Some(&from) = reached.get(visited) {
            visited += 1;
            for pair in self.order.iter().filter(|pair| self.variable(pair[1 - side]) == Some(from))
            {
                if is_known(pair[side]) {
                    found.push(pair[side]);
                } else {
                    let next = self.variable(pair[side]).filter(|next| !reached.contains(next));
                    reached.extend(next);
                }
            }
        }
        found
    }
}
