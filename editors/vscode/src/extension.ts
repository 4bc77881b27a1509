// Connects the server to the parts of the window that show its results.

import { commands, type ExtensionContext, type TextDocument, window, workspace } from "vscode";
import { claimProjectFiles } from "./claim";
import { GhostDimmer } from "./ghost";
import { GOAL_VIEW, GoalView } from "./goal-view";
import { Gutter } from "./gutter";
import { LANGUAGE } from "./protocol";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const gutter = new Gutter(context.extensionUri);
  const ghosts = new GhostDimmer();
  const goals = new GoalView(context.extensionUri, (editor, cancel) => server.goalAt(editor, cancel));
  const server: Server = new Server({
    onStatus(status) {
      gutter.show(status);
      goals.refresh();
    },
    onTokens(document, tokens, legend) {
      ghosts.dim(document, tokens, legend);
    },
    onStop() {
      gutter.clear();
      goals.refresh();
    },
  });

  // A window with no Refrain file in it starts no server, and shows no goal view.
  const startFor = (document: TextDocument): void => {
    if (document.languageId === LANGUAGE && !running) {
      running = server;
      void commands.executeCommand("setContext", "refrain.isUsed", true);
      void server.restart();
    }
  };

  context.subscriptions.push(
    gutter,
    ghosts,
    goals,
    window.registerWebviewViewProvider(GOAL_VIEW, goals),
    commands.registerCommand("refrain.showGoal", () => commands.executeCommand(`${GOAL_VIEW}.focus`, { preserveFocus: true })),
    commands.registerCommand("refrain.restart", () => running?.restart()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("refrain.path") && running?.restart()),
    workspace.onDidOpenTextDocument(startFor),
    claimProjectFiles(),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
