//! Inputs that take more steps than claimed. A claim with room to spare fails only on large ones,
//! although its proof fails on a small one, so size matters here and contents hardly do.

use refrain_eval::Sample;
use refrain_ir::{Constant, Program, Scalar, Shape, ShapeId};

use super::{Refuter, Run, Target};

const SIZES: [usize; 4] = [16, 64, 256, 1024];

impl Refuter<'_> {
    pub(super) fn try_large_inputs(&mut self, target: Target) {
        let (program, shapes) = (self.program, target.shapes(self.program));
        for size in SIZES {
            // Numbers may have to stay small, as indices do.
            for number in [size, 0] {
                let inputs = shapes.iter().map(|&shape| large(program, shape, size, number));
                let Some(inputs) = inputs.collect::<Option<Vec<_>>>() else { return };
                if let Run::Broke(_) = self.run_chosen(target, &inputs) {
                    return;
                }
            }
        }
    }
}

/// Each sequence has `size` elements, which rise if they are integers.
fn large(program: &Program, shape: ShapeId, size: usize, number: usize) -> Option<Sample> {
    let builtins = &program.builtins;
    let items = |element| (0..size).map(move |at| large(program, element, 1, at));
    Some(match &program[shape] {
        Shape::Scalar(Scalar::Int) | Shape::Var(_) => {
            Sample::Constant(Constant::Int(number as i64))
        }
        Shape::Scalar(Scalar::Bigint) => Sample::Constant(Constant::Bigint(number.into())),
        Shape::Scalar(Scalar::String) => {
            Sample::Constant(Constant::String(vec![b'a'; size].into()))
        }
        Shape::Named(decl, element) if *decl == builtins.iarray => {
            Sample::Iarray(items(element[0]).collect::<Option<_>>()?)
        }
        Shape::Named(decl, element) if *decl == builtins.array => {
            Sample::Array(items(element[0]).collect::<Option<_>>()?)
        }
        Shape::Named(decl, element) if *decl == builtins.list => {
            let cons =
                |rest, item: Option<_>| Some(Sample::Construct(builtins.cons, vec![item?, rest]));
            items(element[0]).try_rfold(Sample::Construct(builtins.nil, Vec::new()), cons)?
        }
        _ => refrain_testing::enumerate(program, &[shape], &[]).next()?.pop()?,
    })
}
