// The results of Run and of Test.

import h from "crelt";
import { type Child, failure, remark } from "../dom";
import type { Editor } from "../editor/editor";
import type { Property } from "../protocol";
import { ask } from "../server";
import { findings } from "./findings";

const OUTCOMES = { passed: "passed", failed: "failed", not_run: "not run", no_valid_case: "no valid input" };

export async function runView(editor: Editor, isProved: boolean, input: string, signal: AbortSignal): Promise<Child[]> {
  const ran = await ask(editor.program(), "run", { monitor: !isProved, input }, signal);
  const output = (channel: "stdout" | "stderr"): Child =>
    ran[channel] ? h("pre", { class: channel }, ran[channel]) : null;
  const isSilent = ran.status === 0 && !ran.stdout && !ran.stderr;
  const manner = isProved ? "" : " It is not proved, so its contracts were checked as it ran.";
  return [
    ran.overflowed ? failure("It printed too much, and was stopped.") : null,
    output("stdout"),
    output("stderr"),
    ...findings(editor, ran.findings),
    ran.status === null ? null : remark(`It ended with status ${String(ran.status)}.${manner}`),
    isSilent ? remark('It printed nothing. Add a line such as `let () = print_endline "hello"`.') : null,
  ];
}

export async function testView(editor: Editor, signal: AbortSignal): Promise<Child[]> {
  const { properties, findings: found } = await ask(editor.program(), "test", {}, signal);
  const titles = ["Specification", "Result", "Inputs", "Discarded", "Cut off"].map((title) => h("th", title));
  return [
    properties.length ? h("table", h("tr", titles), properties.map(row)) : remark("There is no specification to test."),
    ...findings(editor, found),
  ];
}

function row({ name, outcome, reason, cases, discarded, cut_off }: Property): HTMLElement {
  const why = reason ?? (outcome === "failed" && cases === 0 ? "refuted by the verifier" : null);
  const result = h("td", { class: outcome }, OUTCOMES[outcome], why && `: ${why}`);
  const counts = [cases, discarded, cut_off].map((count) => h("td", String(count)));
  return h("tr", h("td", h("code", name)), result, counts);
}
