//! Running saved calls. Each is written into a copy of the project, which is typed as any other.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use refrain_diagnostics::{FileId, Sources, Span};
use refrain_ir::{DefId, ExprId, ExprKind};
use refrain_verify::{Replayed, replay_calls};

use super::property::Site;
use crate::Analysis;

/// A module that holds the calls that go through an interface.
const CLIENT: &str = "refrain_failures'.ml";

/// Begins the comment after a call that holds its schedule.
pub const SWITCHES: &str = "(* switches at ";

pub struct Request {
    pub site: Site,
    pub call: String,
}

pub enum Replay {
    /// With the texts that a diagnostic in it points into.
    Ran(Replayed, Arc<Sources>),
    /// With the first syntax or type error.
    Rejected(String),
}

/// Where a call can be written.
#[derive(Clone, Copy)]
enum Placement {
    /// In another module, where it meets the contracts of the `.mli`.
    Outside,
    AtTheEnd,
    /// For a function that a signature or a later definition hides.
    AfterDefinition,
}

/// Text to put at an offset of a file, for the request with this index.
struct Insertion {
    offset: usize,
    text: String,
    request: usize,
}

pub fn replay(analysis: &Analysis, requests: &[Request], steps: u64) -> Vec<Replay> {
    let mut best: Vec<_> = requests.iter().map(|it| syntax_error(&it.call)).collect();
    let mut open: Vec<usize> = (0..requests.len()).filter(|&at| best[at].is_none()).collect();
    for placements in
        [&[Placement::Outside, Placement::AtTheEnd][..], &[Placement::AfterDefinition]]
    {
        let mut files = BTreeMap::<PathBuf, Vec<Insertion>>::new();
        for &request in &open {
            for placement in placements {
                if let Some((path, offset, text)) = placement.of(analysis, &requests[request]) {
                    files.entry(path).or_default().push(Insertion { offset, text, request });
                }
            }
        }
        for (request, replay) in run_inserted(analysis, requests, files, steps) {
            if best[request].as_ref().is_none_or(|it| it.rank() < replay.rank()) {
                best[request] = Some(replay);
            }
        }
        open.retain(|&at| !matches!(best[at], Some(Replay::Ran(..))));
    }
    let or_lost = |it: Option<_>| it.unwrap_or(Replay::Rejected("no text can name it".into()));
    best.into_iter().map(or_lost).collect()
}

/// A call must be one expression, so that it cannot reach into the text around it.
fn syntax_error(call: &str) -> Option<Replay> {
    let parse = |text: String| {
        let (items, errors) = refrain_syntax::parse_implementation(FileId::default(), &text);
        let error = errors.into_iter().find(|it| it.is_error()).map(|it| it.message);
        error.or_else(|| (items.len() != 1).then(|| "it is not one expression".into()))
    };
    parse(format!("let _ = {call}"))
        .or_else(|| parse(format!("let _ = ({call})")))
        .map(Replay::Rejected)
}

impl Request {
    fn switches(&self) -> &str {
        let comment = self.call.strip_suffix("*)").and_then(|it| it.rsplit_once(SWITCHES));
        comment.map_or("", |(_, switches)| switches)
    }
}

impl Replay {
    /// Of the outcomes in several places, the one that says most counts.
    fn rank(&self) -> u8 {
        match self {
            Replay::Rejected(_) => 0,
            Replay::Ran(Replayed::Misfit, _) => 1,
            Replay::Ran(Replayed::Halted(_), _) => 2,
            Replay::Ran(Replayed::Passed, _) => 3,
            Replay::Ran(Replayed::Failed(_), _) => 4,
        }
    }
}

impl Placement {
    fn of(self, analysis: &Analysis, request: &Request) -> Option<(PathBuf, usize, String)> {
        let Request { site: Site { callee, module: name, .. }, call } = request;
        let module = analysis.project.modules.get(name)?;
        let path = module.implementation.as_ref()?.path.clone();
        match self {
            Placement::Outside => {
                module.interface.as_ref()?;
                let text = format!("let _ = let open {name} in {call}\n");
                Some((analysis.folder().join(CLIENT), 0, text))
            }
            Placement::AtTheEnd => {
                let end = analysis.sources[analysis.file(&path)?].text.len();
                Some((path, end, format!("\nlet _ = {call}")))
            }
            Placement::AfterDefinition => {
                let Span { file, end, .. } = analysis.program[callee.code].span;
                let (modules, _) = refrain_ir::split_path(&analysis.program[callee.function?].name);
                let text = format!(" let _ = {} ", call.strip_prefix(modules)?);
                Some((analysis.path(file)?.to_owned(), end as usize, text))
            }
        }
    }
}

fn run_inserted(
    analysis: &Analysis,
    all: &[Request],
    files: BTreeMap<PathBuf, Vec<Insertion>>,
    steps: u64,
) -> Vec<(usize, Replay)> {
    let (mut texts, mut places) = (Vec::new(), Vec::new());
    for (path, mut insertions) in files {
        insertions.sort_by_key(|it| it.offset);
        let old = analysis.file(&path).map_or("", |file| &analysis.sources[file].text);
        let (mut new, mut copied) = (String::new(), 0);
        for Insertion { offset, text, request } in insertions {
            new += &old[std::mem::replace(&mut copied, offset)..offset];
            places.push((request, path.clone(), new.len()..new.len() + text.len()));
            new += &text;
        }
        texts.push((path, new + &old[copied..]));
    }
    if texts.is_empty() {
        return Vec::new();
    }
    let edited = analysis.edited(&texts);
    let (mut replays, mut requests, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    for (request, path, bytes) in places {
        let Some(span) = edited.file(&path).map(|file| Span::new(file, bytes)) else { continue };
        match edited.diagnostics.iter().find(|it| it.is_error() && span.contains(it.span)) {
            Some(error) => replays.push((request, Replay::Rejected(error.message.clone()))),
            None => match call_at(&edited, span) {
                Some((definition, call)) => {
                    requests.push(request);
                    calls.push((definition, call, all[request].switches()));
                }
                None => replays.push((request, Replay::Rejected("it is not a whole call".into()))),
            },
        }
    }
    let outcomes = replay_calls(&edited.program, edited.modes(), &edited.sources, &calls, steps);
    let ran = outcomes.into_iter().map(|it| Replay::Ran(it, edited.sources.clone()));
    replays.extend(requests.into_iter().zip(ran));
    replays
}

/// A call that lacks an argument would run nothing, and pass.
fn call_at(analysis: &Analysis, span: Span) -> Option<(DefId, ExprId)> {
    let program = &analysis.program;
    let (id, definition) = analysis.written().find(|(_, it)| span.contains(it.span))?;
    let call = definition.bindings().first()?.value;
    let is_whole = matches!(program[call].kind, ExprKind::Apply { .. })
        && !matches!(program[program[call].shape], refrain_ir::Shape::Arrow(..));
    is_whole.then_some((id, call))
}
