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
import { goalPage } from "./goal-page";
import { type Goal, LANGUAGE } from "./protocol";

export const GOAL_VIEW = "refrain.goal";

/** Long enough that a held arrow key asks once. */
const PAUSE_MS = 60;

type Ask = (editor: TextEditor, cancel: CancellationToken) => Promise<Goal | null>;

export class GoalView implements WebviewViewProvider, Disposable {
  private view: WebviewView | undefined;
  private pause: NodeJS.Timeout | undefined;
  private question: CancellationTokenSource | undefined;
  private readonly media: Uri;
  private readonly subscriptions: Disposable;

  constructor(
    extension: Uri,
    private readonly ask: Ask,
  ) {
    this.media = Uri.joinPath(extension, "media");
    this.subscriptions = Disposable.from(
      window.onDidChangeActiveTextEditor(this.refresh),
      window.onDidChangeTextEditorSelection(this.refresh),
    );
  }

  resolveWebviewView(view: WebviewView): void {
    this.view = view;
    view.webview.options = { enableScripts: false, localResourceRoots: [this.media] };
    view.onDidChangeVisibility(this.refresh);
    view.onDidDispose(() => (this.view = undefined));
    this.refresh();
  }

  readonly refresh = (): void => {
    this.abandon();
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
    const view = this.view;
    if (!view?.visible) return;
    const editor = window.activeTextEditor;
    // A request fails when an edit overtakes it, and the statuses of that edit then ask again.
    const goal = editor?.document.languageId === LANGUAGE ? await this.ask(editor, cancel).catch(() => null) : null;
    if (cancel.isCancellationRequested || view !== this.view) return;
    const { webview } = view;
    webview.html = goalPage(goal, webview.asWebviewUri(Uri.joinPath(this.media, "goal.css")).toString(), webview.cspSource);
  }
}
