//! Gives a batch of programs to Refrain and to OCaml, and says where they differ.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use super::generator::Program;
use crate::Error;

const PRELUDE: &str = include_str!("prelude.ml");
/// No generated program prints this.
const SEPARATOR: char = '#';

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Comparison {
    /// What `refrain run` prints, against ocamlc
    Run,
    /// That, and what the program of `refrain build --exe` prints
    Build,
    /// Acceptance and inferred types of mutants, against `ocamlc -i`
    Types,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Verdict {
    Same,
    BothReject,
    Differs(String),
}

impl Comparison {
    pub fn judge(self, refrain: &Path, programs: &[Program]) -> Result<Vec<Verdict>, Error> {
        let folder = tempfile::tempdir()?;
        let bench = Bench { refrain, folder: folder.path() };
        fs::write(folder.path().join("batch.ml"), source(programs, self))?;
        let verdicts = match self {
            Comparison::Types => bench.types(programs),
            _ => bench.outputs(programs.len(), self == Comparison::Build),
        };
        match (verdicts, programs) {
            (Err(why), _) if why.is::<std::io::Error>() => Err(why),
            (Err(why), [_]) => Ok(vec![Verdict::Differs(why.to_string())]),
            // One program can stop a whole batch, so it is looked for by halving.
            (Err(_), _) => {
                let (left, right) = programs.split_at(programs.len() / 2);
                Ok([self.judge(refrain, left)?, self.judge(refrain, right)?].concat())
            }
            (verdicts, _) => verdicts,
        }
    }
}

fn source(programs: &[Program], comparison: Comparison) -> String {
    // OCaml compiles no file that exports a weak type variable.
    let seal = if comparison == Comparison::Types { "" } else { ": sig end" };
    let module = |(index, it): (usize, &Program)| {
        format!(
            "let () = print_char '{SEPARATOR}'\nmodule P{index} {seal} = struct\n{}end\n",
            it.text
        )
    };
    PRELUDE.to_owned() + &programs.iter().enumerate().map(module).collect::<String>()
}

/// A folder that holds `batch.ml`.
struct Bench<'a> {
    refrain: &'a Path,
    folder: &'a Path,
}

