//! Writes the library's reference from its source, and fails if the page in `docs/` differs.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use libtest_mimic::Failed;
use refrain_diagnostics::{FileId, Span};
use refrain_driver::{Checked, Options, Project, library_modules, with_workers};
use refrain_ir::{ConstructorId, Primitive, Program, Shape};
use refrain_modes::{Summaries, exceptions_of_primitive};
use refrain_syntax::ast::{
    AttributeKind, Binding, Item, ItemKind, ModuleExpr, ModuleExprKind, ModuleType, ModuleTypeKind,
    PatternKind,
};
use refrain_typing::show_shape;

const PAGE: &str = "docs/library.md";

const INTRODUCTION: &str = "\
# The library

The library is Refrain source, in [`stdlib/`](../stdlib), and the tests verify it. This page is generated from it by
`INSTA_UPDATE=always cargo test --test programs -- reference`.

| Shown as | Is |
|---|---|
| `val f : t` | A value with no contract but its type. Proofs unfold it if it is total, as pure functions are unless they use polymorphic comparison or look inside a `Seq.t` |
| `let f (x : t) : u` | A function with a contract, or a lemma |
| `[@@raises E -> p]` | Raises only `E`, and only if `p`. The tests prove it. In total code, the caller proves that `p` is false |
| `(* may raise E *)` | Has no claim, and this is read off its code or its primitive. A caller's proof looks at the arguments too, so an index in range raises nothing |
| `[@@auto]` | A law that proofs use with no call |

A function with neither remark raises nothing. Any call also raises what its function arguments do, and `Invalid_argument` if
it compares values that hold a function ([more](exceptions.md)).

A module is loaded only if a program names it.
";

pub fn is_current() -> Result<(), Failed> {
    let inferred = infer()?;
    let mut modules: Vec<_> = library_modules().collect();
    modules.sort_by_key(|&name| (!name.starts_with("Stdlib"), name));
    let (mut index, mut chapters) = (String::new(), String::new());
    for module in modules {
        let path = format!("stdlib/{}.ml", module.to_lowercase());
        let source = fs::read_to_string(&path)?;
        let (items, _) = refrain_syntax::parse_implementation(FileId(0), &source);
        let summary = doc_comments(&source).next().filter(|_| source.starts_with("(**"));
        let summary = summary.ok_or(format!("{path} does not start with a doc comment"))?;
        let mut chapter =
            Chapter { path: &path, source: &source, inferred: &inferred, lines: vec![] };
        chapter.items(&items, summary.len() + "(***)".len(), "");

        let summary = prose(summary);
        let sentence = summary.split_inclusive(". ").next().unwrap_or_default().trim_end();
        index += &format!("| [`{module}`](#{}) | {sentence} |\n", module.to_lowercase());
        chapters += &format!("\n## {module}\n\n{summary}\n\n```mli\n{}\n```\n", chapter.text());
    }
    let page = format!("{INTRODUCTION}\n| Module | Holds |\n|---|---|\n{index}{chapters}");
    crate::holds_text(Path::new(PAGE), &page)
}

/// Each value of the library, by its file and the offset of its name.
type Inferred = HashMap<(String, u32), Value>;

struct Value {
    shape: String,
    may_raise: Option<String>,
}

fn infer() -> Result<Inferred, Failed> {
    let client: String = library_modules().map(|name| format!("open {name}\n")).collect();
    let projects = [Project::in_memory(&[("client.ml", &client)])];
    let check = || Checked::new(&projects[0], Options::default());
    let Checked { program, report } = with_workers(None, &projects, check)?;
    let originals = program.definitions().filter(|(_, it)| it.original.is_none());
    let bindings = originals.flat_map(|(_, definition)| definition.bindings());
    let modes = refrain_modes::check(&program);
    let mut summaries = Summaries::new(&program, &modes);
    let mut inferred = Inferred::new();
    for var in bindings.flat_map(|binding| program.bound_vars(binding.pattern)) {
        let span = program[var].span;
        let place = (report.sources[span.file].name.clone(), span.start);
        inferred.entry(place).or_insert_with(|| {
            let summary = summaries.of(var);
            let is_total = program.top_level_binding(var).is_some_and(|it| it.modes.total);
            let may_raise = match summary.anything {
                _ if is_total || !matches!(program[program[var].shape], Shape::Arrow(..)) => None,
                true => Some("(* may raise anything *)".to_owned()),
                false => may_raise(&program, summary.exceptions),
            };
            Value { shape: show_shape(&program, program[var].shape), may_raise }
        });
    }
    Ok(inferred)
}

