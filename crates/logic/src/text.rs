//! A query as text, for debugging.

use crate::{Op, Term, Terms};

impl Terms {
    /// One line for each compound subterm, then one for each assertion. The notation is
    /// SMT-LIB's, but the operators are those of [`Op`].
    pub fn text(&self, assertions: &[Term]) -> String {
        let compound = self.subterms(assertions).into_iter().filter(|&t| !self.args(t).is_empty());
        let definitions = compound.map(|term| {
            let args: Vec<String> = self.args(term).iter().map(|&arg| self.name(arg)).collect();
            format!("(define {} ({} {}))\n", self.name(term), self.head(term), args.join(" "))
        });
        let asserted = assertions.iter().map(|&term| format!("(assert {})\n", self.name(term)));
        definitions.chain(asserted).collect()
    }

    fn name(&self, term: Term) -> String {
        if self.args(term).is_empty() { self.head(term) } else { format!("t{}", term.index()) }
    }

    fn head(&self, term: Term) -> String {
        match self.op(term) {
            Op::Bool(value) => value.to_string(),
            Op::Int(value) => value.to_string(),
            Op::Big(value) => format!("{value}Z"),
            Op::Apply(symbol) => format!("s{}", symbol.index()),
            Op::Arith(op) => format!("{op:?}").to_lowercase(),
            Op::Construct(tag) => format!("make{tag}"),
            Op::Is(tag) => format!("is{tag}"),
            Op::Select(tag, index) => format!("select{tag}.{index}"),
            op => format!("{op:?}").to_lowercase(),
        }
    }
}
