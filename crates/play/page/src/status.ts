// How a definition's status is shown. Each has a sign, so that none rests on colour alone.

import h from "crelt";
import type { Status, Verdict } from "./protocol";

/** From best to worst. */
const STATUSES: Record<Status, [sign: string, meaning: string]> = {
  proved: ["✓", "it holds in every run"],
  tested: ["≈", "it holds given an assume_"],
  trusted: ["†", "it holds given an axiom"],
  blocked: ["⊘", "it relies on a definition with an error"],
  unproved: ["?", "no proof and no failing input was found"],
  refuted: ["✗", "an input was run, and broke it"],
  invalid: ["!", "it has a syntax, type or mode error"],
};

/** That of its worst definition. An error may also lie outside them all. */
export function overallStatus({ accepted, definitions }: Verdict): Status {
  const worst = (Object.keys(STATUSES) as Status[]).findLast((it) => definitions.some(({ status }) => status === it));
  const holds = worst === undefined || ["proved", "tested", "trusted"].includes(worst);
  return holds && !accepted ? "invalid" : (worst ?? "proved");
}

export function statusSign(status: Status): HTMLElement {
  const [sign, meaning] = STATUSES[status];
  return h(
    "span",
    { class: `sign ${status}`, role: "img", "aria-label": status, title: `${status}: ${meaning}` },
    sign,
  );
}
