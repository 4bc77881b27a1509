// Starts the page, and keeps it in step with its address.

import h from "crelt";
import { byId, failure, fill, notify } from "./dom";
import { type Chapter, exampleChapters, lessonChapters, locate, SCRATCH, SHARED } from "./places";
import { Reader } from "./reader";
import { fetchLibrary } from "./server";
import { keep, recall } from "./storage";
import { applyTheme, switchTheme } from "./theme";
import { Workbench } from "./workbench";

async function start(): Promise<void> {
  const library = await fetchLibrary();
  const [lessons, examples] = [lessonChapters(library), exampleChapters(library)];
  const chapters = [...lessons, ...examples, SCRATCH];
  const reader = new Reader(byId("reader"));
  const workbench = new Workbench(() => {
    reader.showProgress();
  });
  const picker = listChapters(lessons, examples);

  const follow = async (): Promise<void> => {
    const { hash } = location;
    const last = recall("address");
    const asked = await locate(chapters, hash.slice(1));
    const found =
      asked ?? (await locate(chapters, String(last))) ?? (await locate(chapters, chapters[0]?.address ?? ""));
    if (!found || hash !== location.hash) return;
    if (hash && !asked) notify("That link is damaged, or names nothing here.");
    const [chapter, place] = found;
    history.replaceState(null, "", `#${place.address}`);
    keep("address", place.address);
    document.title = `${chapter.title} · Refrain`;
    picker.value = chapter.address.startsWith(SHARED) ? SHARED : chapter.address;
    reader.show(chapter, "lesson" in chapter ? lessons[lessons.indexOf(chapter) + 1] : undefined, place.address);
    workbench.open(place);
    if (document.activeElement?.matches("a.open")) workbench.editor.focus();
  };
  addEventListener("hashchange", () => void follow());
  bindCommands(workbench);
  await follow();
}

function listChapters(lessons: Chapter[], examples: Chapter[]): HTMLSelectElement {
  const picker = byId("picker") as HTMLSelectElement;
  const option = ({ address, title }: Chapter): HTMLElement => h("option", { value: address }, title);
  fill(
    picker,
    h("option", { value: SHARED, hidden: true }, "A shared program"),
    option(SCRATCH),
    h("optgroup", { label: "Lessons" }, lessons.map(option)),
    h("optgroup", { label: "Examples" }, examples.map(option)),
  );
  picker.addEventListener("change", () => (location.hash = picker.value));
  return picker;
}

function bindCommands(workbench: Workbench): void {
  const { editor, results } = workbench;
  const commands: Record<string, () => unknown> = {
    skip: editor.focus.bind(editor),
    "run-button": results.run.bind(results),
    "test-button": results.test.bind(results),
    "add-file": workbench.addFile.bind(workbench),
    "remove-file": workbench.removeFile.bind(workbench),
    reset: workbench.reset.bind(workbench),
    share: workbench.share.bind(workbench),
    copy: () => navigator.clipboard.writeText((byId("link") as HTMLInputElement).value),
    theme: switchTheme,
    enlarge: () => (byId("enlarge").ariaPressed = String(byId("enlarge").ariaPressed !== "true")),
  };
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);

  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "s") void results.check();
    else if (event.shiftKey) results.test();
    else results.run();
  });
}

applyTheme();
start().catch((error: unknown) => {
  fill(byId("reader"), failure(error));
});
