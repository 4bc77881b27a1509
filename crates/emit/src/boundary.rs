//! The checks that a public function makes of an unverified caller.

use refrain_diagnostics::FileId;

use crate::code::Doc;
use crate::printer::Printer;

impl Printer<'_> {
    /// The items that end an implementation.
    pub fn boundary(&mut self, _file: FileId) -> Vec<Doc> {
        Vec::new()
    }
}
