//! A comparison as text, and as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Age, Change, Diff, Excerpt, Trust, TrustKind, Verdict, Witness};

const JSON_VERSION: u32 = 1;

impl Diff {
    pub fn to_json(&self) -> Value {
        json!({
            "version": JSON_VERSION,
            "ok": self.is_ok(),
            "revision": self.revision,
            "changes": self.changes,
            "trust": self.trust,
            "problems": self.problems,
            "notes": self.notes,
            "diagnostics": refrain_driver::to_json(&self.invalid)["diagnostics"],
        })
    }

    /// What is lost comes last, beside the summary.
    pub fn to_text(&self, colour: bool) -> String {
        let (kept, lost): (Vec<&Change>, Vec<_>) = self.changes.iter().partition(|it| it.ok);
        let (added, kept): (Vec<&Change>, Vec<_>) =
            kept.into_iter().partition(|it| it.verdict == Verdict::Added);
        let additions: String = added.iter().map(|it| it.heading()).collect();
        let notes = self.notes.iter().map(|note| format!("Note: {note}.\n"));
        let problems = self.problems.iter().map(|problem| format!("Error: {problem}.\n"));
        let paragraphs = [additions].into_iter().filter(|it| !it.is_empty());
        let paragraphs = paragraphs
            .chain(kept.into_iter().chain(lost).map(Change::paragraph))
            .chain(self.trust.iter().map(Trust::paragraph))
            .chain(notes)
            .chain(problems);
        refrain_driver::to_text(&self.invalid, colour)
            + &paragraphs.chain([self.summary()]).join("\n")
    }

    fn summary(&self) -> String {
        let counts = self.changes.iter().map(|it| it.verdict).sorted().dedup_with_count();
        let mut parts: Vec<String> =
            counts.map(|(count, verdict)| format!("{count} {}", verdict.words())).collect();
        let trusting = self.trust.iter().map(|it| &it.name).unique().count();
        parts.extend((trusting > 0).then(|| format!("{trusting} with new trust")));
        let revision = &self.revision;
        let changes = match parts.is_empty() {
            true if self.is_ok() => return format!("No specification changed since {revision}.\n"),
            true => String::new(),
            false => format!("Since {revision}: {}. ", parts.join(", ")),
        };
        match self.is_ok() {
            true => format!("{changes}Nothing is weaker.\n"),
            false => {
                format!("{changes}The specifications are not shown to be at least as strong.\n")
            }
        }
    }
}

impl Verdict {
    fn words(self) -> &'static str {
        match self {
            Verdict::Weaker => "weaker",
            Verdict::Incomparable => "incomparable",
            Verdict::Unknown => "not shown to be as strong",
            Verdict::Removed => "removed",
            Verdict::Stronger => "stronger",
            Verdict::Equivalent => "equivalent",
            Verdict::Added => "added",
        }
    }
}

impl Change {
    fn heading(&self) -> String {
        let kind = if self.kind == "value" { String::new() } else { format!("{} ", self.kind) };
        let place = place(self.new.as_ref().or(self.old.as_ref()));
        format!("{}: {kind}{}{place}\n", self.verdict.words(), self.name)
    }

    fn paragraph(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|side| side.as_ref().map(|it| &it.text));
        let texts = match old == new {
            true => [old.map(|text| format!("  {text}")), None],
            false => [old.map(|text| format!("- {text}")), new.map(|text| format!("+ {text}"))],
        };
        let reasons = self.reasons.iter().map(|reason| sentence(reason));
        let lines = texts
            .into_iter()
            .flatten()
            .chain(reasons)
            .chain(self.witnesses.iter().map(Witness::sentence));
        self.heading() + &lines.map(|line| format!("  {line}\n")).join("")
    }
}

impl Witness {
    fn sentence(&self) -> String {
        let arguments =
            self.values.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
        let result = self.result.as_ref().map(|result| format!("the result {result}"));
        let ending =
            result.or(self.raises.as_ref().map(|case| format!("the exception of `{case}`")));
        let values = match (ending, arguments.is_empty()) {
            (Some(ending), true) => ending,
            (Some(ending), false) => format!("{ending} for {arguments}"),
            (None, true) => "a value".to_owned(),
            (None, false) => arguments,
        };
        let why = self.condition.as_ref().map_or(String::new(), |it| format!(": `{it}` is false"));
        match self.allowed_by {
            Age::Old => format!("Only the old version allows {values}{why}."),
            Age::New => format!("Only the new version allows {values}{why}."),
        }
    }
}

impl Trust {
    fn paragraph(&self) -> String {
        let quoted = self.place.as_ref().filter(|_| self.kind != TrustKind::Status);
        let quoted = quoted.map_or(String::new(), |it| format!("  + {}\n", it.text));
        format!(
            "new trust: {}{}\n{quoted}  {}\n",
            self.name,
            place(self.place.as_ref()),
            sentence(&self.reason)
        )
    }
}

fn place(excerpt: Option<&Excerpt>) -> String {
    excerpt.map_or(String::new(), |it| format!(" ({}:{})", it.file, it.line))
}

fn sentence(words: &str) -> String {
    let mut sentence = format!("{words}.");
    sentence[..1].make_ascii_uppercase();
    sentence
}
