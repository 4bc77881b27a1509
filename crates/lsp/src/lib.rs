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
mod library;
mod lines;
mod output;
mod publisher;
mod questions;
mod server;
mod uri;
mod view;
mod worker;

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::mem::ManuallyDrop;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::mpsc::channel;

use lsp_server::Message;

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
    loop {
        _ = events.send(match Message::read(&mut input) {
            Ok(Some(message)) => Event::Message(message),
            Err(why) if why.kind() == ErrorKind::InvalidData => Event::Unreadable(why),
            Ok(None) | Err(_) => break,
        });
    }
    _ = events.send(Event::EndOfInput);
}
