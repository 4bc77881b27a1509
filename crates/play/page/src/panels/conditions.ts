// The verification conditions of the module in view, and on request the solver's queries.

import h from "crelt";
import { type Child, present, remark } from "../dom";
import type { Editor } from "../editor/editor";
import type { Condition } from "../protocol";
import { ask } from "../server";
import { claims } from "./facts";
import { placeLink, quoted } from "./findings";

const UNWRITTEN = "(* it ends, or keeps to its cost *)";
const ON_QUERIES =
  "A query asks for a case in which a goal is false, so `unsat` is a proof. After `sat`, Refrain may unfold more calls and ask again.";

export async function conditionsView(editor: Editor, signal: AbortSignal): Promise<Child[]> {
  const definitions = await ask(editor.program(), "conditions", { file: editor.current }, signal);
  const sections = definitions.flatMap(({ definition, name, conditions }) => {
    const open = conditions.filter(({ facts, goal }) => goal === null || !facts.includes(goal));
    const groups = Map.groupBy(open, ({ at, facts }) => JSON.stringify([at, facts]));
    const cards = [...groups.values()].map((group) => card(editor, group));
    return cards.length ? [h("h3", h("code", name)), ...cards, queries(editor, definition, signal)] : [];
  });
  const legend = "Each goal (⊢) must follow from the facts above it. Those that only repeat a fact are left out.";
  return [remark(sections.length ? legend : "Nothing in this module needs a proof."), ...sections];
}

/** For conditions that differ only in their goals. */
function card(editor: Editor, group: Condition[]): Child {
  const [first] = group;
  if (!first) return null;
  const goals = group.map(({ goal }) => goal ?? UNWRITTEN);
  const heading = h("p", placeLink(editor, first.at), " ", quoted(first.quote));
  return h("article", { class: "condition" }, heading, claims("facts", first.facts), claims("goals", goals));
}

function queries(editor: Editor, definition: number, signal: AbortSignal): HTMLElement {
  const list = h("div", remark("Proving it again…"));
  const view = async (): Promise<Child[]> => {
    const { count, first } = (await ask(editor.program(), "queries", { definition }, signal)) ?? {
      count: 0,
      first: [],
    };
    if (count === 0) return [remark("It needed no query.")];
    const scripts = first.map(({ answer, script }, index) =>
      h("details", h("summary", `Query ${String(index + 1)} of ${String(count)}: ${answer}`), h("pre", script)),
    );
    return [remark(ON_QUERIES), ...scripts];
  };
  const details = h("details", { class: "queries" }, h("summary", "What the solver is asked, in SMT-LIB"), list);
  details.addEventListener("toggle", () => void present(list, signal, view), { once: true });
  return details;
}
