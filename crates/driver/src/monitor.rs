//! Running a well-typed program with its contracts checked, and with no attempt to prove them.

use refrain_diagnostics::Diagnostic;
use refrain_eval::Host;

use crate::analysis::attribute_diagnostics;
use crate::test::is_unfinished_proof;
use crate::{Analysis, Report};

impl Analysis {
    /// Its syntax, type and mode errors.
    pub fn check_without_proofs(&self) -> Report {
        let of_modes = self.written().flat_map(|(id, _)| self.modes().diagnostics(id));
        let all = self.diagnostics.iter().chain(of_modes);
        self.report_of(all.filter(|it| !is_unfinished_proof(it)).cloned().collect())
    }

    /// The program's exit status, or the report of the contract that stopped it.
    pub fn run_monitored(&self, host: Host) -> Result<i32, Box<Report>> {
        let (program, sources) = (&self.program, &self.sources);
        let must_not_fail = |operation| self.modes().must_not_fail(operation);
        let loans = &self.modes().loans;
        refrain_eval::run_monitored(program, sources, &must_not_fail, loans, host).map_err(
            |violation| {
                let error = refrain_verify::broken_contract(program, sources, *violation);
                Box::new(self.report_of(vec![error]))
            },
        )
    }

    fn report_of(&self, mut diagnostics: Vec<Diagnostic>) -> Report {
        attribute_diagnostics(&self.program, &mut diagnostics);
        let (sources, files) = (self.sources.clone(), self.files.clone());
        let crashes = Vec::from_iter(self.crash.clone());
        Report { sources, files, diagnostics, crashes, ..Report::default() }
    }
}
