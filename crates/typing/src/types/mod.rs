//! Types as they are written and declared.

mod constructors;
mod declare;
pub mod kind_instances;
pub mod kinds;
pub mod logical;
pub mod modes;
mod variance;
mod written;

pub use declare::distinct;
pub use written::Written;
