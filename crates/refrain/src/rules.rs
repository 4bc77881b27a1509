//! `refrain rules`: a dune rule for each module of the current project.

use refrain_driver::{self as driver, Analysis};

use crate::arguments::Flags;
use crate::run::tell;
use crate::{Error, print};

pub fn rules(flags: &Flags) -> Result<i32, Error> {
    let projects = [driver::find_whole_project()?];
    let (mut report, rules) = driver::with_workers(flags.jobs, &projects, || {
        let analysis = Analysis::new(&projects[0], Default::default());
        (analysis.check_without_proofs(), analysis.dune_rules())
    })?;
    // Each module's own rule gives its warnings.
    report.diagnostics.retain(|it| it.is_error());
    let status = tell(&report, flags);
    if status == 0 {
        print(&rules)?;
    }
    Ok(status)
}
