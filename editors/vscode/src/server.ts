// Starts, stops and questions `refrain lsp`.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type CancellationToken, commands, type SemanticTokens, type TextDocument, type TextEditor, window, workspace } from "vscode";
import { LanguageClient, type SemanticTokensLegend, State } from "vscode-languageclient/node";
import { type FileStatus, type Goal, goalRequest, LANGUAGE, statusNotification } from "./protocol";

export interface Listener {
  onStatus(status: FileStatus): void;
  onTokens(document: TextDocument, tokens: SemanticTokens, legend: SemanticTokensLegend): void;
  onStop(): void;
}

function configuredProgram(): string {
  const path = workspace.getConfiguration("refrain").get<string>("path")?.trim() || "refrain";
  return path.startsWith("~/") ? join(homedir(), path.slice(2)) : path;
}

async function explainFailure(program: string, error: unknown): Promise<void> {
  const { code, message } = error as NodeJS.ErrnoException;
  const problem = code === "ENOENT" ? `Cannot find the program "${program}".` : `Cannot run "${program} lsp": ${message.trim()}.`;
  const advice = "Install Refrain, or set refrain.path to where it is.";
  if (await window.showErrorMessage(`${problem} ${advice}`, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "refrain.path");
  }
}

export class Server {
  private readonly log = window.createOutputChannel("Refrain", { log: true });
  private client: LanguageClient | undefined;
  /** Restarts take turns, so that two in a row leave one server. */
  private lastRestart = Promise.resolve();

  constructor(private readonly listener: Listener) {}

  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(() => this.stop()).then(() => this.start());
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client ends the process even if it refuses to shut down.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  async goalAt({ document, selection }: TextEditor, cancel: CancellationToken): Promise<Goal | null> {
    if (!this.client?.isRunning()) return null;
    const place = this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
    return this.client.sendRequest(goalRequest, place, cancel);
  }

  private async start(): Promise<void> {
    const program = configuredProgram();
    const cwd = workspace.workspaceFolders?.[0]?.uri.fsPath;
    try {
      // Left to itself, the client would report a missing program as a series of crashes.
      await promisify(execFile)(program, ["lsp", "--help"], { cwd, timeout: 10_000 });
      this.client = this.createClient(program, cwd);
      await this.client.start();
    } catch (error) {
      void explainFailure(program, error);
    }
  }

  private createClient(command: string, cwd: string | undefined): LanguageClient {
    const client: LanguageClient = new LanguageClient(
      "refrain",
      "Refrain",
      { command, args: ["lsp"], options: { cwd } },
      {
        documentSelector: [{ scheme: "file", language: LANGUAGE }],
        initializationOptions: { statusLenses: false },
        outputChannel: this.log,
        middleware: {
          provideDocumentSemanticTokens: async (document, cancel, next) => {
            const version = document.version;
            const tokens = await next(document, cancel);
            const legend = client.initializeResult?.capabilities.semanticTokensProvider?.legend;
            if (tokens && legend && version === document.version) this.listener.onTokens(document, tokens, legend);
            return tokens;
          },
        },
      },
    );
    client.onNotification(statusNotification, (status) => {
      this.listener.onStatus(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.listener.onStop();
    });
    return client;
  }
}
