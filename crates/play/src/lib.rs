//! `refrain play`: a page with an editor, and the server behind it.
//!
//! The server (`server.rs`) never touches a program. It hands each question to a worker process
//! (`lane.rs`), which has limits and can be killed (`worker.rs`), and `answers` does the work there.

mod answers;
mod errors;
mod examples;
mod guard;
mod lane;
mod library;
mod limits;
mod prose;
mod question;
mod server;
mod worker;

pub use lane::Workers;
pub use server::Server;
pub use worker::work;
