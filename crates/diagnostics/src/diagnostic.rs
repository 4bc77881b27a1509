//! An error or a warning, as data. Each stage words its own.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// What went wrong. The discriminant is the first digit of every [`Code`] of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Syntax = 1,
    Type = 2,
    Mode = 3,
    /// The counterexample was run, and broke the specification.
    Refuted = 4,
    Unproved = 5,
    Termination = 6,
    Trust = 7,
    Unsupported = 8,
    Limit = 9,
}

/// `Code(Kind::Refuted, 1)` is shown as `R0401`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub Kind, pub u8);

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "R{:02}{:02}", self.0 as u8, self.1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The place that the diagnostic is reported at. It is underlined even without a label.
    pub span: Span,
    pub labels: Vec<Label>,
    /// Whole lines, shown under the source as they are.
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The top-level definition that it belongs to.
    pub definition: Option<String>,
    /// Values in source syntax, by parameter name.
    pub counterexample: Option<IndexMap<String, String>>,
    /// The values that the counterexample's run met, each at the code that gave it.
    pub trace: Vec<Label>,
}

impl Diagnostic {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            code,
            message: message.into(),
            span,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            definition: None,
            counterexample: None,
            trace: Vec::new(),
        }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn note(mut self, line: impl Into<String>) -> Diagnostic {
        self.notes.push(line.into());
        self
    }

    pub fn help(mut self, advice: impl Into<String>) -> Diagnostic {
        self.help = Some(advice.into());
        self
    }

    pub fn kind(&self) -> Kind {
        self.code.0
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
