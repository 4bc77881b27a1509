// An icon beside each definition, for its status.

import { type DecorationOptions, type Disposable, MarkdownString, Range, Uri, window, workspace } from "vscode";
import { Marks } from "./marks";
import { type DefinitionStatus, type FileStatus, STATUS_MEANINGS } from "./protocol";

function markOf({ range: { start, end }, status }: DefinitionStatus): DecorationOptions {
  return {
    range: new Range(start.line, start.character, end.line, end.character),
    hoverMessage: new MarkdownString(`**${status}**: ${STATUS_MEANINGS[status]}`),
  };
}

export class Gutter implements Disposable {
  private readonly icons = new Map<string, Marks>();

  constructor(extension: Uri) {
    for (const status of Object.keys(STATUS_MEANINGS)) {
      const gutterIconPath = Uri.joinPath(extension, "media", `${status}.svg`);
      this.icons.set(status, new Marks(window.createTextEditorDecorationType({ gutterIconPath, gutterIconSize: "contain" })));
    }
  }

  show({ uri, version, definitions }: FileStatus): void {
    const file = Uri.parse(uri).toString();
    const document = workspace.textDocuments.find((open) => open.uri.toString() === file);
    if (!document || document.version !== version) return;
    for (const [status, marks] of this.icons) {
      marks.set(document, definitions.filter((definition) => definition.status === status).map(markOf));
    }
  }

  clear(): void {
    for (const marks of this.icons.values()) marks.clear();
  }

  dispose(): void {
    for (const marks of this.icons.values()) marks.dispose();
  }
}
