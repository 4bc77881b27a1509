// The view that shows what is known, and what must be proved, at the cursor.

import {
  type CancellationToken,
  CancellationTokenSource,
  Disposable,
  type TextEditor,
  Uri,
  type WebviewView,
  type WebviewViewProvider,
  window,
} from "vscode";
import { type Goal, LANGUAGE } from "./protocol";

export const GOAL_VIEW = "refrain.goal";

/** Long enough that a held arrow key asks once. */
const PAUSE_MS = 60;

type Ask = (editor: TextEditor, cancel: CancellationToken) => Promise<Goal | null>;

export class GoalView implements WebviewViewProvider, Disposable {
  private view: WebviewView | undefined;
  private pause: NodeJS.Timeout | undefined;
  private question: CancellationTokenSource | undefined;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly extension: Uri,
    private readonly ask: Ask,
  ) {
    this.subscriptions = Disposable.from(
      window.onDidChangeActiveTextEditor(this.refresh),
      window.onDidChangeTextEditorSelection(this.refresh),
    );
  }

  resolveWebviewView(view: WebviewView): void {
    this.view = view;
    const { webview } = view;
    const address = (path: string): string => webview.asWebviewUri(Uri.joinPath(this.extension, path)).toString();
    webview.options = { enableScripts: true, localResourceRoots: [this.extension] };
    // The page loads each time that the view is shown, and says when it is ready.
    webview.onDidReceiveMessage(this.refresh);
    webview.html = `<!DOCTYPE html>
      <meta http-equiv="Content-Security-Policy" content="default-src ${webview.cspSource}">
      <link rel="stylesheet" href="${address("media/goal.css")}">
      <script defer src="${address("dist/goal-page.js")}"></script>`;
    view.onDidDispose(() => (this.view = undefined));
  }

  readonly refresh = (): void => {
    this.abandon();
    if (!this.view?.visible) return;
    const { token } = (this.question = new CancellationTokenSource());
    this.pause = setTimeout(() => void this.update(token), PAUSE_MS);
  };

  dispose(): void {
    this.abandon();
    this.subscriptions.dispose();
  }

  private abandon(): void {
    clearTimeout(this.pause);
    this.question?.cancel();
  }

  private async update(cancel: CancellationToken): Promise<void> {
    const editor = window.activeTextEditor;
    // A request fails when an edit overtakes it, and the statuses of that edit then ask again.
    const goal = editor?.document.languageId === LANGUAGE ? await this.ask(editor, cancel).catch(() => null) : null;
    if (!cancel.isCancellationRequested) await this.view?.webview.postMessage({ goal });
  }
}
