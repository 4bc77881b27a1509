//! Why a request got no answer, in words for the page to show.

use std::io;
use std::time::Duration;

use hyper::StatusCode;

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The playground answers only as 127.0.0.1 or localhost.")]
    OtherHost,
    #[error("The playground answers only its own page.")]
    OtherOrigin,
    #[error("There is no such page.")]
    NotFound,
    #[error("A question must be sent as application/json.")]
    NotJson,
    #[error("The program is larger than {} MiB.", limits::SIZE >> 20)]
    TooLarge,
    #[error("The program has more than {} files.", limits::FILES)]
    TooManyFiles,
    #[error(
        "{0:?} cannot name a file. A name has letters, digits and `_`, ends in .ml or .mli, and is \
         used once."
    )]
    BadFileName(String),
    #[error("The question is malformed: {0}.")]
    Malformed(String),
    #[error("Stopped after {} s. `refrain play --timeout SECONDS` allows longer.", .0.as_secs())]
    OutOfTime(Duration),
    #[error("The answer is larger than {} MiB.", limits::ANSWER >> 20)]
    LongAnswer,
    #[error(
        "Stopped: the work needed more than {} MiB of memory, or else Refrain crashed.",
        limits::MEMORY >> 20
    )]
    WorkerDied,
    #[error("Refrain cannot start a process to do the work: {0}.")]
    NoWorker(io::Error),
}

impl Refusal {
    pub fn status(&self) -> StatusCode {
        use Refusal::*;
        match self {
            OtherHost | OtherOrigin => StatusCode::FORBIDDEN,
            NotFound => StatusCode::NOT_FOUND,
            NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            TooLarge | TooManyFiles => StatusCode::PAYLOAD_TOO_LARGE,
            BadFileName(_) | Malformed(_) => StatusCode::BAD_REQUEST,
            OutOfTime(_) | LongAnswer | WorkerDied => StatusCode::UNPROCESSABLE_ENTITY,
            NoWorker(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}
