// What is known at the cursor, and what must be shown there.

import h from "crelt";
import { type Child, remark } from "../dom";
import type { Editor } from "../editor/editor";
import { coloured } from "../editor/language";
import { ask } from "../server";

export function claims(kind: "facts" | "goals", texts: string[]): HTMLElement {
  const items = texts.map((text) => h("li", coloured(text)));
  return h("ul", { class: kind, "aria-label": kind === "facts" ? "Known" : "To show" }, items);
}

export async function factsView(editor: Editor, signal: AbortSignal): Promise<Child[]> {
  const found = await ask(editor.program(), "facts", { at: editor.cursor() }, signal);
  if (!found) return [remark("Put the cursor in a definition to see what is known there.")];
  const part = (title: string, kind: "facts" | "goals"): Child[] => [
    h("h3", title),
    found[kind].length ? claims(kind, found[kind]) : remark("Nothing"),
  ];
  return [...part("Known", "facts"), ...part("To show", "goals")];
}
