//! The words that could be typed at the cursor.

mod context;
mod words;

use std::collections::BTreeSet;

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ir::{DeclKind, Label, Shape};
use refrain_typing::{Item, Meaning, Namespace};

use crate::matching::closeness;
use crate::reader::{Reader, is_word};
use crate::value_type::Binders;
use crate::{Kind, Place};
use context::{Context, Wanted};

/// Only so many are described, so that a large project costs no more than a small one.
const MAX_ITEMS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What an item replaces.
    pub replace: Span,
    /// The best first.
    pub items: Vec<Completion>,
    /// Some were left out, so ask again when more is typed.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// In source syntax, on one line.
    pub detail: Option<String>,
    /// In Markdown.
    pub doc: Option<String>,
}

pub fn completions(analysis: &Analysis, at: Place) -> Completions {
    let reader = Reader::new(analysis);
    let Some(context) = reader.context(at) else {
        return Completions { replace: at.span(), ..Completions::default() };
    };
    let found = match with_module_loaded(analysis, at, &context.path) {
        Some((loaded, at)) => {
            Reader::new(&loaded).complete(at, &context, reader.text(context.typed))
        }
        None => reader.complete(at, &context, reader.text(context.typed)),
    };
    Completions { replace: context.typed, ..found }
}

/// A library module is typed only once some code names it, which broken code may fail to do.
fn with_module_loaded(analysis: &Analysis, at: Place, path: &[&str]) -> Option<(Analysis, Place)> {
    let module = *path.first()?;
    let is_missing =
        analysis.index.members(&analysis.sources, at.file, at.offset, &[module]).is_none()
            && analysis.index.file_modules().iter().any(|name| name == module);
    let file = analysis.path(at.file).filter(|_| is_missing)?;
    let text = format!("{}\n\nopen {module}\n", analysis.sources[at.file].text);
    let loaded = analysis.edited(&[(file.to_owned(), text)]);
    let file = loaded.file(file)?;
    Some((loaded, Place { file, ..at }))
}

/// Something to offer. A name of the program is described only if it is chosen.
enum Candidate<'a> {
    Name(&'a Item),
    Ready(Completion),
}

impl Candidate<'_> {
    fn word(label: &str, kind: Kind, detail: Option<&str>, doc: Option<&str>) -> Self {
        let (detail, doc) = (detail.map(str::to_owned), doc.map(str::to_owned));
        Candidate::Ready(Completion { label: label.to_owned(), kind, detail, doc })
    }

    fn label(&self) -> &str {
        match self {
            Candidate::Name(item) => &item.name,
            Candidate::Ready(completion) => &completion.label,
        }
    }
}

impl<'a> Reader<'a> {
    fn complete(&self, at: Place, context: &Context, typed: &str) -> Completions {
        let candidates = self.candidates(at, context).into_iter();
        let mut ranked: Vec<_> =
            candidates.filter_map(|it| Some((closeness(typed, it.label())?, it))).collect();
        ranked.sort_by_key(|(closeness, _)| *closeness);
        let is_incomplete = ranked.len() > MAX_ITEMS;
        let items = ranked.into_iter().take(MAX_ITEMS).map(|(_, candidate)| match candidate {
            Candidate::Name(item) => self.completion(item),
            Candidate::Ready(completion) => completion,
        });
        Completions { replace: at.span(), items: items.collect(), is_incomplete }
    }

