// The panels under the editor, and when each is worked out again.

import { button, byId, type Child, failure, fill, present, remark } from "./dom";
import type { Editor } from "./editor/editor";
import { conditionsView } from "./panels/conditions";
import { erasedView } from "./panels/erased";
import { factsView } from "./panels/facts";
import { runView, testView } from "./panels/running";
import { verdictView } from "./panels/verdict";
import type { Verdict } from "./protocol";
import { ask, Latest } from "./server";
import { overallStatus, statusSign } from "./status";
import { Tabs } from "./tabs";

const PANELS = { verdict: "Verdict", run: "Run", test: "Test", erased: "Erased code", conditions: "Conditions" };
type Panel = keyof typeof PANELS;

/** Keys that come this fast are checked together. */
const TYPING_PAUSE_MS = 150;
const CURSOR_PAUSE_MS = 50;

export class Results {
  private panel: Panel = "verdict";
  private readonly tabs = new Tabs(byId("panel-tabs"), (key) => {
    this.show(key as Panel);
  });
  private readonly work = { check: new Latest(), facts: new Latest(), view: new Latest(), action: new Latest() };
  private checkTimer?: number;
  private factsTimer?: number;
  /** On the present text. It is absent until that has been asked for. */
  private verdict?: Promise<Verdict | undefined>;
  private viewedFile?: string;
  /** The panels that hold the result of a run or a test. */
  private readonly acted = new Set<HTMLElement>();

  constructor(
    private readonly editor: Editor,
    private readonly onVerdict: (verdict: Verdict) => void,
  ) {}

  /** For another program. */
  start(): void {
    this.work.action.stop();
    for (const element of this.acted) element.classList.remove("outdated");
    this.acted.clear();
    fill(byId("verdict"));
    fill(byId("run"), remark("Run, or Ctrl+Enter, runs the program."));
    fill(byId("test"), remark("Test, or Ctrl+Shift+Enter, tries each specification on generated inputs."));
    this.show("verdict");
    void this.check();
  }

  edited(): void {
    this.forget();
    for (const element of this.acted) element.classList.add("outdated");
    this.checkTimer = window.setTimeout(() => void this.check(), TYPING_PAUSE_MS);
    this.showFactsAfter(TYPING_PAUSE_MS);
  }

  moved(): void {
    this.showFactsAfter(CURSOR_PAUSE_MS);
    if (this.viewedFile !== this.editor.current) this.refreshView();
  }

  check(): Promise<Verdict | undefined> {
    this.forget();
    const [signal, start] = [this.work.check.start(), performance.now()];
    this.verdict = ask(this.editor.program(), "check", {}, signal).then(
      (verdict) => {
        const summary = [statusSign(overallStatus(verdict)), " ", verdict.summary];
        this.settle(verdict, summary, verdictView(this.editor, verdict, signal));
        this.onVerdict(verdict);
        // The benchmark reads this. It runs to the frame that first shows the verdict.
        requestAnimationFrame(() => setTimeout(() => performance.measure("check", { start })));
        return verdict;
      },
      (error: unknown) => {
        if (!signal.aborted) this.settle(undefined, [statusSign("unproved"), " Not checked."], [failure(error)]);
        return undefined;
      },
    );
    this.refreshView();
    return this.verdict;
  }

  run(): void {
    this.act("run", "Running…", async (signal) => {
      const verdict = await (this.verdict ?? this.check());
      return runView(this.editor, verdict?.accepted ?? false, (byId("input") as HTMLTextAreaElement).value, signal);
    });
  }

  test(): void {
    this.act("test", "Testing…", (signal) => testView(this.editor, signal));
  }

  /** Nothing that was said of the old text may pass for a verdict on the new. */
  private forget(): void {
    clearTimeout(this.checkTimer);
    this.work.check.stop();
    this.work.view.stop();
    this.verdict = undefined;
    byId("work").ariaBusy = "true";
    fill(byId("summary"), "Checking…");
  }

  private settle(verdict: Verdict | undefined, summary: Child[], details: Child[]): void {
    this.editor.mark(verdict);
    fill(byId("summary"), ...summary);
    fill(byId("verdict"), ...details);
    byId("work").ariaBusy = "false";
  }

  private act(panel: Panel, doing: string, view: (signal: AbortSignal) => Promise<Child[]>): void {
    const [element, signal] = [byId(panel), this.work.action.start()];
    const stopped = (): void => {
      fill(element, remark("Stopped."));
    };
    const stop = (): void => {
      this.work.action.stop();
    };
    this.acted.add(element);
    element.classList.remove("outdated");
    fill(element, remark(doing), button("Stop", stop));
    signal.addEventListener("abort", stopped);
    this.show(panel);
    void present(element, signal, () => view(signal)).then(() => {
      signal.removeEventListener("abort", stopped);
    });
  }

  private show(panel: Panel): void {
    this.panel = panel;
    const tabs = Object.entries(PANELS).map(([key, title]) => ({ key, label: [title] }));
    this.tabs.show(tabs, panel);
    for (const element of document.querySelectorAll<HTMLElement>("[data-panel]")) {
      element.hidden = element.dataset.panel !== panel;
    }
    this.refreshView();
  }

  /** The two views that follow the text are worked out only while they are open. */
  private refreshView(): void {
    const { editor, panel } = this;
    const signal = this.work.view.start();
    this.viewedFile = editor.current;
    if (panel !== "erased" && panel !== "conditions") return;
    fill(byId(panel), remark("Working…"));
    void present(byId(panel), signal, () => (panel === "erased" ? erasedView : conditionsView)(editor, signal));
  }

  private showFactsAfter(pause: number): void {
    const signal = this.work.facts.start();
    clearTimeout(this.factsTimer);
    this.factsTimer = window.setTimeout(
      () => void present(byId("facts"), signal, () => factsView(this.editor, signal)),
      pause,
    );
  }
}
