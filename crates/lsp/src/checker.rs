//! Keeps a check of each open file's project up to date. One thread types and another proves, so
//! that no question waits for a proof, and each change cancels what it has made useless.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::mem;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use refrain_diagnostics::{Cancel, Span, catch_panic};
use refrain_driver::{Analysis, Crash, Report, Update, Workspace};

use crate::check::{Check, Standing};
use crate::errors::internal_error;
use crate::server::{Event, Events};
use crate::worker::Worker;

/// For so long, the proof of the edited definition does not compete with typing the whole project.
const HEAD_START: Duration = Duration::from_millis(30);

/// Dropping it ends the head start.
type Baton = Sender<()>;
type CheckId = u64;
/// It counts changes. An analysis that was asked for before the last one is ignored.
type Revision = u64;

pub struct Checker {
    workspace: Arc<Workspace>,
    typist: Worker,
    prover: Worker,
    events: Events,
    revision: Revision,
    /// The last one that the typist was given, and the means to take it back.
    started: (Revision, Cancel),
    /// What was last edited or opened.
    focus: Option<(PathBuf, Range<usize>)>,
    open: BTreeMap<PathBuf, OpenFile>,
    checks: BTreeMap<CheckId, Check>,
    /// Of the focus' file alone. It stands in for the check of the project until that catches up.
    preview: Option<(CheckId, Check)>,
    last_id: CheckId,
    /// Whether another file has changed in the project of some open file.
    has_changed_context: bool,
}

#[derive(Default)]
struct OpenFile {
    check: Option<CheckId>,
    /// Why its project cannot be read.
    failure: Option<String>,
}

/// What the two threads report.
pub enum News {
    Previewed(Revision, Arc<Analysis>, Baton),
    Analyzed(Revision, Vec<PathBuf>, Result<Arc<Analysis>, String>),
    Heard(CheckId, Update),
    Finished(CheckId, Box<Report>),
}

/// How soon the editor should be told.
pub enum Urgency {
    Never,
    Soon,
    Now,
}

impl Checker {
    pub fn new(cache: Option<PathBuf>, events: Events) -> io::Result<Checker> {
        Ok(Checker {
            workspace: Arc::new(Workspace::new(cache)),
            typist: Worker::start("typist")?,
            prover: Worker::start("prover")?,
            events,
            revision: 0,
            started: (0, Cancel::default()),
            focus: None,
            open: BTreeMap::new(),
            checks: BTreeMap::new(),
            preview: None,
            last_id: 0,
            has_changed_context: false,
        })
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        self.workspace.set_text(path, text.into());
        self.open.entry(path.into()).or_default();
        self.look_again();
        self.focus = Some((path.into(), 0..0));
    }

    pub fn edit(&mut self, path: &Path, text: &str, changed: Range<usize>) {
        self.workspace.set_text(path, text.into());
        self.look_again();
        self.focus = Some((path.into(), changed));
        let own = self.open.get(path).and_then(|it| it.check);
        for (&id, check) in &mut self.checks {
            // Work on another project gives way too, and is started again later.
            if own == Some(id) || check.analysis.file(path).is_some() || !check.findings.is_final {
                check.retire();
            }
        }
    }

    pub fn close(&mut self, path: &Path) {
        self.workspace.close(path);
        self.open.remove(path);
        self.drop_unused();
        self.look_again();
    }

    /// For when anything may have changed, on disk or in a buffer.
    pub fn look_again(&mut self) {
        self.revision += 1;
        self.started.1.cancel();
        self.preview = None;
        for check in self.checks.values_mut().filter(|it| it.is_current()) {
            check.standing = Standing::InDoubt;
        }
        self.open.values_mut().for_each(|file| file.failure = None);
    }

