// Decorations that belong to a document. VS Code keeps them by editor, and forgets them when a tab is hidden.

import { type DecorationOptions, Disposable, type TextDocument, type TextEditor, type TextEditorDecorationType, window, workspace } from "vscode";

export class Marks implements Disposable {
  private readonly byDocument = new Map<TextDocument, DecorationOptions[]>();
  private readonly subscriptions: Disposable;

  constructor(private readonly type: TextEditorDecorationType) {
    this.subscriptions = Disposable.from(
      type,
      window.onDidChangeVisibleTextEditors((editors) => {
        for (const editor of editors) this.draw(editor);
      }),
      workspace.onDidCloseTextDocument((document) => {
        this.set(document, []);
        this.byDocument.delete(document);
      }),
    );
  }

  set(document: TextDocument, marks: DecorationOptions[]): void {
    this.byDocument.set(document, marks);
    for (const editor of window.visibleTextEditors) {
      if (editor.document === document) this.draw(editor);
    }
  }

  clear(): void {
    for (const document of this.byDocument.keys()) this.set(document, []);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(editor: TextEditor): void {
    const marks = this.byDocument.get(editor.document);
    if (marks) editor.setDecorations(this.type, marks);
  }
}
