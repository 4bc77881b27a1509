// Errors and warnings as cards, wherever they come from.

import h from "crelt";
import { button, type Child, failure, fill, sentence } from "../dom";
import type { Editor } from "../editor/editor";
import { coloured } from "../editor/language";
import { prose } from "../prose";
import type { Findings, Label, Problem, Range } from "../protocol";
import { fetchLibrary } from "../server";
import { figure } from "./pictures";

const LONGEST_QUOTE = 60;

/** A place in the library cannot be opened, so it is only named. */
export function placeLink(editor: Editor, at: Range): HTMLElement {
  const names = editor.names();
  const isOwn = names.includes(at.file);
  const text = isOwn && names.length === 1 ? `line ${String(at.line)}` : `${at.file}:${String(at.line)}`;
  const reveal = (): void => {
    editor.reveal(at);
  };
  return isOwn ? button(text, reveal, { class: "place" }) : h("span", { class: "place" }, text);
}

export function quoted(quote: string): HTMLElement {
  return coloured(quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}…` : quote);
}

export function findings(
  editor: Editor,
  { problems, crashes }: Findings,
  more?: (problem: Problem) => Child[],
): Child[] {
  return [
    ...crashes.map((crash) => failure(`This is a bug in Refrain, and says nothing about your program: ${crash}`)),
    ...problems.map((problem) => card(editor, problem, more?.(problem) ?? [])),
  ];
}

function card(editor: Editor, problem: Problem, more: Child[]): HTMLElement {
  const { severity, kind, code, message, at, labels, notes, help, pictures } = problem;
  const label = (it: Label): HTMLElement =>
    h("li", placeLink(editor, it.at), " ", quoted(it.quote), " ", sentence(it.message));
  return h(
    "article",
    { class: `problem ${severity} ${kind}` },
    h("h3", sentence(message), " ", h("span", { class: "code" }, code), labels.length ? null : placeLink(editor, at)),
    notes.length ? h("pre", { class: "notes" }, notes.join("\n")) : null,
    pictures.length ? h("div", { class: "pictures" }, pictures.map(figure)) : null,
    h("ul", labels.map(label)),
    help === null ? null : h("p", "Help: ", sentence(help)),
    more,
    explanation(code),
  );
}

function explanation(code: string): HTMLElement {
  const text = h("div");
  const details = h("details", h("summary", `What ${code} means`), text);
  const show = async (): Promise<void> => {
    fill(text, prose((await fetchLibrary()).explanations[code] ?? ""));
  };
  details.addEventListener("toggle", () => void show(), { once: true });
  return details;
}
