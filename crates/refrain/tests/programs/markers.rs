//! Compares a report with the comments that predict it, both ways. See `tests/README.md`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use libtest_mimic::Failed;
use refrain_driver::{Options, Report, check_text, find_projects, to_json, to_text, with_workers};
use serde_json::Value;

const REJECTED: [&str; 6] = ["type", "mode", "termination", "refuted", "unproved", "trust"];

/// A comment at the start of a line, which speaks of the lines up to the next blank one.
struct Marker<'a> {
    lines: RangeInclusive<u64>,
    claim: &'a str,
}

fn markers<'a>(text: &'a str, word: &str) -> Vec<Marker<'a>> {
    let lines: Vec<&str> = text.lines().collect();
    let opening = format!("(* {word}: ");
    let marker = |(index, line): (usize, &&'a str)| {
        let (claim, _) = line.strip_prefix(&opening)?.split_once(" *)")?;
        let length = lines[index..].iter().take_while(|line| !line.trim().is_empty()).count();
        Some(Marker { lines: index as u64 + 1..=(index + length) as u64, claim })
    };
    lines.iter().enumerate().filter_map(marker).collect()
}

impl Marker<'_> {
    fn covers(&self, item: &Value) -> bool {
        item["line"].as_u64().is_some_and(|line| self.lines.contains(&line))
    }

    /// For a claim such as `refuted|unproved` or `refuted with x = 0 and y = 1`.
    fn predicts(&self, error: &Value) -> bool {
        let (kinds, values) = self.claim.split_once(" with ").unwrap_or((self.claim, ""));
        let is_kind = |kind: &str| match kind {
            "rejected" => REJECTED.iter().any(|&kind| error["kind"] == kind),
            _ => error["kind"] == kind || error["code"] == kind,
        };
        let is_shown = |pair: &str| {
            pair.split_once(" = ")
                .is_some_and(|(name, value)| error["counterexample"][name] == value)
        };
        self.covers(error)
            && kinds.split('|').any(is_kind)
            && values.split_terminator(" and ").all(is_shown)
    }
}

pub fn expects_error(text: &str) -> bool {
    !markers(text, "expect").is_empty()
}

pub fn check(name: &str, text: &str) -> Result<(), Failed> {
    compare(&[check_text(name, text, Options::default())?])
}

/// Checks a file with the modules that it uses, or a folder as a whole.
pub fn check_path(path: &Path) -> Result<(), Failed> {
    let projects = find_projects(&[path.to_owned()])?;
    compare(&with_workers(None, &projects, || {
        refrain_driver::check(&projects, Options::default())
    })?)
}

fn compare(reports: &[Report]) -> Result<(), Failed> {
    let json = to_json(reports);
    let mut faults: Vec<String> = list(&json, "internal_errors").map(Value::to_string).collect();
    // A file of the library has no markers, so any error in it is unexpected.
    let mut files: BTreeMap<&str, &str> = BTreeMap::new();
    files.extend(list(&json, "diagnostics").filter_map(|it| Some((it["file"].as_str()?, ""))));
    for Report { sources, files: own, .. } in reports {
        files.extend(own.iter().map(|&(id, _)| (&*sources[id].name, &*sources[id].text)));
    }
    files.iter().for_each(|(name, text)| compare_file(&json, name, text, &mut faults));
    if faults.is_empty() {
        return Ok(());
    }
    Err(format!("{}\n\n{}", faults.join("\n"), to_text(reports, false)).into())
}

fn list<'a>(json: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    json[field].as_array().into_iter().flatten()
}

fn compare_file(json: &Value, name: &str, text: &str, faults: &mut Vec<String>) {
    let list = |field| list(json, field).filter(|it| it["file"] == name);
    let errors = || list("diagnostics").filter(|it| it["severity"] == "error");
    let (expected, statuses) = (markers(text, "expect"), markers(text, "status"));

    let mut fault = |line: &dyn ToString, what: String| {
        faults.push(format!("{name}:{}: {what}", line.to_string()));
    };
    for marker in expected.iter().filter(|marker| !errors().any(|it| marker.predicts(it))) {
        fault(marker.lines.start(), format!("no error here is `{}`", marker.claim));
    }
    for error in errors() {
        if !expected.iter().any(|marker| marker.covers(error)) {
            fault(&error["line"], format!("unexpected {}: {}", error["kind"], error["message"]));
        }
    }
    let warnings = || list("diagnostics").filter(|it| it["severity"] == "warning");
    let warned = markers(text, "warn");
    for marker in warned.iter().filter(|marker| !warnings().any(|it| marker.predicts(it))) {
        fault(marker.lines.start(), format!("no warning here is `{}`", marker.claim));
    }
    // A test of the prover is full of dead branches, unless it is about them.
    let is_strict = !warned.is_empty() || !name.contains("tests/");
    for warning in warnings().filter(|it| is_strict && !warned.iter().any(|mark| mark.covers(it))) {
        fault(&warning["line"], format!("unexpected warning: {}", warning["message"]));
    }
    for marker in statuses.iter().filter(|it| !list("definitions").any(|name| it.covers(name))) {
        fault(marker.lines.start(), "no definition here has a status".into());
    }
    for definition in list("definitions") {
        let wanted = match statuses.iter().find(|marker| marker.covers(definition)) {
            Some(marker) => marker.claim,
            None if expected.iter().any(|marker| marker.covers(definition)) => continue,
            None => "proved",
        };
        let (name, status) = (&definition["name"], &definition["status"]);
        if status != wanted {
            fault(&definition["line"], format!("{name} is {status}, and not \"{wanted}\""));
        }
    }
}

/// The matcher must object to each way in which a prediction can be wrong.
pub fn notices_wrong_markers() -> Result<(), Failed> {
    let refuted = "let f (n : int) : {r : int | r > 0} = n";
    let wrong = [
        refuted.to_owned(),
        "(* expect: type *)\nlet x = 1".to_owned(),
        format!("(* expect: mode *)\n{refuted}"),
        format!("(* expect: refuted with n = 1 *)\n{refuted}"),
        format!("(* expect: refuted *)\n\n{refuted}"),
        format!("(* expect: refuted *)\n{refuted}\n\nlet blocked = f 1"),
        "(* expect: rejected *)\nlet x = (".to_owned(),
        "(* status: tested *)\nlet x = 1".to_owned(),
        "(* warn: R0507 *)\ntype t = int".to_owned(),
        "type t = {x : int | x < 0 && x > 0}".to_owned(),
    ];
    match wrong.iter().find(|text| check("wrong.ml", text).is_ok()) {
        Some(text) => Err(format!("this was let through:\n{text}").into()),
        None => Ok(()),
    }
}
