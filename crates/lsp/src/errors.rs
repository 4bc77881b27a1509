//! Why a request gets no result.

use std::fmt::Display;

use lsp_server::{ErrorCode, ResponseError};

pub type Answer<T> = Result<T, ResponseError>;

fn error(code: ErrorCode, message: impl Display) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub fn unreadable(why: impl Display) -> ResponseError {
    error(ErrorCode::ParseError, format!("a message cannot be read: {why}"))
}

pub fn not_a_message() -> ResponseError {
    error(ErrorCode::InvalidRequest, "a message is no request, response or notification")
}

pub fn not_initialized() -> ResponseError {
    error(ErrorCode::ServerNotInitialized, "`initialize` must come first")
}

pub fn already_initialized() -> ResponseError {
    error(ErrorCode::InvalidRequest, "`initialize` has been sent before")
}

pub fn shut_down() -> ResponseError {
    error(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`")
}

pub fn unknown_method(method: &str) -> ResponseError {
    error(ErrorCode::MethodNotFound, format!("Refrain has no method `{method}`"))
}

pub fn unknown_command(command: &str) -> ResponseError {
    error(ErrorCode::InvalidParams, format!("Refrain has no command `{command}`"))
}

pub fn malformed(why: impl Display) -> ResponseError {
    error(ErrorCode::InvalidParams, format!("the parameters are malformed: {why}"))
}

pub fn not_open(uri: &str) -> ResponseError {
    error(ErrorCode::InvalidParams, format!("`{uri}` is not open"))
}

pub fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the request was cancelled")
}

pub fn overtaken() -> ResponseError {
    error(ErrorCode::ContentModified, "the text has changed since the request")
}

pub fn refused(why: impl Display) -> ResponseError {
    error(ErrorCode::RequestFailed, why)
}

pub fn crashed(message: &str) -> ResponseError {
    error(ErrorCode::InternalError, internal_error("a request", message))
}

pub fn internal_error(subject: &str, message: &str) -> String {
    format!(
        "internal error in {subject}: {message}\n\
         This is a bug in Refrain, and says nothing about your program."
    )
}
