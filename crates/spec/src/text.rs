//! The map as plain text.

use itertools::Itertools;
use refrain_driver::status_word;

use crate::map::{Item, Lines, Map, Module, Reference, Support, Trust};

/// The width of the column that holds a status.
const MARGIN: usize = 12;
const WIDTH: usize = 100;

pub fn to_text(map: &Map) -> String {
    let mut text = Text(String::new());
    map.modules.iter().for_each(|module| text.module(module));
    text.line(0, if map.trust.is_empty() { "Taken on trust: nothing" } else { "Taken on trust" });
    map.trust.iter().for_each(|trust| text.trust(trust));
    text.list(0, "No specification", names(&map.unspecified));
    text.line(0, &format!("Lines: {}", describe(map.lines)));
    text.0
}

fn describe(Lines { spec, code, proof }: Lines) -> String {
    format!("{spec} of specification, {code} of code, {proof} of proof")
}

fn names(references: &[Reference]) -> impl Iterator<Item = &str> {
    references.iter().map(|reference| reference.name.as_str())
}

struct Text(String);

impl Text {
    fn module(&mut self, module: &Module) {
        let Module { name, files, status, .. } = module;
        self.line(0, &format!("{name} ({}): {}", files.join(", "), status_word(*status)));
        self.line(2, &format!("Lines: {}", describe(module.lines)));
        self.list(2, "Uses", names(&module.uses));
        self.doc(2, module.doc.as_deref());
        self.line(0, "");
        module.items.iter().for_each(|item| self.item(item, name));
        if !module.helpers.is_empty() {
            self.line(2, "Not exported, but contracts rest on:");
            for helper in &module.helpers {
                self.line(MARGIN, &format!("(* {}, at {} *)", helper.name, helper.place));
                self.item(helper, name);
            }
        }
        if !module.items.is_empty() || !module.helpers.is_empty() {
            self.line(0, "");
        }
    }

    fn item(&mut self, item: &Item, module: &str) {
        let indent = MARGIN + 2 * item.depth;
        self.doc(indent, item.doc.as_deref());
        self.marked(item.status.map_or("", status_word), indent, &item.text);
        if let Some(caveat) = item.specification.and_then(|it| it.caveat()) {
            self.line(indent + 2, &format!("! {caveat}"));
        }
        self.list(indent + 2, "- may raise", item.may_raise.as_deref().into_iter());
        self.support(indent + 2, &item.support, module);
        self.list(indent + 2, "! given", names(&item.trusts));
    }

    fn trust(&mut self, trust: &Trust) {
        self.marked(trust.kind.word(), MARGIN, &format!("{}, at {}", trust.name, trust.place));
        self.marked("", MARGIN + 2, &trust.text);
        for claim in &trust.claims {
            self.marked("", MARGIN + 2, &format!("- claims: {claim}"));
        }
        self.support(MARGIN + 2, &trust.support, "");
        self.list(MARGIN + 2, "- needed by", names(&trust.dependents));
        self.line(0, "");
    }

    fn support(&mut self, indent: usize, Support { rests_on, library }: &Support, module: &str) {
        self.list(indent, "- rests on", rests_on.iter().map(|it| it.name_in(module)));
        self.list(indent, "- from the library", library.iter().map(String::as_str));
    }

    fn doc(&mut self, indent: usize, doc: Option<&str>) {
        if let Some(doc) = doc {
            self.marked("", indent, &format!("(** {} *)", doc.lines().join("\n    ")));
        }
    }

    /// Indented lines, with a word in the margin of the first.
    fn marked(&mut self, word: &str, indent: usize, lines: &str) {
        let words = std::iter::once(word).chain(std::iter::repeat(""));
        for (word, line) in words.zip(lines.lines()) {
            let gap = " ".repeat(indent - 2 - word.len());
            self.line(2, &format!("{word}{gap}{line}"));
        }
    }

    /// Nothing if there are no names.
    fn list<'n>(&mut self, indent: usize, title: &str, names: impl Iterator<Item = &'n str>) {
        let mut names = names.peekable();
        let (mut line, mut margin) = (format!("{title}:"), indent);
        while let Some(name) = names.next() {
            if margin + line.len() + name.len() + 2 > WIDTH {
                self.line(margin, line.trim_start());
                (line, margin) = (String::new(), indent + 4);
            }
            line.extend([" ", name]);
            match names.peek() {
                Some(_) => line.push(','),
                None => self.line(margin, line.trim_start()),
            }
        }
    }

    fn line(&mut self, indent: usize, line: &str) {
        self.0.extend([(" ".repeat(indent) + line).trim_end(), "\n"]);
    }
}
