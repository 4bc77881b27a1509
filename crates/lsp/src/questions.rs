//! The requests that are about programs: what each one waits for, and what answers it.

use lsp_types::request::{self as lsp, Request};
use lsp_types::{CodeActionParams, ExecuteCommandParams, Range, TextDocumentPositionParams};
use refrain_diagnostics::{Cancel, FileId};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::capabilities::Abilities;
use crate::errors::{self, Answer};
use crate::features;
use crate::view::View;

pub enum Question {
    Document(DocumentQuestion),
    /// For the symbols that match this, in every open project.
    Symbols(String),
}

pub struct DocumentQuestion {
    pub uri: String,
    pub need: Need,
    pub delivery: Delivery,
    pub answer: Answerer,
}

type Answerer = Box<dyn FnOnce(&View, FileId, &Cancel) -> Answer<Value> + Send>;

/// What must be known, of the current text, before there is an answer.
#[derive(Clone, Copy)]
pub enum Need {
    TypesOfFile,
    TypesOfProject,
    /// An error in this range, or else every verdict.
    ErrorIn(Range),
    Verdicts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    AtOnce,
    /// It checks trial edits, which is too slow for the main loop.
    FromWorker,
    /// The answer is a text for the user to see.
    AsMessage,
}

impl Question {
    pub fn parse(method: &str, params: Value, abilities: &Abilities) -> Answer<Question> {
        use Need::{TypesOfFile, TypesOfProject, Verdicts};
        // A client that cannot be told to ask again must get the last word the first time.
        let eventually = |can_refresh| if can_refresh { TypesOfFile } else { Verdicts };
        let question = match method {
            lsp::HoverRequest::METHOD => ask(params, TypesOfFile, features::hover)?,
            lsp::Completion::METHOD => ask(params, TypesOfFile, features::completions)?,
            lsp::SignatureHelpRequest::METHOD => ask(params, TypesOfFile, features::signature)?,
            lsp::GotoDefinition::METHOD => ask(params, TypesOfProject, features::definition)?,
            lsp::GotoDeclaration::METHOD => ask(params, TypesOfProject, features::declaration)?,
            lsp::GotoImplementation::METHOD => {
                ask(params, TypesOfProject, features::implementation)?
            }
            lsp::References::METHOD => ask(params, TypesOfProject, features::references)?,
            lsp::DocumentHighlightRequest::METHOD => {
                ask(params, TypesOfFile, features::highlights)?
            }
            lsp::DocumentSymbolRequest::METHOD => ask(params, TypesOfFile, features::symbols)?,
            lsp::SemanticTokensFullRequest::METHOD => ask(params, TypesOfFile, features::tokens)?,
            "refrain/goal" => ask(params, TypesOfFile, features::goal)?,
            lsp::InlayHintRequest::METHOD => {
                ask(params, eventually(abilities.refreshes_hints), features::hints)?
            }
            lsp::CodeLensRequest::METHOD => {
                ask(params, eventually(abilities.refreshes_lenses), features::lenses)?
            }
            lsp::PrepareRenameRequest::METHOD => {
                question(params, TypesOfProject, Delivery::AtOnce, |view, file, params, _| {
                    features::prepare_rename(view, file, params)
                })?
            }
            lsp::Rename::METHOD => {
                question(params, TypesOfProject, Delivery::FromWorker, |view, file, params, _| {
                    features::rename(view, file, params)
                })?
            }
            lsp::CodeActionRequest::METHOD => {
                let need = Need::ErrorIn(decode::<CodeActionParams>(params.clone())?.range);
                question(params, need, Delivery::FromWorker, |view, file, params, cancel| {
                    Ok(features::actions(view, file, params, cancel))
                })?
            }
            lsp::ExecuteCommand::METHOD => command(decode(params)?)?,
            lsp::WorkspaceSymbolRequest::METHOD => {
                return Ok(Question::Symbols(
                    decode::<lsp_types::WorkspaceSymbolParams>(params)?.query,
                ));
            }
            _ => return Err(errors::unknown_method(method)),
        };
        Ok(Question::Document(question))
    }
}

pub fn decode<P: DeserializeOwned>(params: Value) -> Answer<P> {
    serde_json::from_value(params).map_err(errors::malformed)
}

fn command(params: ExecuteCommandParams) -> Answer<DocumentQuestion> {
    if params.command != features::DESCRIBE_GOAL {
        return Err(errors::unknown_command(&params.command));
    }
    let place = params.arguments.into_iter().next().unwrap_or_default();
    let describe = |view: &View, file, place: TextDocumentPositionParams, _: &Cancel| {
        Ok(features::describe_goal(view, file, place))
    };
    question(place, Need::TypesOfFile, Delivery::AsMessage, describe)
}

/// A question that is quick to answer, and is never refused.
fn ask<P: DeserializeOwned + Send + 'static, R: Serialize + 'static>(
    params: Value,
    need: Need,
    answer: fn(&View, FileId, P) -> R,
) -> Answer<DocumentQuestion> {
    question(params, need, Delivery::AtOnce, move |view, file, it, _| Ok(answer(view, file, it)))
}

fn question<P: DeserializeOwned + Send + 'static, R: Serialize>(
    params: Value,
    need: Need,
    delivery: Delivery,
    answer: impl FnOnce(&View, FileId, P, &Cancel) -> Answer<R> + Send + 'static,
) -> Answer<DocumentQuestion> {
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default().to_owned();
    let params = decode(params)?;
    let answer: Answerer =
        Box::new(move |view, file, cancel| Ok(json!(answer(view, file, params, cancel)?)));
    Ok(DocumentQuestion { uri, need, delivery, answer })
}
