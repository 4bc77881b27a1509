//! Leaving an obligation to a test when the program runs.

use crate::layout::{end_of, is_enclosed, is_word, start_of};
use crate::{Context, Fault, Fix, FixKind};

/// After these an application needs no parentheses.
const BEFORE_APPLICATION: [&str; 9] = ["=", "->", "in", ";", ",", "then", "else", "begin", "("];

impl Context<'_> {
    pub(crate) fn assumption(self, fault: Fault) -> Option<Fix> {
        let (site, code) = (fault.site, self.text(fault.site));
        let [mut before, mut after] = ["assume_ ", ""].map(String::from);
        if !is_word(code) && !is_enclosed(code) {
            (before, after) = (before + "(", after + ")");
        }
        if !self.follows(site, &BEFORE_APPLICATION) {
            (before, after) = (format!("({before}"), after + ")");
        }
        let mut edits = vec![self.edit(start_of(site), before), self.edit(end_of(site), after)];
        edits.retain(|edit| !edit.text.is_empty());
        let is_mended = self.trial(&edits, None)?.mends(fault);
        let title = "Test it when the program runs, with `assume_`";
        is_mended.then(|| Fix::new(FixKind::Assume, title.into(), edits, Some(fault.index)))
    }
}
