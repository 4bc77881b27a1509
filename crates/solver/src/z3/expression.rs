//! Building and reading Z3's expressions.

use std::ffi::{CStr, CString};

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use z3_sys::*;

use super::{Ast, Context, Function, Sort};

/// Operators with their SMT-LIB meanings. Those on vectors read them as signed.
#[derive(Clone, Copy)]
pub enum Binary {
    Eq,
    Implies,
    Le,
    Div,
    Mod,
    VectorLe,
    VectorAdd,
    VectorSub,
    VectorMul,
    VectorDiv,
    VectorRem,
    VectorAnd,
    VectorOr,
    VectorXor,
    VectorShiftLeft,
    VectorShiftRightLogical,
    VectorShiftRight,
}

type Variadic = unsafe extern "C" fn(Z3_context, u32, *const Z3_ast) -> Option<Z3_ast>;

impl Context {
    pub fn bool(&self, value: bool) -> Ast {
        self.make_ast(|z3| unsafe { if value { Z3_mk_true(z3) } else { Z3_mk_false(z3) } })
    }

    pub fn numeral(&self, value: &BigInt, sort: Sort) -> Ast {
        self.make_ast(|z3| match value.to_i64() {
            Some(small) => unsafe { Z3_mk_int64(z3, small, self.node(sort.0)?) },
            None => {
                let digits = CString::new(value.to_string()).ok()?;
                unsafe { Z3_mk_numeral(z3, digits.as_ptr(), self.node(sort.0)?) }
            }
        })
    }

    pub fn apply(&self, function: Function, args: &[Ast]) -> Ast {
        self.make_ast(|z3| unsafe {
            Z3_mk_app(z3, self.node(function.0)?, args.len() as u32, self.asts(args)?.as_ptr())
        })
    }

    pub fn not(&self, a: Ast) -> Ast {
        self.make_ast(|z3| unsafe { Z3_mk_not(z3, self.ast(a)?) })
    }

    pub fn ite(&self, condition: Ast, a: Ast, b: Ast) -> Ast {
        self.make_ast(|z3| unsafe {
            Z3_mk_ite(z3, self.ast(condition)?, self.ast(a)?, self.ast(b)?)
        })
    }

    pub fn and(&self, args: &[Ast]) -> Ast {
        self.variadic(Z3_mk_and, args)
    }

    pub fn or(&self, args: &[Ast]) -> Ast {
        self.variadic(Z3_mk_or, args)
    }

    pub fn sum(&self, args: &[Ast]) -> Ast {
        self.variadic(Z3_mk_add, args)
    }

    pub fn product(&self, args: &[Ast]) -> Ast {
        self.variadic(Z3_mk_mul, args)
    }

    pub fn binary(&self, op: Binary, a: Ast, b: Ast) -> Ast {
        let make = match op {
            Binary::Eq => Z3_mk_eq,
            Binary::Implies => Z3_mk_implies,
            Binary::Le => Z3_mk_le,
            Binary::Div => Z3_mk_div,
            Binary::Mod => Z3_mk_mod,
            Binary::VectorLe => Z3_mk_bvsle,
            Binary::VectorAdd => Z3_mk_bvadd,
            Binary::VectorSub => Z3_mk_bvsub,
            Binary::VectorMul => Z3_mk_bvmul,
            Binary::VectorDiv => Z3_mk_bvsdiv,
            Binary::VectorRem => Z3_mk_bvsrem,
            Binary::VectorAnd => Z3_mk_bvand,
            Binary::VectorOr => Z3_mk_bvor,
            Binary::VectorXor => Z3_mk_bvxor,
            Binary::VectorShiftLeft => Z3_mk_bvshl,
            Binary::VectorShiftRightLogical => Z3_mk_bvlshr,
            Binary::VectorShiftRight => Z3_mk_bvashr,
        };
        self.make_ast(|z3| unsafe { make(z3, self.ast(a)?, self.ast(b)?) })
    }

    pub fn vector_to_integer(&self, vector: Ast) -> Ast {
        self.make_ast(|z3| unsafe { Z3_mk_bv2int(z3, self.ast(vector)?, true) })
    }

    pub fn integer_to_vector(&self, bits: u32, integer: Ast) -> Ast {
        self.make_ast(|z3| unsafe { Z3_mk_int2bv(z3, bits, self.ast(integer)?) })
    }

    /// The number that a numeral spells; a vector is read as unsigned.
    pub fn as_numeral(&self, ast: Ast) -> Option<BigInt> {
        // SAFETY: the string is read before the next call that could free it.
        unsafe {
            let digits = Z3_get_numeral_string(self.raw, self.ast(ast)?);
            self.succeeded()?;
            CStr::from_ptr(digits).to_str().ok()?.parse().ok()
        }
    }

    pub fn as_application(&self, ast: Ast) -> Option<(Function, Vec<Ast>)> {
        let application = unsafe { Z3_to_app(self.raw, self.ast(ast)?)? };
        let function = Function(self.make(|z3| unsafe { Z3_get_app_decl(z3, application) }));
        let args = (0..unsafe { Z3_get_app_num_args(self.raw, application) })
            .map(|index| self.make_ast(|z3| unsafe { Z3_get_app_arg(z3, application, index) }));
        Some((function, args.collect()))
    }

    /// `args` must not be empty.
    fn variadic(&self, make: Variadic, args: &[Ast]) -> Ast {
        match *args {
            [only] => only,
            _ => self
                .make_ast(|z3| unsafe { make(z3, args.len() as u32, self.asts(args)?.as_ptr()) }),
        }
    }
}
