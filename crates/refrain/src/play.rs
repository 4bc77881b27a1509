//! `refrain play`: the playground's server, and the worker processes that it starts.

use std::env;
use std::num::NonZeroU32;
use std::time::Duration;

use clap::Args;
use refrain_play::{Server, Workers};

use crate::{Error, print};

#[derive(Args)]
pub struct Request {
    /// A browser keeps saved work apart for each port; 0 takes any free one
    #[arg(long, default_value_t = 7337)]
    port: u16,
    /// Stop a check, a run or a test after this long
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn play(&Request { port, timeout, worker }: &Request) -> Result<i32, Error> {
    if worker {
        return refrain_play::work().map(|()| 0);
    }
    let server = Server::bind(port)
        .map_err(|why| format!("cannot listen on port {port}: {why}; choose one with --port"))?;
    print(&format!("The playground is at http://{}/ (Ctrl-C stops it)\n", server.address()?))?;
    match server.run(Workers {
        program: env::current_exe()?,
        arguments: &["play", "--worker"],
        timeout: Duration::from_secs(timeout.get().into()),
    })? {}
}
