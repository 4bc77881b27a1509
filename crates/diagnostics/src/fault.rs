//! Work that cannot go on, for a bug in Refrain or for a limit, and the definition that it was about.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::{Cancelled, Span};

thread_local!(static CURRENT: RefCell<Option<Topic>> = const { RefCell::new(None) });

/// A definition that is being worked on.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub span: Span,
    pub name: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    /// The innermost one, if there was any.
    pub topic: Option<Topic>,
    /// It came from [`exceed_limit`], and not from a panic.
    pub is_limit: bool,
}

struct Exceeded(String);

/// Runs `work`, and has a fault in it blamed on this definition.
pub fn working_on<T>(span: Span, name: Option<&str>, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.replace(Some(Topic { span, name: name.map(String::from) }));
    // If it unwinds, the topic is left for `catch_fault` to find.
    let result = work();
    CURRENT.set(outer);
    result
}

pub fn current_topic() -> Option<Topic> {
    CURRENT.with_borrow(Clone::clone)
}

/// Abandons the work on a definition that has grown too large. It unwinds, so no stage can take it
/// for an answer.
pub fn exceed_limit(reason: String) -> ! {
    resume_unwind(Box::new(Exceeded(reason)))
}

/// Turns a panic or an exceeded limit into a value, and lets a cancellation through.
pub fn catch_fault<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    let outer = CURRENT.take();
    let result = catch_unwind(AssertUnwindSafe(work));
    let topic = CURRENT.replace(outer);
    result.map_err(|payload| match payload.downcast::<Exceeded>() {
        Ok(exceeded) => Fault { message: exceeded.0, topic, is_limit: true },
        Err(payload) if payload.is::<Cancelled>() => resume_unwind(payload),
        Err(payload) => Fault { message: message_of(&*payload).into(), topic, is_limit: false },
    })
}

/// As [`catch_fault`], for a caller that needs only the message.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_fault(work).map_err(|fault| fault.message)
}

fn message_of(panic: &dyn Any) -> &str {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("panic")
}
