// The program as plain OCaml, without its specifications and proofs.

import h from "crelt";
import { type Child, remark } from "../dom";
import type { Editor } from "../editor/editor";
import { codeBlock } from "../editor/language";
import { ask } from "../server";
import { findings } from "./findings";

export async function erasedView(editor: Editor, signal: AbortSignal): Promise<Child[]> {
  const { files, findings: errors } = await ask(editor.program(), "erase", {}, signal);
  if (errors.problems.length) return findings(editor, errors);
  const file = files.find(({ name }) => name === editor.current);
  return file
    ? [h("h3", h("code", file.name), " as OCaml"), codeBlock(file.text)]
    : [remark("Once the program has no error, this shows it as the plain OCaml that `refrain build` writes.")];
}
