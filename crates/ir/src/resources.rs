//! Which of the library's resources a program declares. Later stages ask often, so it is found once.

use crate::{DeclId, HeapType, Program};

#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    has_handles: bool,
    /// By [`HeapType`].
    heap_decls: [Option<DeclId>; 3],
}

impl Program {
    /// Typing calls this last. Until then, the questions below miss the newest declarations.
    pub fn find_resources(&mut self) {
        let mut found = Resources::default();
        for (decl, _) in self.arenas.decls.iter() {
            found.has_handles |= self.handle(decl).is_some();
            // The last one counts: checking a signature declares its types before it does so for clients.
            if let Some(heap_type) = self.heap_type(decl) {
                found.heap_decls[heap_type as usize] = Some(decl);
            }
        }
        self.resources = found;
    }

    /// Whether it may use a slice or an owned array.
    pub fn has_handles(&self) -> bool {
        self.resources.has_handles
    }

    /// There is none in a program that does not use `Pref`.
    pub fn heap_decl(&self, wanted: HeapType) -> Option<DeclId> {
        self.resources.heap_decls[wanted as usize]
    }

    /// Whether it may use a token, a slice or an owned array.
    pub fn has_resources(&self) -> bool {
        self.has_handles() || self.heap_decl(HeapType::Token).is_some()
    }
}
