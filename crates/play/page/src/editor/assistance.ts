// Types on hover, and completion.

import { autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import h from "crelt";
import { sentence } from "../dom";
import type { Program } from "../protocol";
import { ask } from "../server";
import { codeBlock } from "./language";
import { toBytes, toSpan, toUnits } from "./offsets";

/** A failure is not shown here, since the check of the same text reports it. */
export function assistance(file: string, program: () => Program): Extension {
  const hover = hoverTooltip(async ({ state: { doc } }, position) => {
    const at = { file, offset: toBytes(doc, position) };
    const found = await ask(program(), "hover", { at }).catch(() => null);
    if (!found) return null;
    const { from, to } = toSpan(doc, found.at);
    const dom = h("div", { class: "hover" }, codeBlock(found.code), found.doc && h("p", sentence(found.doc)));
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });
  const completion = autocompletion({
    icons: false,
    override: [
      async (context) => {
        // Unasked, it offers only a module's names. Otherwise Enter after `in` would pick a word.
        if (!context.explicit && !context.matchBefore(/\b[A-Z]\w*\.\w*/)) return null;
        const { doc } = context.state;
        const at = { file, offset: toBytes(doc, context.pos) };
        const found = await ask(program(), "complete", { at }).catch(() => null);
        const options = found?.items.map(({ label, detail }) => ({ label, detail: detail ?? undefined })) ?? [];
        return found && { from: toUnits(doc, found.start), options };
      },
    ],
  });
  return [hover, completion];
}
