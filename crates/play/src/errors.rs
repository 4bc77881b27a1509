//! Why a request got no answer, in words for the page to show.

use std::time::Duration;
use std::{fmt, io};

use hyper::StatusCode;

use crate::limits;

pub enum Refusal {
    OtherHost,
    OtherOrigin,
    NotFound,
    NotJson,
    TooLarge,
    TooManyFiles,
    BadFileName(String),
    Malformed(String),
    OutOfTime(Duration),
    LongAnswer,
    WorkerDied,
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

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Refusal::*;
        match self {
            OtherHost => write!(f, "The playground answers only as 127.0.0.1 or localhost."),
            OtherOrigin => write!(f, "The playground answers only its own page."),
            NotFound => write!(f, "There is no such page."),
            NotJson => write!(f, "A question must be sent as application/json."),
            TooLarge => write!(f, "The program is larger than {} MiB.", limits::SIZE >> 20),
            TooManyFiles => write!(f, "The program has more than {} files.", limits::FILES),
            BadFileName(name) => write!(
                f,
                "{name:?} cannot name a file. A name has letters, digits and `_`, ends in .ml or \
                 .mli, and is used once."
            ),
            Malformed(why) => write!(f, "The question is malformed: {why}."),
            OutOfTime(limit) => write!(
                f,
                "Stopped after {} s. `refrain play --timeout SECONDS` allows longer.",
                limit.as_secs()
            ),
            LongAnswer => write!(f, "The answer is larger than {} MiB.", limits::ANSWER >> 20),
            WorkerDied => write!(
                f,
                "Stopped: the work needed more than {} MiB of memory, or else Refrain crashed.",
                limits::MEMORY >> 20
            ),
            NoWorker(why) => write!(f, "Refrain cannot start a process to do the work: {why}."),
        }
    }
}
