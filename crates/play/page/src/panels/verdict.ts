// The result of a check: its problems, with fixes on request, and each definition's status.

import h from "crelt";
import { button, type Child, fill, present, remark, sentence } from "../dom";
import type { Editor } from "../editor/editor";
import type { Definition, Problem, Verdict } from "../protocol";
import { ask } from "../server";
import { statusSign } from "../status";
import { findings } from "./findings";

const FIXABLE = ["refuted", "unproved", "termination"];

/** The signal is aborted by the next edit, which makes every fix out of date. */
export function verdictView(editor: Editor, verdict: Verdict, signal: AbortSignal): Child[] {
  const isSolved = verdict.accepted && editor.program().exercise !== undefined;
  const definition = ({ name, at, status }: Definition): HTMLElement => {
    const reveal = (): void => {
      editor.reveal(at);
    };
    return h("li", button(h("span", statusSign(status), " ", name), reveal));
  };
  const more = (problem: Problem): Child[] => [
    FIXABLE.includes(problem.kind) ? fixFinder(editor, problem, signal) : null,
  ];
  return [
    isSolved ? h("p", { class: "success" }, "Solved: your code meets the interface, for every input.") : null,
    ...findings(editor, verdict.findings, more),
    h("ul", { class: "definitions", "aria-label": "Definitions" }, verdict.definitions.map(definition)),
  ];
}

function fixFinder(editor: Editor, { at }: Problem, signal: AbortSignal): HTMLElement {
  const element = h("div", { class: "fixes", tabindex: "-1" });
  const search = async (): Promise<Child[]> => {
    const fixes = (await ask(editor.program(), "fixes", { at: { file: at.file, offset: at.start } }, signal)) ?? [];
    const offers = fixes.map((fix) =>
      button(h("span", sentence(fix.title)), () => {
        if (!signal.aborted) editor.apply(fix);
      }),
    );
    return offers.length ? offers : [remark("No fix was found.")];
  };
  const start = (): void => {
    element.focus();
    fill(element, remark("Looking…"));
    void present(element, signal, search);
  };
  fill(element, button("Look for a fix", start));
  return element;
}