fn may_raise(
    program: &Program,
    exceptions: impl IntoIterator<Item = ConstructorId>,
) -> Option<String> {
    let mut names: Vec<_> = exceptions.into_iter().map(|id| program[id].name.as_str()).collect();
    names.sort_unstable();
    (!names.is_empty()).then(|| format!("(* may raise {} *)", names.join(", ")))
}

/// The text inside each `(** … *)`.
fn doc_comments(text: &str) -> impl Iterator<Item = &str> {
    text.split("(**").skip(1).filter_map(|rest| Some(rest.split_once("*)")?.0))
}

/// A doc comment as one line of Markdown.
fn prose(comment: &str) -> String {
    one_line(comment).replace(['[', ']'], "`")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Shapes have no abbreviations, so this turns each `unit -> t Seq_node.t` back into `t Seq.t`.
fn abbreviate_sequences(text: &str) -> String {
    let mut done = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(" Seq_node.t") {
        done += before;
        rest = after;
        let is_balanced = |part: &str| part.matches('(').count() == part.matches(')').count();
        let mut arrows = done.rmatch_indices("unit -> ").map(|(at, _)| at);
        let Some(at) = arrows.find(|&at| is_balanced(&done[at..]) && !done[at..].contains('\n'))
        else {
            done += " Seq_node.t";
            continue;
        };
        done.replace_range(at..at + "unit -> ".len(), "");
        if done[..at].ends_with('(') && rest.starts_with(')') {
            done.remove(at - 1);
            rest = &rest[1..];
        }
        done += " Seq.t";
    }
    done + rest
}

/// One module, written out as an interface.
struct Chapter<'a> {
    path: &'a str,
    source: &'a str,
    inferred: &'a Inferred,
    lines: Vec<String>,
}

impl<'a> Chapter<'a> {
    fn text(mut self) -> String {
        self.lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
        abbreviate_sequences(self.lines.join("\n").trim())
    }

