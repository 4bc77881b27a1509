//! The editor's features, on short programs with a cursor in them.

mod completion;
mod examples;
mod fixture;
mod hover;
mod navigation;
mod outline;
mod rename;
mod signature_help;
