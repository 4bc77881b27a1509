//! The report of a run with no diagnostics, which stands for as long as its files are the same.

use std::collections::HashMap;

use refrain_diagnostics::{FileId, Sources, Span};

use super::slot::Slot;
use crate::project::Source;
use crate::report::{STATUSES, badness};
use crate::{Entry, Options, Project, Report};

/// The files that were read, as places among the project's, each with its hash. Then the entries:
/// name, file, start, end and status.
type Record = (Vec<(usize, String)>, Vec<(String, u32, u32, u32, usize)>);

pub struct LastRun<'p> {
    slot: Slot,
    sources: Vec<&'p Source>,
}

impl<'p> LastRun<'p> {
    pub fn of(project: &'p Project, options: Options) -> Option<LastRun<'p>> {
        // With no `..`, so that a new setting cannot be left out of the subject unnoticed.
        let Options {
            interfaces,
            verify_library,
            show_proofs: _,
            index: _,
            cache,
            progress: _,
            smt,
            review: _,
        } = options;
        let Project { folder, modules, roots, trusted, manifests: _, folders: _, stray: _ } =
            project;
        let cache = cache.filter(|_| !project.is_misconfigured() && smt.is_none())?;
        // A file that was not read matters too: it would hide a library module of its name.
        let sources: Vec<&Source> = project.files().collect();
        let paths: Vec<_> = sources.iter().map(|source| &source.path).collect();
        let duplicates: Vec<_> = modules.values().map(|module| module.duplicates.len()).collect();
        let subject = (folder, paths, duplicates, roots, trusted, interfaces, verify_library);
        Some(LastRun { slot: Slot::new(cache, &format!("run {subject:?}")), sources })
    }

    pub fn recall(&self) -> Option<Report> {
        let (files, entries): Record = serde_json::from_slice(&self.slot.read()?).ok()?;
        let (mut report, mut sources) = (Report::default(), Sources::default());
        for (place, known) in files {
            let source = self.sources.get(place).filter(|it| it.hash().as_ref() == Some(&known))?;
            let file = sources.add(&source.name, str::from_utf8(source.bytes().ok()?).ok()?);
            report.files.push((file, source.path.clone()));
        }
        for (name, file, start, end, status) in entries {
            let span = Span { file: FileId(file), start, end };
            report.definitions.push(Entry { name, span, status: STATUSES.get(status)?.0 });
        }
        Some(Report { sources: sources.into(), ..report })
    }

    pub fn remember(&self, report: &Report) {
        let is_clean = report.diagnostics.is_empty() && report.crashes.is_empty();
        let record = is_clean.then(|| self.record(report)).flatten();
        if let Some(contents) = record.and_then(|record| serde_json::to_vec(&record).ok()) {
            self.slot.write(&contents);
        }
    }

    fn record(&self, report: &Report) -> Option<Record> {
        let places: HashMap<_, usize> = self.sources.iter().map(|it| &it.path).zip(0..).collect();
        let file = |(_, path): &(_, _)| {
            let place = *places.get(path)?;
            Some((place, self.sources[place].hash()?))
        };
        let entry = |Entry { name, span, status }: &Entry| {
            let file = report.files.binary_search_by_key(&span.file, |&(id, _)| id).ok()?;
            Some((name.clone(), file as u32, span.start, span.end, badness(*status)))
        };
        let files = report.files.iter().map(file).collect::<Option<_>>()?;
        Some((files, report.definitions.iter().map(entry).collect::<Option<_>>()?))
    }
}
