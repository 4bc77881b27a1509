// Types on hover, and completion.

import { autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import h from "crelt";
import { type Child, sentence } from "../dom";
import type { Program } from "../protocol";
import { ask } from "../server";
import { codeBlock } from "./language";
import { toBytes, toSpan, toUnits } from "./offsets";

/** It comes in Markdown, and only its code is set apart. */
function docComment(markdown: string): HTMLElement {
  const unescaped = (part: Child): Child => (typeof part === "string" ? part.replace(/\\([^\w\s]|_)/g, "$1") : part);
  return h("p", sentence(markdown).map(unescaped));
}

/** A failure is not shown here, since the check of the same text reports it. */
export function assistance(file: string, program: () => Program): Extension {
  const hover = hoverTooltip(async ({ state: { doc } }, position) => {
    const at = { file, offset: toBytes(doc, position) };
    const found = await ask(program(), "hover", { at }).catch(() => null);
    if (!found) return null;
    const { from, to } = toSpan(doc, found.at);
    const dom = h("div", { class: "hover" }, codeBlock(found.code), found.doc && docComment(found.doc));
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