    /// The likeliest first.
    fn candidates(&self, at: Place, context: &Context) -> Vec<Candidate<'a>> {
        use Namespace::{Constructor, Field, Module, ModuleType, Type, Value};
        let names = |namespaces: &[Namespace]| self.names(at, context, namespaces);
        let keyword = |word| Candidate::word(word, Kind::Keyword, None, None);
        let expression = || {
            let mut found = names(&[Value, Constructor, Module]);
            if context.path.is_empty() {
                found.extend(words::KEYWORDS.map(keyword));
                found.extend(words::FORMS.map(|(word, form, doc)| {
                    Candidate::word(word, Kind::Keyword, Some(form), Some(doc))
                }));
            }
            found
        };
        let then_expression =
            |first: Vec<Candidate<'a>>| first.into_iter().chain(expression()).collect();
        match context.wanted {
            Wanted::Expression => expression(),
            Wanted::FieldOrExpression => then_expression(names(&[Field])),
            Wanted::ModeOrExpression if !context.path.is_empty() => expression(),
            Wanted::ModeOrExpression => {
                let mode = |(word, doc)| Candidate::word(word, Kind::Keyword, None, Some(doc));
                then_expression(words::MODES.map(mode).into())
            }
            Wanted::FieldOf(end) => {
                let own = self.fields_of(Place { offset: end, ..at });
                own.filter(|_| context.path.is_empty()).unwrap_or_else(|| names(&[Field]))
            }
            Wanted::Pattern => names(&[Constructor, Module]),
            Wanted::Raised => {
                let nothing = Candidate::word("nothing", Kind::Keyword, None, Some(words::NOTHING));
                let nothing = context.path.is_empty().then_some(nothing);
                nothing.into_iter().chain(names(&[Constructor, Module])).collect()
            }
            Wanted::Type => names(&[Type, Module]),
            Wanted::Module => names(&[Module, ModuleType]),
            Wanted::Label => self.unused_labels(at),
            Wanted::Attribute => refrain_syntax::attribute_examples()
                .map(|(name, example)| Candidate::word(name, Kind::Attribute, Some(example), None))
                .collect(),
            Wanted::Binder => words::AFTER_LET.map(keyword).into(),
        }
    }

    /// The names in scope, or in the module that the context names.
    fn names(&self, at: Place, context: &Context, namespaces: &[Namespace]) -> Vec<Candidate<'a>> {
        let Analysis { index, sources, .. } = self.analysis;
        let offset = context.typed.start;
        let items = match context.path[..] {
            [] => index.scope_at(sources, at.file, offset),
            ref path => index.members(sources, at.file, offset, path).unwrap_or_default(),
        };
        let modules = items.iter().filter(|it| it.namespace == Namespace::Module);
        let modules: BTreeSet<&str> = modules.map(|it| it.name.as_str()).collect();
        let is_wanted = |item: &&&Item| {
            namespaces.contains(&item.namespace)
                && is_word(&item.name)
                // The word that is being typed may have been read as a new variable.
                && item.declaration.is_none_or(|it| it.end == 0 || !it.contains(at.span()))
        };
        let mut found: Vec<_> =
            items.iter().filter(is_wanted).map(|&item| Candidate::Name(item)).collect();
        if context.path.is_empty() && namespaces.contains(&Namespace::Module) {
            let own = self.module_name(at.file);
            let files = index.file_modules().iter().filter(|&it| *it != own && it != "Stdlib_rest");
            let files = files.filter(|it| !modules.contains(it.as_str()));
            found.extend(files.map(|name| Candidate::word(name, Kind::Module, None, None)));
        }
        found
    }

    /// The fields of the expression that ends at a place, if its type is known.
    fn fields_of(&self, end: Place) -> Option<Vec<Candidate<'a>>> {
        let Analysis { index, program, .. } = self.analysis;
        let named = self.name_at(end).filter(|it| it.span.end == end.offset);
        let named = named.filter(|it| it.namespace == Namespace::Value).and_then(|it| it.shape);
        let shape = named.or_else(|| Some(index.expression_ending_at(end.file, end.offset)?.1))?;
        let record = match &program[shape] {
            Shape::Named(decl, _) => match program[*decl].kind {
                DeclKind::Record(record) => record,
                // It may be the inline record of a constructor.
                DeclKind::Variant(_) => return None,
                _ => return Some(Vec::new()),
            },
            Shape::Var(_) => return None,
            _ => return Some(Vec::new()),
        };
        let fields = program[record].fields.iter().enumerate().filter_map(|(at, field)| {
            let binder = &program[field.binder?];
            let name = binder.name.rsplit('.').next()?;
            let declaration = Some(binder.span).filter(|span| span.end > 0);
            let detail =
                self.describe(name, Namespace::Field, declaration, Meaning::Field(record, at));
            let doc = declaration.and_then(|name| self.doc(name));
            Some(Candidate::Ready(Completion {
                label: name.into(),
                kind: Kind::Field,
                detail,
                doc,
            }))
        });
        Some(fields.collect())
    }

    fn unused_labels(&self, at: Place) -> Vec<Candidate<'a>> {
        let Some(call) = self.call_at(at) else { return Vec::new() };
        let earlier = call.arguments.split_last().map_or(&[][..], |(_, earlier)| earlier);
        let unused = call.ty.parameters.iter().filter(|it| !earlier.contains(&it.label_name()));
        let labels = unused.filter_map(|parameter| match &parameter.label {
            Label::None => None,
            Label::Named(name) | Label::Optional(name) => {
                Some(Candidate::word(name, Kind::Label, Some(&parameter.text), None))
            }
        });
        labels.collect()
    }

    fn completion(&self, item: &Item) -> Completion {
        let Item { name, namespace, declaration, meaning, shape, .. } = item;
        let detail = match namespace {
            Namespace::Value => self
                .type_of_name(name, *declaration, *shape, Binders::WhereNeeded)
                .map(|ty| ty.to_string()),
            _ => self
                .describe(name, *namespace, *declaration, *meaning)
                .and_then(|code| code.lines().next().map(str::to_owned)),
        };
        let doc = declaration.and_then(|name| self.doc(name));
        Completion { label: name.to_string(), kind: self.kind(*namespace, *shape), detail, doc }
    }
}
