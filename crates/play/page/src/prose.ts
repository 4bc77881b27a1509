// The one place where text becomes markup.

import h from "crelt";
import { codeBlock } from "./editor/language";

const CHANGES: Record<string, string> = { "+": "ins", "-": "del" };

/** Only for HTML that the server made from its own pages. */
export function prose(html: string): HTMLElement {
  const element = h("div", { class: "prose" });
  element.innerHTML = html;
  element.querySelector("h1")?.remove();
  for (const code of element.querySelectorAll("code.language-ocaml")) {
    code.parentElement?.replaceWith(codeBlock(code.textContent));
  }
  for (const code of element.querySelectorAll("code.language-diff")) {
    code.replaceChildren(...code.textContent.split(/^/m).map((line) => h(CHANGES[line.charAt(0)] ?? "span", line)));
  }
  return element;
}
