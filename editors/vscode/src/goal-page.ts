// The script inside the goal view. It draws each goal that it is sent.

import type { Goal } from "./protocol";

declare function acquireVsCodeApi(): { postMessage(message: "ready"): void };

/** Strings become text nodes, and are never read as HTML. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function list(className: string, formulas: string[], whenEmpty: string): HTMLElement {
  if (formulas.length === 0) return element("p", whenEmpty);
  return Object.assign(element("ul", ...formulas.map((formula) => element("li", formula))), { className });
}

function describe(goal: Goal | null): HTMLElement[] {
  if (!goal) return [element("p", "Put the cursor in a definition to see what is known there, and what must be proved.")];
  return [
    element("h1", goal.definition),
    element("h2", "Known"),
    list("facts", goal.facts, "Nothing yet."),
    element("h2", "To prove"),
    list("goals", goal.goals, "Nothing here."),
  ];
}

window.addEventListener("message", ({ data }: MessageEvent<{ goal: Goal | null }>) => {
  document.body.replaceChildren(...describe(data.goal));
});
acquireVsCodeApi().postMessage("ready");
