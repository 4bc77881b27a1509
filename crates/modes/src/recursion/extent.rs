//! Following sizes through patterns, constructors, and functions that give back no more than they get.

use refrain_diagnostics::deep;
use refrain_ir::{
    ConstructorId, ExprId, ExprKind, IarrayOp, PatternId, PatternKind, Primitive, Program, Shape,
    ShapeId, VarId,
};
use rustc_hash::FxHashMap;

use super::bound::{ELEMENT, Extent, Position, Positions};
use super::cases::cannot_match;
use crate::size_change::Change;

/// How many helpers deep a value whose constructors are known is followed.
const DEEPEST_HELPER: usize = 3;

/// A function's result is no larger than one of its arguments.
#[derive(Clone)]
struct Limit {
    parameter: usize,
    /// For a tuple, of which components that holds. Anything else is its own one component.
    components: Vec<Option<Change>>,
}

/// What is known of the functions that recursive ones call.
#[derive(Clone, Default)]
pub(crate) struct Helpers {
    pub code: FxHashMap<VarId, ExprId>,
    limits: FxHashMap<VarId, Option<Limit>>,
    /// The induction hypothesis. Only its own function sees it, since it may yet fail.
    assumed: Option<(VarId, Limit)>,
}

/// The sizes of the values in the body of one function.
pub(super) struct Extents<'a> {
    pub program: &'a Program,
    helpers: &'a mut Helpers,
    pub positions: Positions,
    pub vars: FxHashMap<VarId, Extent>,
    helpers_entered: usize,
}

impl<'a> Extents<'a> {
    pub fn new(program: &'a Program, helpers: &'a mut Helpers, parameters: &[VarId]) -> Self {
        let mut positions = Positions::default();
        let whole = |(index, &var)| (var, Extent::at(positions.parameter(index)));
        let vars = parameters.iter().enumerate().map(whole).collect();
        Extents { program, helpers, positions, vars, helpers_entered: 0 }
    }

    pub fn of(&mut self, id: ExprId) -> Extent {
        let program = self.program;
        deep(|| match &program[id].kind {
            _ if is_scalar(program, program[id].shape) => Extent::zero(),
            ExprKind::Var(used) => self.vars.get(&used.var).cloned().unwrap_or_default(),
            ExprKind::Annotated { value, .. } | ExprKind::Ghost(value) => self.of(*value),
            ExprKind::If { then, otherwise, .. } => {
                let (then, otherwise) = (self.of(*then), self.of(*otherwise));
                self.positions.either(&then, &otherwise)
            }
            ExprKind::Let { binding, body } => {
                let value = self.of(binding.value);
                self.matching(binding.pattern, &value, |this| this.of(*body))
            }
            ExprKind::Tuple(fields) | ExprKind::Construct { args: fields, .. } => {
                let fields = fields.iter().map(|&field| self.of(field)).collect();
                self.positions.built(fields)
            }
            ExprKind::Field { record, constructor, index } => {
                let record = self.of(*record);
                self.field(&record, *constructor, *index)
            }
            ExprKind::Primitive { op: Primitive::Iarray(IarrayOp::Get), args, .. } => {
                let elements = self.of(args[0]);
                self.positions.field(&elements, ELEMENT)
            }
            ExprKind::Apply { callee, args } => self.result(*callee, args).unwrap_or_default(),
            _ => Extent::default(),
        })
    }

    fn field(&mut self, whole: &Extent, constructor: ConstructorId, index: usize) -> Extent {
        match self.program[constructor].fields[index].mutable {
            true => Extent::default(),
            false => self.positions.field(whole, index),
        }
    }

    /// Runs `inside` where a pattern has matched a value.
    pub fn matching<T>(
        &mut self,
        pattern: PatternId,
        value: &Extent,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.positions.opened.len();
        self.bind(pattern, value);
        let result = inside(self);
        self.positions.opened.truncate(outer);
        result
    }

    pub fn bind(&mut self, pattern: PatternId, value: &Extent) {
        let program = self.program;
        let (parts, kind) = match &program[pattern].kind {
            PatternKind::Any | PatternKind::Constant(_) | PatternKind::CharRange(..) => return,
            PatternKind::Bind { var, inner } => {
                self.vars.insert(*var, value.clone());
                return inner.iter().for_each(|&inner| deep(|| self.bind(inner, value)));
            }
            PatternKind::Annotated { inner, .. } => return deep(|| self.bind(*inner, value)),
            PatternKind::Or(left, right) => {
                let vars = program.bound_vars(*left);
                let [left, right] = [*left, *right].map(|side| {
                    let found =
                        |this: &mut Self| vars.iter().map(|v| this.vars[v].clone()).collect();
                    deep(|| self.matching::<Vec<_>>(side, value, found))
                });
                let sides = left.iter().zip(&right).map(|(a, b)| self.positions.either(a, b));
                return self.vars.extend(vars.iter().copied().zip(sides));
            }
            kind @ (PatternKind::Tuple(parts)
            | PatternKind::Iarray(parts)
            | PatternKind::Array(parts)
            | PatternKind::Construct { fields: parts, .. }) => (parts, kind),
        };
        self.positions.opened.extend(value.position.filter(|_| !parts.is_empty()));
        for (index, &part) in parts.iter().enumerate() {
            let field = match kind {
                PatternKind::Construct { constructor, .. } => {
                    self.field(value, *constructor, index)
                }
                PatternKind::Tuple(_) => self.positions.field(value, index),
                PatternKind::Iarray(_) => self.positions.field(value, ELEMENT),
                _ => Extent::default(),
            };
            deep(|| self.bind(part, &field));
        }
    }