    /// Sets the typist to work, if there are changes that it has not been given.
    pub fn catch_up(&mut self) {
        if self.started.0 == self.revision {
            return;
        }
        self.started = (self.revision, Cancel::default());
        let focus = self.focus.as_ref().map(|it| &it.0);
        let is_stale = |it: &Check| it.standing == Standing::Stale;
        let previewed = focus.filter(|it| self.project_check(it).is_some_and(is_stale));
        let mut paths: Vec<PathBuf> = self.open.keys().cloned().collect();
        paths.sort_by_key(|path| Some(path) != focus);
        let (workspace, events) = (self.workspace.clone(), self.events.clone());
        let ((revision, cancel), previewed) = (self.started.clone(), previewed.cloned());
        let tell = move |news| _ = events.send(Event::News(news));
        self.typist.run(move || {
            _ = cancel.run(|| {
                // If it crashes, so will the analysis, which reports that.
                let preview = catch_panic(|| workspace.preview(&previewed?)).ok().flatten();
                if let Some(preview) = preview {
                    let (baton, dropped) = channel();
                    tell(News::Previewed(revision, preview, baton));
                    _ = dropped.recv_timeout(HEAD_START);
                }
                while !paths.is_empty() {
                    let (covered, result) = analyze_first(&workspace, &mut paths);
                    tell(News::Analyzed(revision, covered, result));
                }
            })
        });
    }

