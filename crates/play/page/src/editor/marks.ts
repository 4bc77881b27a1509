// A verdict as it shows in the code: errors, the values of a failing run, statuses and ghost code.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type EditorState, type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, gutter, GutterMarker, WidgetType } from "@codemirror/view";
import h from "crelt";
import type { Problem, Range as Place, Status, Verdict } from "../protocol";
import { statusSign } from "../status";
import { toSpan } from "./offsets";

interface Marks {
  decorations: DecorationSet;
  statuses: RangeSet<GutterMarker>;
}

class Note extends WidgetType {
  constructor(
    private readonly tag: string,
    private readonly className: string,
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.className === this.className && other.text === this.text;
  }

  /** A click on it moves the cursor. */
  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    return h(this.tag, { class: this.className }, this.text);
  }
}

class StatusMarker extends GutterMarker {
  constructor(private readonly status: Status) {
    super();
  }

  override toDOM(): Node {
    return statusSign(this.status);
  }
}

const replaceMarks = StateEffect.define<Marks>();

const marksField = StateField.define<Marks>({
  create: () => ({ decorations: Decoration.none, statuses: RangeSet.of([]) }),
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceMarks))?.value ?? {
      decorations: marks.decorations.map(changes),
      statuses: marks.statuses.map(changes),
    },
  provide: (field) => EditorView.decorations.from(field, (marks) => marks.decorations),
});

export const marks = [
  marksField,
  gutter({ class: "statuses", markers: (view) => view.state.field(marksField).statuses }),
];

/** The effects that show what a verdict says of one file. With no verdict, they clear it. */
export function showVerdict(state: EditorState, file: string, verdict?: Verdict): StateEffect<unknown>[] {
  const { doc } = state;
  const here = ({ at }: { at: Place }): boolean => at.file === file;
  const problems = verdict?.findings.problems ?? [];
  const ghosts = (verdict?.ghost ?? []).filter((at) => here({ at })).flatMap((at) => mark(doc, at, "ghost"));
  const causes = problems.flatMap(({ at, labels }) =>
    labels.filter((it) => here(it) && !(here({ at }) && it.at.start === at.start)),
  );
  const values = problems.flatMap((it) => it.trace).filter(here);
  const decorations = [
    ...ghosts,
    ...causes.flatMap(({ at, message }) => mark(doc, at, "cause", { title: message })),
    ...values.map(({ at, message }) =>
      Decoration.widget({ widget: new Note("span", "value", message), side: 1 }).range(toSpan(doc, at).to),
    ),
    ...problems.filter(here).flatMap((it) => counterexample(doc, it)),
  ];
  // Of several names on a line, one that is not proved is the one to show.
  const definitions = (verdict?.definitions ?? []).filter(here);
  const byLine = new Map(
    [...definitions, ...definitions.filter((it) => it.status !== "proved")].map((it) => [it.at.line, it]),
  );
  const statuses = [...byLine.values()].map(({ at, status }) =>
    new StatusMarker(status).range(doc.lineAt(toSpan(doc, at).from).from),
  );
  const lint = setDiagnostics(
    state,
    problems.filter(here).map((it) => diagnostic(doc, it)),
  );
  return [
    replaceMarks.of({ decorations: Decoration.set(decorations, true), statuses: RangeSet.of(statuses, true) }),
    ...[lint.effects ?? []].flat(),
  ];
}

function mark(doc: Text, at: Place, name: string, attributes?: Record<string, string>): Range<Decoration>[] {
  const { from, to } = toSpan(doc, at);
  return from < to ? [Decoration.mark({ class: name, attributes }).range(from, to)] : [];
}

function counterexample(doc: Text, { at, kind, notes: [input] }: Problem): Range<Decoration>[] {
  if (kind !== "refuted" || input === undefined) return [];
  const widget = new Note("div", "counterexample", input);
  return [Decoration.widget({ widget, block: true, side: 1 }).range(doc.lineAt(toSpan(doc, at).to).to)];
}

function diagnostic(doc: Text, { at, severity, message, labels }: Problem): Diagnostic {
  const own = labels.filter((it) => it.at.file === at.file && it.at.start === at.start);
  return { ...toSpan(doc, at), severity, message: [message, ...own.map((it) => it.message)].join("\n") };
}