    fn result(&mut self, callee: ExprId, args: &[ExprId]) -> Option<Extent> {
        let program = self.program;
        let ExprKind::Var(used) = &program[callee].kind else { return None };
        let code = *self.helpers.code.get(&used.var)?;
        (program.spine(code).0.len() == args.len()).then_some(())?;
        let Limit { parameter, mut components } = self.helpers.limit(program, used.var, code)?;
        let given = self.of(args[parameter]);
        // Its code may show more of a value that is known to be long enough.
        if let Some(whole) = given.position.filter(|&at| self.positions.is_opened(at))
            && self.helpers.assumed.is_none()
            && self.helpers_entered < DEEPEST_HELPER
        {
            let (parameters, body) = program.spine(code);
            let inner = FxHashMap::from_iter([(parameters[parameter], given.clone())]);
            let outer = std::mem::replace(&mut self.vars, inner);
            let mut here = vec![Some(Change::Smaller); components.len()];
            self.helpers_entered += 1;
            self.keep_bounded(body, whole, &mut here);
            (self.vars, self.helpers_entered) = (outer, self.helpers_entered - 1);
            components.iter_mut().zip(here).for_each(|(known, here)| *known = here.max(*known));
        }
        let component = |change: &Option<Change>| {
            change.map(|change| given.below((change == Change::Smaller).into())).unwrap_or_default()
        };
        let mut components: Vec<_> = components.iter().map(component).collect();
        if components.len() == 1 {
            components.pop()
        } else {
            Some(self.positions.built(components))
        }
    }

    /// Weakens each of `components` until it holds between `whole` and every result of `body`.
    fn keep_bounded(&mut self, body: ExprId, whole: Position, components: &mut [Option<Change>]) {
        let program = self.program;
        deep(|| match &program[body].kind {
            ExprKind::Let { binding, body } => {
                let value = self.of(binding.value);
                let rest = |this: &mut Self| this.keep_bounded(*body, whole, components);
                self.matching(binding.pattern, &value, rest)
            }
            ExprKind::If { then, otherwise, .. } => {
                self.keep_bounded(*then, whole, components);
                self.keep_bounded(*otherwise, whole, components)
            }
            ExprKind::Match { scrutinee, cases, handlers, .. } if handlers.is_empty() => {
                let value = self.of(*scrutinee);
                for case in cases {
                    let is_dead = |at| cannot_match(program, &mut self.positions, at, case.pattern);
                    if value.position.is_some_and(is_dead) {
                        continue;
                    }
                    let rest = |this: &mut Self| this.keep_bounded(case.body, whole, components);
                    self.matching(case.pattern, &value, rest)
                }
            }
            ExprKind::Primitive { op: Primitive::Raise(_), .. } => {}
            _ => {
                let (result, is_tuple) = (self.of(body), components.len() > 1);
                for (index, holds) in components.iter_mut().enumerate() {
                    let part = if is_tuple {
                        self.positions.field(&result, index)
                    } else {
                        result.clone()
                    };
                    *holds = self.positions.change(whole, &part).min(*holds);
                }
            }
        })
    }
}

impl Helpers {
    /// Shown by induction on the calls of a run that returns, so the function need not end.
    fn limit(&mut self, program: &Program, function: VarId, code: ExprId) -> Option<Limit> {
        if let Some((_, limit)) = self.assumed.as_ref().filter(|(own, _)| *own == function) {
            return Some(limit.clone());
        }
        if let Some(known) = self.limits.get(&function) {
            return known.clone();
        }
        self.limits.insert(function, None);
        let outer = self.assumed.take();
        let (parameters, body) = program.spine(code);
        let width = match &program[program[body].shape] {
            Shape::Tuple(parts) => parts.len(),
            _ => 1,
        };
        let is_data = |&index: &usize| {
            matches!(program[program[parameters[index]].shape], Shape::Named(..) | Shape::Tuple(_))
        };
        let found = (0..parameters.len()).filter(is_data).find_map(|parameter| {
            let mut limit = Limit { parameter, components: vec![Some(Change::NoLarger); width] };
            while limit.components.iter().any(Option::is_some) {
                self.assumed = Some((function, limit.clone()));
                let mut extents = Extents::new(program, self, &parameters);
                let whole = extents.positions.parameter(parameter);
                let mut kept = limit.components.clone();
                extents.keep_bounded(body, whole, &mut kept);
                if kept == limit.components {
                    return Some(limit);
                }
                limit.components = kept;
            }
            None
        });
        self.assumed = outer;
        self.limits.insert(function, found.clone());
        found
    }
}

pub(super) fn is_scalar(program: &Program, shape: ShapeId) -> bool {
    matches!(program[shape], Shape::Scalar(_))
}
