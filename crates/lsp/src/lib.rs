//! The language server. It only translates and schedules: `driver`, `ide` and `fix` do the work.
//!
//! `server.rs` is the main loop, and `checker.rs` decides what is checked when.

mod answers;
mod capabilities;
mod check;
mod checker;
mod editor;
mod errors;
mod features;
mod input;
mod library;
mod lines;
mod output;
mod publisher;
mod questions;
mod server;
mod uri;
mod view;
mod worker;

use std::io::{self, BufReader, Read, Write};
use std::mem::ManuallyDrop;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::mpsc::channel;

use output::Output;
use server::{Event, Events, Server};

/// Talks to an editor, and gives the status that the process should exit with. Proofs are shared
/// with the command line through `cache`.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    cache: Option<PathBuf>,
) -> io::Result<i32> {
    let (events, queue) = channel();
    let output = Output::to_stream(output);
    // Exiting need not wait for the teardown of every analysis.
    let mut server = ManuallyDrop::new(Server::new(cache, events.clone(), output)?);
    worker::spawn("reader", move || read_messages(input, &events))?;
    let main_loop = worker::spawn("server", move || server.run(&queue))?;
    Ok(main_loop.join().unwrap_or_else(|panic| resume_unwind(panic)))
}

fn read_messages(input: impl Read, events: &Events) {
    let mut input = BufReader::new(input);
    while let Some(message) = input::next_message(&mut input) {
        _ = events.send(message.map_or_else(Event::Unreadable, Event::Message));
    }
    _ = events.send(Event::EndOfInput);
}
