// How a definition's status is shown. Each has a sign, so that none rests on colour alone.

import h from "crelt";
import type { Status } from "./protocol";

const STATUSES: Record<Status, [sign: string, meaning: string]> = {
  proved: ["✓", "it holds in every run"],
  tested: ["≈", "it holds given an assume_"],
  trusted: ["†", "it holds given an axiom"],
  blocked: ["⊘", "it relies on a definition with an error"],
  unproved: ["?", "no proof and no failing input was found"],
  refuted: ["✗", "an input was run, and broke it"],
  invalid: ["!", "it has a syntax, type or mode error"],
};

export function statusSign(status: Status): HTMLElement {
  const [sign, meaning] = STATUSES[status];
  return h(
    "span",
    { class: `sign ${status}`, role: "img", "aria-label": status, title: `${status}: ${meaning}` },
    sign,
  );
}
