//! The values that a quantifier with no range is tried on.

use std::collections::VecDeque;

use num_bigint::BigInt;
use refrain_diagnostics::deep;
use refrain_ir::{
    DeclId, DeclKind, ExprId, MAX_INT, MIN_INT, Program, Scalar, Shape, ShapeId, TypeVarId, VarId,
};

use super::Runtime;
use crate::blame::local_variables;
use crate::value::{Kind, Step, Value};

/// How many parts of the variables are looked at, and how many values are kept.
const MOST_PARTS: usize = 400;
const MOST_VALUES: usize = 32;

/// A shape with its declaration's parameters filled in.
#[derive(Clone, PartialEq)]
enum Form {
    Var(TypeVarId),
    Scalar(Scalar),
    Named(DeclId, Vec<Form>),
    Tuple(Vec<Form>),
    Function,
}

impl Form {
    fn of(program: &Program, shape: ShapeId, given: &[(TypeVarId, &Form)]) -> Form {
        let all = |parts: &[ShapeId]| {
            parts.iter().map(|&part| deep(|| Form::of(program, part, given))).collect()
        };
        match &program[shape] {
            Shape::Var(var) => match given.iter().find(|(parameter, _)| parameter == var) {
                Some((_, form)) => Form::clone(form),
                None => Form::Var(*var),
            },
            Shape::Scalar(scalar) => Form::Scalar(*scalar),
            Shape::Named(decl, parts) => Form::Named(*decl, all(parts)),
            Shape::Tuple(parts) => Form::Tuple(all(parts)),
            Shape::Arrow(..) => Form::Function,
        }
    }

    /// The values directly inside one of this form. An array also suggests its indices.
    fn parts(&self, program: &Program, value: &Value) -> Vec<(Value, Form)> {
        let Ok(block) = value.block() else { return Vec::new() };
        let fields = block.fields.borrow();
        let fields = fields.iter().take(MOST_PARTS).cloned();
        match (self, block.kind) {
            (Form::Tuple(forms), _) => fields.zip(forms.iter().cloned()).collect(),
            (Form::Named(decl, forms), _) if matches!(program[*decl].kind, DeclKind::Iarray) => {
                let with_index = |(field, index)| {
                    [(field, forms[0].clone()), (Value::Int(index), Form::Scalar(Scalar::Int))]
                };
                fields.zip(0..).flat_map(with_index).collect()
            }
            (Form::Named(decl, forms), Kind::Data(built)) if program[*decl].logical => {
                let given: Vec<_> =
                    program[*decl].parameters.iter().map(|&(var, _)| var).zip(forms).collect();
                let declared = &program[program[*decl].constructors()[program[built].tag]].fields;
                fields.zip(declared.iter().map(|it| Form::of(program, it.shape, &given))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn simple_values(&self, program: &Program) -> Vec<Value> {
        match self {
            Form::Scalar(Scalar::Unit) => vec![Value::Unit],
            Form::Scalar(Scalar::Bool) => vec![false.into(), true.into()],
            Form::Scalar(Scalar::Int) => [0, 1, -1, MIN_INT, MAX_INT].map(Value::Int).into(),
            Form::Scalar(Scalar::Bigint) => [0, 1, -1].map(|n| BigInt::from(n).into()).into(),
            Form::Scalar(Scalar::Char) => [0, 97, 255].map(Value::Char).into(),
            Form::Scalar(Scalar::String) => vec![String::new().into()],
            Form::Named(decl, _) => {
                let all = program[*decl].constructors().iter();
                let constants = all.filter(|&&id| program[id].fields.is_empty());
                constants.map(|&id| Value::data(program.representation(id), [])).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Runtime<'_> {
    /// A list of values for `binder`: the solver's witnesses, simple ones, and the parts of `locals`.
    pub(super) fn at_hand(&mut self, quantifier: ExprId, binder: VarId, locals: &Value) -> Step {
        let program = self.program;
        let form = |var: VarId| Form::of(program, program[var].shape, &[]);
        let wanted = form(binder);
        let witnesses = self.monitor.witnesses.iter().filter(|witness| {
            matches!(
                (witness, &wanted),
                (Value::Int(_), Form::Scalar(Scalar::Int))
                    | (Value::Bigint(_), Form::Scalar(Scalar::Bigint))
            )
        });
        let mut found: Vec<_> = witnesses.cloned().chain(wanted.simple_values(program)).collect();
        let forms = local_variables(program, quantifier).map(form);
        let mut pending: VecDeque<_> = locals.fields()?.iter().cloned().zip(forms).collect();
        for _ in 0..MOST_PARTS {
            let Some((value, form)) = pending.pop_front().filter(|_| found.len() < MOST_VALUES)
            else {
                break;
            };
            self.spend(1)?;
            pending.extend(form.parts(program, &value));
            if form == wanted && !found.iter().any(|known| known.is(&value)) {
                found.push(value);
            }
        }
        Ok(Value::list(&program.builtins, &found))
    }
}
