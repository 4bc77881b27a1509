//! The names that may be written at a place.

use std::iter::successors;
use std::slice;

use refrain_diagnostics::{FileId, Sources, Span};
use rustc_hash::FxHashSet;

use super::{Change, Index, Item, Page, Region, RegionKind, ScopeId};
use crate::names::Namespace;

impl Index {
    /// The names in scope, the innermost first. The modules that are files are not among them.
    pub fn scope_at(&self, sources: &Sources, file: FileId, offset: u32) -> Vec<&Item> {
        let Some(page) = self.page(file) else { return Vec::new() };
        self.names_in(page, page.scope_at(&sources[file].text, file, offset))
    }

    /// The same, if `end` is the empty span at the end of an item.
    pub fn scope_after(&self, end: Span) -> Option<Vec<&Item>> {
        let page = self.page(end.file).filter(|_| end.start == end.end)?;
        let ends_here = |item: Span| item.file == end.file && item.end == end.end;
        let &(_, scope) = page.after_items.iter().rfind(|(item, _)| ends_here(*item))?;
        Some(self.names_in(page, scope))
    }

    fn names_in<'a>(&'a self, page: &'a Page, scope: ScopeId) -> Vec<&'a Item> {
        let step = |scope: ScopeId| scope.map(|at| &page.steps[at as usize]);
        let last = step(scope);
        let bound = successors(last, |it| step(it.before)).flat_map(|it| match &it.change {
            Change::Bind(item) => slice::from_ref(item),
            Change::Open(module) => &self.modules[*module],
        });
        let mut seen = FxHashSet::default();
        let all = bound.chain(self.stdlib_rest());
        all.filter(|item| item.is_written() && seen.insert((item.namespace, &item.name))).collect()
    }

    /// What the module at a path holds. A file that the program never names is not known.
    pub fn members(
        &self,
        sources: &Sources,
        file: FileId,
        offset: u32,
        path: &[&str],
    ) -> Option<Vec<&Item>> {
        let (mut items, mut sees_files) = (self.scope_at(sources, file, offset), true);
        for &name in path {
            let is_other = |item: &&Item| item.declaration.is_none_or(|it| it.file != file);
            let files = self.files.iter().filter(|_| sees_files).filter(is_other);
            let mut candidates = items.iter().copied().chain(files);
            let found =
                candidates.find(|it| it.namespace == Namespace::Module && it.name == name)?;
            sees_files = name == "Stdlib";
            let rest = if sees_files { self.stdlib_rest() } else { &[] };
            items = self.modules[found.module?].iter().chain(rest).collect();
        }
        items.retain(|item| item.is_written());
        Some(items)
    }

    fn stdlib_rest(&self) -> &[Item] {
        let file = self.files.iter().rfind(|file| file.name == "Stdlib_rest");
        file.and_then(|file| file.module).map_or(&[], |module| &self.modules[module])
    }
}

impl Item {
    fn is_written(&self) -> bool {
        super::record::is_written(&self.name)
    }
}

impl Page {
    /// Between two tokens, what is typed goes on with the code before it if that is complete, and
    /// otherwise begins the code after it. At the start of a line it begins an item.
    fn scope_at(&self, text: &str, file: FileId, offset: u32) -> ScopeId {
        let (before, after) = text.split_at_checked(offset as usize).unwrap_or((text, ""));
        let previous = before.trim_end().len() as u32;
        let next = (text.len() - after.trim_start().len()) as u32;
        let smallest = |wanted: &dyn Fn(&Region) -> bool| {
            self.regions_of(file).filter(|it| wanted(it)).min_by_key(|it| it.span.range().len())
        };
        if let Some(hole) = smallest(&|it| previous <= it.span.start && it.span.end <= next) {
            return hole.scope;
        }
        let ending = smallest(&|it| it.span.end == previous && it.kind != RegionKind::Item)
            .filter(|_| !before.ends_with('\n'));
        let starting = smallest(&|it| it.span.start == next);
        let is_at_start = previous < offset && offset == next && !after.is_empty();
        if let Some(region) = if is_at_start { starting.or(ending) } else { ending.or(starting) } {
            return region.scope;
        }
        let around = smallest(&|it| it.span.start < offset && offset < it.span.end);
        let is_earlier = |item: Span| {
            item.file == file
                && item.end <= offset
                && around.is_none_or(|it| it.span.contains(item))
        };
        let earlier = self.after_items.iter().filter(|(item, _)| is_earlier(*item));
        match earlier.max_by_key(|(item, _)| item.end) {
            Some(&(_, scope)) => scope,
            None => around.map_or(self.start, |region| region.scope),
        }
    }
}
