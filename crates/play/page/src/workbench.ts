// The open program: its files, its saved edits, and its results.

import h from "crelt";
import { byId, notify } from "./dom";
import { Editor } from "./editor/editor";
import { asFiles, FILE_NAME } from "./files";
import { type Place, SHARED } from "./places";
import { markSolved } from "./progress";
import type { File } from "./protocol";
import { Results } from "./results";
import { pack } from "./share";
import { keep, recall } from "./storage";
import { Tabs } from "./tabs";

export class Workbench {
  readonly editor: Editor;
  readonly results: Results;
  private place?: Place;
  private readonly tabs = new Tabs(byId("file-tabs"), (name) => {
    this.editor.show(name);
  });
  private tabsShown = "";

  constructor(onSolved: () => void) {
    this.editor = new Editor(byId("editor"), {
      edited: () => {
        this.save();
        this.results.edited();
      },
      moved: () => {
        this.showFiles();
        this.results.moved();
      },
    });
    this.results = new Results(this.editor, ({ accepted }) => {
      const exercise = this.place?.program.exercise;
      if (!accepted || exercise === undefined) return;
      markSolved(exercise);
      onSolved();
    });
  }

  open(place: Place): void {
    const { program, address } = place;
    const saved = asFiles(recall(`work/${address}`));
    // An exercise's interface may have changed since its work was saved.
    const latest = (file: File): File =>
      (file.name.endsWith(".ml") ? saved?.find(({ name }) => name === file.name) : undefined) ?? file;
    const files = program.exercise === undefined ? (saved ?? program.files) : program.files.map(latest);
    this.place = place;
    this.tabsShown = "";
    this.editor.open({ ...program, files });
    this.results.start();
  }

  reset(): void {
    if (!this.place || !confirm("Throw away your edits to this program?")) return;
    keep(`work/${this.place.address}`, null);
    this.open(this.place);
  }

  addFile(): void {
    const name = prompt("The name of the new file, such as stack.ml or stack.mli:")?.trim();
    if (!name) return;
    if (!FILE_NAME.test(name)) notify("A file's name has letters, digits and `_`, and ends in `.ml` or `.mli`.");
    else if (this.editor.names().includes(name)) this.editor.show(name);
    else this.editor.add(name);
    this.editor.focus();
  }

  removeFile(): void {
    if (confirm(`Remove ${this.editor.current}?`)) this.editor.removeCurrent();
  }

  async share(): Promise<void> {
    const link = byId("link") as HTMLInputElement;
    link.value = `${location.origin}/#${SHARED}${await pack(this.editor.program().files)}`;
    (byId("share-dialog") as HTMLDialogElement).showModal();
    link.select();
  }

  private save(): void {
    if (!this.place) return;
    const { files } = this.editor.program();
    const isEdited = JSON.stringify(files) !== JSON.stringify(this.place.program.files);
    keep(`work/${this.place.address}`, isEdited ? files : null);
  }

  private showFiles(): void {
    const { editor } = this;
    const names = editor.names();
    const shown = [editor.current, ...names].join();
    if (shown === this.tabsShown) return;
    this.tabsShown = shown;
    const label = (name: string): (Node | string)[] =>
      editor.isFixed(name) ? [name, h("small", " read-only")] : [name];
    this.tabs.show(
      names.map((key) => ({ key, label: label(key) })),
      editor.current,
    );
    const isExercise = this.place?.program.exercise !== undefined;
    byId("add-file").hidden = isExercise;
    byId("remove-file").hidden = isExercise || names.length === 1;
  }
}
