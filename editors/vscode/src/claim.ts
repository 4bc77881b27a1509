// Makes Refrain the language of the files in a Refrain project. OCaml has the same suffixes, and keeps all other files.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Disposable, languages, type TextDocument, workspace } from "vscode";
import { LANGUAGE } from "./protocol";

const MANIFEST = "refrain.toml";

function isInProject(path: string): boolean {
  const folder = dirname(path);
  return folder !== path && (existsSync(join(folder, MANIFEST)) || isInProject(folder));
}

function isRefrain({ uri }: TextDocument): boolean {
  return uri.scheme === "file" && /\.mli?$/.test(uri.path) && isInProject(uri.fsPath);
}

export function claimProjectFiles(): Disposable {
  // Each file is claimed once, so a language that the user picks afterwards stays.
  const formerLanguages = new WeakMap<TextDocument, string>();

  const reconsider = (document: TextDocument): void => {
    const former = formerLanguages.get(document);
    const belongs = isRefrain(document);
    if (belongs && former === undefined) {
      formerLanguages.set(document, document.languageId);
      void languages.setTextDocumentLanguage(document, LANGUAGE);
    } else if (!belongs && former !== undefined) {
      formerLanguages.delete(document);
      void languages.setTextDocumentLanguage(document, former);
    }
  };
  const reconsiderAll = (): void => {
    workspace.textDocuments.forEach(reconsider);
  };

  reconsiderAll();
  const manifests = workspace.createFileSystemWatcher(`**/${MANIFEST}`);
  return Disposable.from(
    manifests,
    manifests.onDidCreate(reconsiderAll),
    manifests.onDidDelete(reconsiderAll),
    workspace.onDidOpenTextDocument(reconsider),
  );
}