impl Bench<'_> {
    fn start(&self, program: &Path, arguments: &str) -> std::io::Result<Output> {
        let mut command = Command::new(program);
        let ran = command.args(arguments.split_whitespace()).current_dir(self.folder).output();
        ran.map_err(|why| std::io::Error::other(format!("cannot run {}: {why}", program.display())))
    }

    fn succeed(&self, program: &Path, arguments: &str) -> Result<String, Error> {
        let Output { status, stdout, stderr } = self.start(program, arguments)?;
        let printed = stdout.escape_ascii().to_string();
        if status.success() {
            return Ok(printed);
        }
        let said = String::from_utf8_lossy(&stderr);
        Err(format!("{} {arguments} ended with {status}:\n{said}{printed}", program.display())
            .into())
    }

    fn outputs(&self, count: usize, builds: bool) -> Result<Vec<Verdict>, Error> {
        let each = |printed: String| -> Result<Vec<String>, Error> {
            let parts: Vec<_> = printed.split(SEPARATOR).skip(1).map(String::from).collect();
            if parts.len() == count {
                Ok(parts)
            } else {
                Err(format!("the output is cut short: {printed}").into())
            }
        };
        self.succeed(Path::new("ocamlc"), "-w -a batch.ml -o bytecode")?;
        let expected = each(self.succeed(&self.folder.join("bytecode"), "")?)?;
        let mut ours = vec![(
            "run",
            each(self.succeed(self.refrain, "run --no-cache --format short batch.ml")?)?,
        )];
        let mut agreement = Verdict::Same;
        if builds {
            let build = "build --no-cache --format short batch.ml --out out --exe built";
            match self.succeed(self.refrain, build) {
                Ok(_) => ours.push(("build", each(self.succeed(&self.folder.join("built"), "")?)?)),
                // OCaml 4.13's native compiler crashes on a few programs, whoever writes them.
                Err(_)
                    if count == 1
                        && !self.start(Path::new("ocamlopt"), "-c batch.ml")?.status.success() =>
                {
                    agreement = Verdict::BothReject;
                }
                Err(why) => return Err(why),
            }
        }
        let verdict = |(index, expected): (usize, &String)| match ours
            .iter()
            .find(|it| it.1[index] != *expected)
        {
            Some((name, printed)) => {
                Verdict::Differs(format!("ocamlc: {expected}\n{name}: {}", printed[index]))
            }
            None => agreement.clone(),
        };
        Ok(expected.iter().enumerate().map(verdict).collect())
    }

    fn types(&self, programs: &[Program]) -> Result<Vec<Verdict>, Error> {
        let map: Value = serde_json::from_slice(
            &self.start(self.refrain, "spec --no-cache --json batch.ml")?.stdout,
        )?;
        let all = |list: &'_ Value| list.as_array().cloned().unwrap_or_default();
        let (diagnostics, items) = (all(&map["diagnostics"]), all(&map["modules"][0]["items"]));
        // OCaml stops at its first error, so it gets each mutant alone.
        fs::write(self.folder.join("prelude.ml"), PRELUDE)?;
        self.succeed(Path::new("ocamlc"), "-w -a -c prelude.ml")?;
        let (mut verdicts, mut line) = (Vec::new(), PRELUDE.lines().count() as u64 + 1);
        for (index, program) in programs.iter().enumerate() {
            let lines = line..line + program.text.lines().count() as u64 + 3;
            line = lines.end;
            let is_here = |it: &&Value| it["line"].as_u64().is_some_and(|it| lines.contains(&it));
            let error = diagnostics.iter().filter(is_here).find(|it| it["severity"] == "error");
            fs::write(self.folder.join("mutant.ml"), &program.text)?;
            let theirs = self.start(Path::new("ocamlc"), "-w -a -open Prelude -i mutant.ml")?;
            verdicts.push(match (error, theirs.status.success()) {
                (Some(_), false) => Verdict::BothReject,
                (Some(error), true) => {
                    Verdict::Differs(format!("only Refrain rejects it: {}", error["message"]))
                }
                (None, false) => Verdict::Differs(format!(
                    "only OCaml rejects it: {}",
                    String::from_utf8_lossy(&theirs.stderr)
                )),
                (None, true) => {
                    let ours = items.iter().filter(is_here).filter(|it| it["depth"] == 1);
                    let ours =
                        values(ours.filter_map(|it| it["text"].as_str()), &format!("P{index}."));
                    let theirs = String::from_utf8(theirs.stdout)?.replace("\n ", " ");
                    let mut theirs = values(theirs.lines(), "Prelude.");
                    // The map shows a function that takes its contract from a call by its text, with no type.
                    let is_quoted = |name: &str| {
                        items.iter().any(|it| {
                            it["name"] == format!("Batch.P{index}.{name}")
                                && it["text"].as_str().is_some_and(|it| it.starts_with("let"))
                        })
                    };
                    theirs.retain(|name, _| !is_quoted(name));
                    if theirs == ours {
                        Verdict::Same
                    } else {
                        Verdict::Differs(format!("ocamlc: {theirs:?}\nspec: {ours:?}"))
                    }
                }
            });
        }
        Ok(verdicts)
    }
}

/// The types of the `val`s named `t…` or `u…`, without layout, and with variables numbered in order.
fn values<'t>(items: impl Iterator<Item = &'t str>, qualifier: &str) -> BTreeMap<String, String> {
    let value = |item: &str| {
        let (name, ty) = item.strip_prefix("val ")?.split_once(" :")?;
        let ty =
            ty.replace(qualifier, "").replace("Names.key", "string").replace("Ints.elt", "int");
        let (mut pieces, mut seen) = (ty.split('\''), Vec::new());
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
            let variable = &piece[..piece.len() - rest.len()];
            seen.push(variable);
            let first = seen.iter().position(|it| *it == variable)?;
            let weakness = if variable.starts_with('_') { "_" } else { "" };
            text += &format!("'{weakness}{first}{rest}");
        }
        name.starts_with(['t', 'u']).then(|| (name.into(), text.split_whitespace().collect()))
    };
    items.filter_map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_equal_up_to_renaming_only() {
        let of = |text| values([text].into_iter(), "P0.");
        assert_eq!(of("val t : 'b -> '_weak3 P0.r"), of("val t :  'a -> '_a r"));
        assert_ne!(of("val t : 'a -> 'a"), of("val t : 'a -> 'b"));
        assert_ne!(of("val t : 'a list"), of("val t : '_a list"));
    }
}