    fn quote(&self, start: u32, end: u32) -> &'a str {
        &self.source[start as usize..end as usize]
    }

    fn spanned(&self, span: Span) -> &'a str {
        self.quote(span.start, span.end)
    }

    fn write(&mut self, indent: &str, text: &str) {
        self.lines.push(format!("{indent}{text}"));
    }

    /// Adds to the last line.
    fn remark(&mut self, text: Option<&str>) {
        if let (Some(line), Some(text)) = (self.lines.last_mut(), text) {
            *line += &format!("  {text}");
        }
    }

    fn blank(&mut self) {
        self.lines.push(String::new());
    }

    /// Writes the items that follow the offset `start`, with their doc comments.
    fn items(&mut self, items: &[Item], mut start: usize, indent: &str) {
        for item in items {
            let mut is_set_apart = false;
            for comment in doc_comments(&self.source[start..item.span.start as usize]) {
                self.blank();
                match comment.trim().strip_prefix("{1 ").and_then(|it| it.strip_suffix('}')) {
                    Some(heading) => {
                        self.write(indent, &format!("(* --- {heading} --- *)"));
                        self.blank();
                    }
                    None if matches!(item.kind, ItemKind::Open(_)) => {}
                    None => {
                        self.write(indent, &format!("(*{comment}*)"));
                        is_set_apart = true;
                    }
                }
            }
            self.item(item, indent);
            if is_set_apart {
                self.blank();
            }
            start = item.span.end as usize;
        }
    }

    fn item(&mut self, item: &Item, indent: &str) {
        match &item.kind {
            ItemKind::Open(_) | ItemKind::Expr(_) => {}
            ItemKind::Let(group) => group.bindings.iter().for_each(|it| self.binding(it, indent)),
            ItemKind::External(_, symbol) => {
                let rest = self.quote(item.span.start, symbol.span.start);
                let rest = rest.trim_start_matches("external").trim_end_matches([' ', '=', '"']);
                self.write(indent, &format!("val{rest}"));
                let (program, op) = (Program::default(), Primitive::named(&symbol.text));
                let exceptions =
                    op.into_iter().flat_map(|op| exceptions_of_primitive(&program, op));
                self.remark(may_raise(&program, exceptions).as_deref());
            }
            ItemKind::Include(ModuleExpr {
                kind: ModuleExprKind::Ascribe(_, signature), ..
            }) => match &**signature {
                ModuleType { kind: ModuleTypeKind::Signature(items), span } => {
                    self.items(items, span.start as usize, indent);
                }
                named => self.write(indent, &format!("include {}", self.spanned(named.span))),
            },
            ItemKind::Module(_, module) => self.module(item, module, indent),
            _ => {
                // `type nonrec t = t` exports a type that is sealed out of sight.
                let text = self.spanned(item.span);
                match text.strip_prefix("type nonrec ").and_then(|it| it.split_once(" = ")) {
                    Some((new, old)) if new == old => self.write(indent, &format!("type {new}")),
                    _ => self.write(indent, text),
                }
            }
        }
    }

    /// A sealed module is shown by its signature, and any other by its items.
    fn module(&mut self, item: &Item, module: &ModuleExpr, indent: &str) {
        match &module.kind {
            ModuleExprKind::Functor(_, body) => self.module(item, body, indent),
            ModuleExprKind::Ascribe(body, signature) if signature.span.end <= body.span.start => {
                self.write(indent, self.quote(item.span.start, signature.span.end));
            }
            ModuleExprKind::Ascribe(body, signature) => {
                let head = self.quote(item.span.start, body.span.start);
                let head = head.trim_end_matches([' ', '\n', '(', '=']);
                self.write(indent, &format!("{head} : {}", self.spanned(signature.span)));
            }
            ModuleExprKind::Structure(items) => {
                let head = self.quote(item.span.start, module.span.start);
                self.write(indent, &format!("{} : sig", head.trim_end_matches([' ', '\n', '='])));
                self.items(items, module.span.start as usize, &format!("{indent}  "));
                self.lines.pop_if(|line| line.is_empty());
                self.write(indent, "end");
            }
            _ => self.write(indent, self.spanned(item.span)),
        }
    }

    fn binding(&mut self, binding: &Binding, indent: &str) {
        let PatternKind::Variable(name) = &binding.pattern.kind else { return };
        let head = self.quote(binding.span.start, binding.function.body.span.start);
        let head = head.trim_end_matches([' ', '\n', '(']).trim_end_matches('=').trim_end();
        let head = head.replacen(" rec ", " ", 1);
        let value = &self.inferred[&(self.path.into(), name.span.start)];
        // What names the parameters for `[@@raises]`.
        let mut call = String::new();
        if (head.contains('{') && head.contains(" | ")) || head.contains("@ ghost") {
            self.write(indent, &head);
        } else {
            let shape = &value.shape;
            let is_word = name.text.starts_with(|c: char| c.is_alphabetic() || c == '_');
            let name = if is_word { name.text.to_string() } else { format!("( {} )", name.text) };
            self.write(indent, &format!("val {name} : {shape}"));
            call = format!("(* {} *) ", head.trim_start_matches("let "));
        }
        let mut may_raise = value.may_raise.as_deref();
        for attribute in &binding.attributes {
            let text = self.spanned(attribute.span);
            match &attribute.kind {
                AttributeKind::Auto => self.remark(Some(text)),
                AttributeKind::Raises(cases) => {
                    may_raise = None;
                    match cases.iter().any(|case| case.condition.is_some()) {
                        true => self.write(indent, &format!("  {call}{}", one_line(text))),
                        false => self.remark(Some(text)),
                    }
                }
                _ => {}
            }
        }
        self.remark(may_raise);
    }
}