    pub fn take(&mut self, news: News) -> Urgency {
        match news {
            News::Previewed(revision, analysis, baton) if revision == self.revision => {
                self.preview = Some(self.start(analysis));
                self.prover.run(move || drop(baton));
                Urgency::Now
            }
            News::Analyzed(revision, paths, result) if revision == self.revision => {
                self.adopt(&paths, result);
                Urgency::Now
            }
            News::Previewed(..) | News::Analyzed(..) => Urgency::Never,
            News::Heard(id, update) => {
                let is_preview = self.preview.as_ref().is_some_and(|it| it.0 == id);
                let Some(check) = self.running(id) else { return Urgency::Never };
                // The edited definition is heard first, and then its check against a `val`.
                let is_awaited = is_preview || check.findings.heard < 2;
                check.hear(update);
                if is_awaited { Urgency::Now } else { Urgency::Soon }
            }
            News::Finished(id, report) => {
                // A preview has no last word.
                let check = self.checks.get_mut(&id).filter(|it| it.standing != Standing::Stale);
                let Some(check) = check else { return Urgency::Never };
                check.finish(*report);
                Urgency::Now
            }
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.values()
    }

    /// The last check of an open file's project, whatever its standing.
    pub fn project_check(&self, path: &Path) -> Option<&Check> {
        self.checks.get(&self.open.get(path)?.check?)
    }

    /// The check that knows most about an open file.
    pub fn file_check(&self, path: &Path) -> Option<&Check> {
        let whole = self.project_check(path);
        let is_ahead = |preview: &&Check| {
            whole.filter(|it| it.is_current()).is_none_or(|whole| {
                !whole.findings.is_final && whole.findings.heard <= preview.findings.heard
            })
        };
        let preview = self.preview.as_ref().filter(|_| self.is_focus(path));
        preview.map(|it| &it.1).filter(is_ahead).or(whole)
    }

    pub fn failure(&self, path: &Path) -> Option<&str> {
        self.open.get(path)?.failure.as_deref()
    }

    /// Whether every open file has been analysed since the last change.
    pub fn has_analyzed_all(&self) -> bool {
        let is_current = |path| self.project_check(path).is_some_and(Check::is_current);
        self.open.iter().all(|(path, file)| file.failure.is_some() || is_current(path))
    }

    /// Whether every open file has the last word.
    pub fn is_at_rest(&self) -> bool {
        self.has_analyzed_all() && self.checks().all(|it| it.findings.is_final)
    }

    /// Whether the names of some open file may mean something else, with no edit to that file. It
    /// says so once, when the work is done.
    pub fn take_changed_context(&mut self) -> bool {
        self.has_changed_context && self.is_at_rest() && mem::take(&mut self.has_changed_context)
    }

    fn adopt(&mut self, paths: &[PathBuf], result: Result<Arc<Analysis>, String>) {
        let failure = result.as_ref().err().cloned();
        let has_focus = paths.iter().any(|path| self.is_focus(path));
        let earlier = paths.iter().find_map(|path| self.project_check(path));
        if let Some((earlier, analysis)) = earlier.zip(result.as_ref().ok()) {
            let changed = changed_files(&earlier.analysis, analysis);
            let is_affected = |path: &PathBuf| changed.iter().any(|it| it != path);
            self.has_changed_context |= paths.iter().any(is_affected);
        }
        let check = result.ok().map(|analysis| self.check_of(analysis, has_focus));
        for path in paths {
            self.open.insert(path.clone(), OpenFile { check, failure: failure.clone() });
        }
        if failure.is_some() && has_focus {
            self.preview = None;
        }
        self.drop_unused();
    }

    /// Confirms the check of an analysis that has not changed, or else starts one.
    fn check_of(&mut self, analysis: Arc<Analysis>, has_focus: bool) -> CheckId {
        let is_same =
            |it: &Check| it.standing != Standing::Stale && Arc::ptr_eq(&it.analysis, &analysis);
        if let Some((&id, check)) = self.checks.iter_mut().find(|(_, it)| is_same(it)) {
            check.standing = Standing::Current;
            return id;
        }
        if has_focus {
            self.checks.values_mut().filter(|it| !it.findings.is_final).for_each(Check::retire);
        }
        let (id, check) = self.start(analysis);
        self.checks.insert(id, check);
        id
    }

    fn start(&mut self, analysis: Arc<Analysis>) -> (CheckId, Check) {
        self.last_id += 1;
        let focus = (self.focus.as_ref())
            .and_then(|(path, range)| Some(Span::new(analysis.file(path)?, range.clone())));
        let check = Check::new(analysis.clone());
        let (id, cancel, events) = (self.last_id, check.cancel.clone(), self.events.clone());
        let tell = move |news| _ = events.send(Event::News(news));
        self.prover.run(move || {
            let verify = || analysis.verify(focus, &cancel, &|it| tell(News::Heard(id, it)));
            let report = Crash::catch(|| "this project".into(), verify)
                .unwrap_or_else(|it| Ok(Report { crashes: vec![it], ..Report::default() }));
            report.into_iter().for_each(|it| tell(News::Finished(id, Box::new(it))));
        });
        (id, check)
    }

    fn running(&mut self, id: CheckId) -> Option<&mut Check> {
        let preview = self.preview.as_mut().filter(|it| it.0 == id).map(|it| &mut it.1);
        preview.or(self.checks.get_mut(&id)).filter(|it| it.standing != Standing::Stale)
    }

    fn is_focus(&self, path: &Path) -> bool {
        self.focus.as_ref().is_some_and(|it| it.0 == path)
    }

    fn drop_unused(&mut self) {
        self.checks.retain(|&id, _| self.open.values().any(|it| it.check == Some(id)));
    }
}

/// Those that only one of the two has, or that they have with different texts.
fn changed_files(before: &Analysis, after: &Analysis) -> Vec<PathBuf> {
    fn texts(analysis: &Analysis) -> BTreeSet<(&PathBuf, &str)> {
        analysis.files.iter().map(|(file, path)| (path, &*analysis.sources[*file].text)).collect()
    }
    texts(before).symmetric_difference(&texts(after)).map(|it| it.0.clone()).collect()
}

/// Analyses the project of the first path, and takes out that path and its neighbours in the project.
fn analyze_first(
    workspace: &Workspace,
    paths: &mut Vec<PathBuf>,
) -> (Vec<PathBuf>, Result<Arc<Analysis>, String>) {
    let first = paths[0].clone();
    let result = catch_panic(|| workspace.analyze(&first).map_err(|why| why.to_string()))
        .unwrap_or_else(|message| Err(internal_error("this project", &message)));
    let is_covered = |path: &mut PathBuf| {
        let is_in_project = result.as_ref().is_ok_and(|it| it.file(path).is_some());
        *path == first || is_in_project && path.parent() == first.parent()
    };
    (paths.extract_if(.., is_covered).collect(), result)
}
