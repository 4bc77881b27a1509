//! A function that goes where other arguments or results are ghost, and so have the type `unit`.

use refrain_diagnostics::deep;
use refrain_ir::Label;
use refrain_modes::Adaptation;
use refrain_syntax::ast::Expr;

use crate::code::{Code, docs};
use crate::expr::labelled;
use crate::predicate::{label, labels};
use crate::printer::Printer;

impl Printer<'_> {
    pub fn adapted(&mut self, expr: &Expr, function: Code) -> Code {
        let (program, erasure) = (self.program, &self.analysis.modes().erasure);
        let id = self.facts.node(expr).map(|node| node.id);
        // A lambda has been written for its place.
        let own = id.filter(|&id| program[id].span == expr.span && program.lambda(id).is_none());
        let Some((id, steps)) = own.and_then(|id| erasure.adapted.get_key_value(&id)) else {
            return function;
        };
        let steps: Vec<_> = labels(program, program[*id].shape).zip(steps).collect();
        self.wrapped(function, &steps)
    }

    fn wrapped(&mut self, function: Code, steps: &[(&Label, &Adaptation)]) -> Code {
        let Some(((own, step), rest)) = steps.split_first() else { return function };
        if function.word.is_none() {
            let name = self.fresh("f");
            return self.wrapped(Code::word(&name), steps).under_let(&name, function);
        }
        let parameter = Code::word(&self.fresh("x"));
        let argument = match own {
            _ if !step.drops_argument => parameter.clone(),
            Label::Optional(_) => Code::word("None"),
            Label::None | Label::Named(_) => Code::unit(),
        };
        let call = function.applied([labelled(&label(own), argument)]);
        let body = match step.drops_result {
            true => self.stdlib("ignore").call([call]),
            false => deep(|| self.wrapped(call, rest)),
        };
        body.after(docs!["fun ", labelled(&label(own), parameter), " ->"])
    }
}
