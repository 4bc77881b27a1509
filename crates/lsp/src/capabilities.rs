//! What each side can do.

use serde_json::{Value, json};

use crate::features::{ACTION_KINDS, DESCRIBE_GOAL, legend};
use crate::lines::Encoding;

/// The first is the cheapest for the server, and the second is the protocol's default.
const ENCODINGS: [(Encoding, &str); 3] =
    [(Encoding::Utf8, "utf-8"), (Encoding::Utf16, "utf-16"), (Encoding::Utf32, "utf-32")];

/// Those of the client's capabilities that make a difference.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub related_information: bool,
    pub markdown_hovers: bool,
    pub markdown_completions: bool,
    pub markdown_signatures: bool,
    pub parameter_offsets: bool,
    pub no_active_parameter: bool,
    pub prepares_renames: bool,
    /// Without this, a code action can only be a command.
    pub action_literals: bool,
    pub nested_symbols: bool,
    pub versioned_edits: bool,
    pub creates_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
    /// A client with a plug-in turns these two off, and shows statuses and goals in its own way.
    pub status_lenses: bool,
    pub goal_action: bool,
}

impl Abilities {
    /// Reads the parameters of `initialize`.
    pub fn of(params: &Value) -> Abilities {
        let get = |path: &str| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let has = |path| get(path) == true;
        let lists = |path, item: &str| {
            get(path).as_array().is_some_and(|list| list.iter().any(|it| it == item))
        };
        let prefers_markdown = |path| get(path)[0] == "markdown";
        let offered = ENCODINGS.iter().find(|it| lists("/general/positionEncodings", it.1));
        let versioned_edits = has("/workspace/workspaceEdit/documentChanges");
        let status_lenses = params["initializationOptions"]["statusLenses"] != false;
        Abilities {
            encoding: offered.map_or(Encoding::Utf16, |it| it.0),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            markdown_hovers: prefers_markdown("/textDocument/hover/contentFormat"),
            markdown_completions: prefers_markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            markdown_signatures: prefers_markdown(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
            parameter_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            no_active_parameter: has(
                "/textDocument/signatureHelp/signatureInformation/noActiveParameterSupport",
            ),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            action_literals: get("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits,
            creates_files: versioned_edits
                && lists("/workspace/workspaceEdit/resourceOperations", "create"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            status_lenses,
            goal_action: status_lenses && get("/workspace/executeCommand").is_object(),
        }
    }

    /// The result of `initialize`.
    pub fn greeting(&self) -> Value {
        const INCREMENTAL: u8 = 2;
        let encoding = ENCODINGS.iter().find(|it| it.0 == self.encoding).map(|it| it.1);
        let mut capabilities = json!({
            "positionEncoding": encoding,
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "declarationProvider": true,
            "implementationProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "completionProvider": { "triggerCharacters": [".", "~", "?", "@"] },
            "signatureHelpProvider": { "triggerCharacters": [" ", "("] },
            "semanticTokensProvider": { "legend": legend(), "full": true },
            "inlayHintProvider": true,
            "codeActionProvider": true,
        });
        if self.prepares_renames {
            capabilities["renameProvider"] = json!({ "prepareProvider": true });
        }
        if self.action_literals {
            capabilities["codeActionProvider"] = json!({ "codeActionKinds": ACTION_KINDS });
        }
        if self.status_lenses {
            capabilities["codeLensProvider"] = json!({});
        }
        if self.goal_action {
            capabilities["executeCommandProvider"] = json!({ "commands": [DESCRIBE_GOAL] });
        }
        let server = json!({ "name": "refrain", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": server })
    }
}

/// The parameters of the request to watch the files that a project is made of.
pub fn watchers() -> Value {
    let watchers =
        ["**/*.ml", "**/*.mli", "**/refrain.toml"].map(|it| json!({ "globPattern": it }));
    json!({ "registrations": [{
        "id": "sources",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": watchers },
    }] })
}
