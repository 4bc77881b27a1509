//! What each primitive asks of its operands, and gives.

use refrain_ir::{
    BasicOp, CompareOp, Effect, ExprId, Facets, Instance, OpaqueOp, Primitive, RaiseOp, Shape,
};

use super::Inference;
use super::errors::Why;
use super::graph::Reason;
use super::place::{Inside, Place};
use super::scope::Subject;

/// The facets that an operand must lack, if the primitive does not store it.
fn barred(op: Primitive) -> Facets {
    use OpaqueOp::*;
    match (op, op.effect()) {
        (Primitive::Compare(CompareOp::Physical | CompareOp::NotPhysical), _)
        | (_, Effect::Total | Effect::Guarded) => Facets::empty(),
        (_, Effect::Comparison) => Facets::BARS_READING,
        (Primitive::Opaque(Read | ArrayGet | ArraySub | ArrayAppend | Hash | ShowException), _)
        | (Primitive::Opaque(BytesToString | BytesGet | BytesSub | TextLength | TextSub), _) => {
            Facets::BARS_READING
        }
        (_, Effect::Partial(_)) => Facets::ACCESS,
    }
}

/// Whether it keeps its last operand.
fn stores(op: Primitive) -> bool {
    use OpaqueOp::*;
    matches!(
        op,
        Primitive::Raise(RaiseOp::Raise) | Primitive::Opaque(Ref | Write | ArrayMake | ArraySet)
    )
}

impl Inference<'_> {
    pub fn primitive(
        &mut self,
        id: ExprId,
        op: Primitive,
        external: &Instance,
        operands: &[Subject],
    ) -> Place {
        let (shape, span) = (self.program[id].shape, self.program[id].span);
        let mut result = self.open_place(shape);
        let is_plain = |place: &Place| matches!(place.inside, Inside::Plain);
        if !is_plain(&result) || !operands.iter().all(|it| is_plain(&it.place)) {
            let types = self.instance_types(external);
            let general = self.default_place(self.program[external.var].shape, span);
            let mut inside = general.inside.substituted(&types);
            for operand in operands {
                let [parameter, rest] = self.ends(&inside, span);
                self.fit(&operand.place.inside, &parameter.inside, &Reason::at(span, Why::Put));
                inside = rest.inside;
            }
            result.inside = inside;
        }
        let is_new = matches!(self.program[shape], Shape::Scalar(_))
            || matches!(
                op,
                Primitive::Raise(_) | Primitive::Opaque(OpaqueOp::Ref | OpaqueOp::ArrayMake)
            );
        let gives = if is_new { Facets::empty() } else { self.facets(shape) };
        for (index, operand) in operands.iter().enumerate() {
            let (slot, facets) = (operand.place.slot, self.facets(operand.shape));
            if let Primitive::Basic(BasicOp::Identity | BasicOp::Ignore) = op {
                let gives = self.facets(shape);
                self.graph.flow(slot, result.slot, facets & gives, &Reason::Obvious);
            } else if stores(op) && index + 1 == operands.len() {
                self.store(slot, facets, operand.span);
            } else {
                self.touch(slot, operand.shape, barred(op), span);
                self.graph.affirm(slot, facets & Facets::MANY, &Reason::at(span, Why::Fetched));
                if let Effect::Partial(_) = op.effect() {
                    self.fetch(slot, result.slot, gives, span);
                } else {
                    self.graph.flow(slot, result.slot, facets & gives, &Reason::Obvious);
                    let reason = Reason::at(span, Why::Fetched);
                    self.graph.affirm(result.slot, gives & Facets::ALIASED, &reason);
                }
            }
        }
        result
    }
}
