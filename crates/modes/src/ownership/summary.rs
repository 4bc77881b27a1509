//! What inference has found of a top-level value, in the words that a `val` would use.

use refrain_ir::{Facets, Program, Shape, VarId};

use super::Owners;
use super::graph::{Reason, fact};
use super::place::Inside;

/// One instance of its modes. It leaves out what plain code allows anyway: most functions
/// would take a `local` list, and give a `unique` one.
#[derive(Clone, Debug, Default)]
pub struct InferredModes {
    pub parameters: Vec<Vec<&'static str>>,
    pub result: Vec<&'static str>,
    pub is_nonportable: bool,
}

impl InferredModes {
    pub fn consumes(&self) -> bool {
        self.parameters.iter().any(|words| words.contains(&"unique"))
    }
}

impl Owners {
    pub fn inferred(&self, program: &Program, var: VarId) -> Option<InferredModes> {
        let scheme = self.schemes.get(&var)?;
        let (graph, truths) = (&scheme.graph, scheme.graph.all_truths());
        let is_denied = |slot, facet| graph.falsehoods.contains_key(&fact(slot, facet));
        let words = |table: &[(&'static str, Facets, bool)], shape| -> Vec<_> {
            let facets = program.facets(shape);
            table.iter().filter(|it| it.2 && facets.intersects(it.1)).map(|it| it.0).collect()
        };

        let (mut parameters, mut given, mut consumes) = (Vec::new(), Vec::new(), false);
        let (mut rest, mut shape) = (&scheme.place, program[var].shape);
        while let (Inside::Arrow(ends), &Shape::Arrow(_, takes, gives)) =
            (&rest.inside, &program[shape])
        {
            let slot = ends[0].slot;
            let is_unique = is_denied(slot, Facets::ALIASED);
            let is_local =
                !is_unique && !is_denied(slot, Facets::LOCAL) && program.holds_resource(takes);
            let is_portable = truths.0.contains_key(&fact(slot, Facets::PORTABLE));
            let table = [
                ("local", Facets::LOCAL, is_local),
                ("unique", Facets::ALIASED, is_unique),
                ("portable", Facets::PORTABLE, is_portable),
            ];
            parameters.push(words(&table, takes));
            given.extend((!is_unique).then(|| fact(slot, Facets::ALIASED)));
            given.extend(is_local.then(|| fact(slot, Facets::LOCAL)));
            consumes |= is_unique;
            (rest, shape) = (&ends[1], gives);
        }

        let starts = truths.0.keys().copied().chain(given).map(|it| (it, &Reason::Obvious));
        let reached = graph.reach(starts, |_| false);
        let has = |facet| reached.0.contains_key(&fact(rest.slot, facet));
        let is_owned = !has(Facets::ALIASED) && (consumes || program.holds_resource(shape));
        let table = [
            ("local", Facets::LOCAL, has(Facets::LOCAL)),
            ("unique", Facets::ALIASED, is_owned),
            ("once", Facets::MANY, is_denied(rest.slot, Facets::MANY)),
        ];
        let is_nonportable = is_denied(scheme.place.slot, Facets::PORTABLE);
        Some(InferredModes { parameters, result: words(&table, shape), is_nonportable })
    }
}
