// The files of the open program, each with its own text, cursor and history, in one CodeMirror view.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Cursor, File, Fix, Program, Range, Verdict } from "../protocol";
import { assistance } from "./assistance";
import { refrain } from "./language";
import { marks, showVerdict } from "./marks";
import { toBytes, toSpan } from "./offsets";

export interface Listener {
  edited(): void;
  /** The cursor has moved, or another file is shown. */
  moved(): void;
}

/** In pixels. */
const ROOM_FOR_COUNTEREXAMPLE = 60;

const COMMON = [
  lineNumbers(),
  marks,
  refrain,
  history(),
  bracketMatching(),
  highlightActiveLineGutter(),
  highlightSelectionMatches({ wholeWords: true }),
  highlightSpecialChars(),
  EditorView.lineWrapping,
  // Tab is left to move the focus, and Mod-Enter to the page.
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
];

export class Editor {
  /** The name of the file in view. */
  current = "";
  private exercise?: string;
  /** Until the user moves, the view may scroll to an error. */
  private isUntouched = false;
  private readonly states = new Map<string, EditorState>();
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly listener: Listener,
  ) {
    this.view = new EditorView({
      parent,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        this.states.set(this.current, view.state);
        this.isUntouched &&= !transactions.some((it) => it.docChanged || it.selection);
        if (transactions.some((it) => it.docChanged)) listener.edited();
        else if (transactions.some((it) => it.selection)) listener.moved();
      },
    });
  }

  open({ files, exercise }: Program): void {
    this.exercise = exercise;
    this.isUntouched = true;
    this.states.clear();
    for (const file of files) this.states.set(file.name, this.newState(file));
    this.show(files.find(({ name }) => !this.isFixed(name))?.name ?? "");
  }

  program(): Program {
    const files = [...this.states].map(([name, { doc }]) => ({ name, text: doc.toString() }));
    return { files, exercise: this.exercise };
  }

  names(): string[] {
    return [...this.states.keys()];
  }

  /** An exercise's interface is its question. */
  isFixed(name: string): boolean {
    return this.exercise !== undefined && name.endsWith(".mli");
  }

  cursor(): Cursor {
    const { doc, selection } = this.view.state;
    return { file: this.current, offset: toBytes(doc, selection.main.head) };
  }

  focus(): void {
    this.view.focus();
  }

  show(name: string): void {
    const state = this.states.get(name);
    if (!state) return;
    this.current = name;
    this.view.setState(state);
    this.view.dispatch({ scrollIntoView: true });
    this.listener.moved();
  }

  reveal(at: Range): void {
    if (at.file !== this.current) this.show(at.file);
    const { from, to } = toSpan(this.view.state.doc, at);
    this.view.dispatch({
      selection: { anchor: to, head: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.focus();
  }

  add(name: string): void {
    this.states.set(name, this.newState({ name, text: "" }));
    this.show(name);
    this.listener.edited();
  }

  removeCurrent(): void {
    this.states.delete(this.current);
    this.show(this.names()[0] ?? "");
    this.listener.edited();
  }

  apply({ edits }: Fix): void {
    this.updateAll(({ doc }, name) => ({
      changes: edits.filter(({ at }) => at.file === name).map(({ at, text }) => ({ ...toSpan(doc, at), insert: text })),
    }));
    this.listener.edited();
    this.focus();
  }

  /** The verdict must be on the present texts. */
  mark(verdict?: Verdict): void {
    this.updateAll((state, name) => ({ effects: showVerdict(state, name, verdict) }));
    const first = verdict?.findings.problems.find(({ at }) => at.file === this.current);
    if (first && this.isUntouched) {
      const { to } = toSpan(this.view.state.doc, first.at);
      this.view.dispatch({ effects: EditorView.scrollIntoView(to, { yMargin: ROOM_FOR_COUNTEREXAMPLE }) });
    }
  }

  private updateAll(change: (state: EditorState, name: string) => TransactionSpec): void {
    for (const [name, state] of this.states) {
      const transaction = state.update(change(state, name));
      this.states.set(name, transaction.state);
      if (name === this.current) this.view.update([transaction]);
    }
  }

  private newState({ name, text }: File): EditorState {
    const extensions = [
      COMMON,
      assistance(name, () => this.program()),
      EditorState.readOnly.of(this.isFixed(name)),
      EditorView.contentAttributes.of({ "aria-label": `The code of ${name}` }),
    ];
    return EditorState.create({ doc: text, extensions });
  }
}
