// The text beside the editor: a lesson, or what an example says of itself.

import h from "crelt";
import { type Child, fill, remark } from "./dom";
import { codeBlock } from "./editor/language";
import { type Chapter, exampleAddress, exerciseAddress, snippetAddress } from "./places";
import { isSolved } from "./progress";
import { prose } from "./prose";
import type { Example, Exercise, Lesson } from "./protocol";
import { statusSign } from "./status";

export class Reader {
  private shown?: Chapter;

  constructor(private readonly element: HTMLElement) {}

  /** A chapter is drawn once, so that opening one of its programs does not move the text. */
  show(chapter: Chapter, next: Chapter | undefined, address: string): void {
    const isNew = this.shown !== chapter;
    if (isNew) {
      const onward = next
        ? h("p", { class: "onward" }, h("a", { href: `#${next.address}` }, `Next: ${next.title}`))
        : null;
      fill(this.element, h("h1", chapter.title), ...body(chapter), onward);
      this.element.classList.toggle("brief", "note" in chapter || ("example" in chapter && !chapter.example.prose));
      this.element.scrollTop = 0;
      this.shown = chapter;
    }
    for (const link of this.element.querySelectorAll<HTMLAnchorElement>("a.open")) {
      const isOpen = link.hash === `#${address}`;
      link.ariaCurrent = String(isOpen);
      if (isOpen && isNew && address !== chapter.programs[0]?.address) link.scrollIntoView({ block: "center" });
    }
    this.showProgress();
  }

  showProgress(): void {
    for (const place of this.element.querySelectorAll<HTMLElement>("[data-exercise]")) {
      fill(place, ...(isSolved(place.dataset.exercise ?? "") ? [statusSign("proved"), " Solved"] : []));
    }
  }
}

function body(chapter: Chapter): Child[] {
  if ("lesson" in chapter) return lessonBody(chapter.lesson);
  return "example" in chapter ? exampleBody(chapter.example) : [remark(chapter.note)];
}

function opener(address: string, label: string): HTMLElement {
  return h("a", { class: "open", href: `#${address}` }, label);
}

function lessonBody(lesson: Lesson): Child[] {
  const blocks = lesson.blocks.map(({ kind, text }, block) => {
    switch (kind) {
      case "prose":
        return prose(text);
      case "snippet":
        return h(
          "figure",
          codeBlock(text),
          h("figcaption", opener(snippetAddress(lesson, block), "Open in the editor")),
        );
      case "transcript":
        return h("details", h("summary", "On the command line"), h("pre", { class: "transcript" }, text));
    }
  });
  return [...blocks, h("h2", "Exercises"), ...lesson.exercises.map((it) => exerciseCard(lesson, it))];
}

function exerciseCard(lesson: Lesson, exercise: Exercise): HTMLElement {
  return h(
    "section",
    { class: "exercise", "aria-label": exercise.title },
    h("h3", exercise.title, h("span", { "data-exercise": exercise.name })),
    prose(exercise.prose),
    h(
      "figure",
      codeBlock(exercise.interface),
      h("figcaption", opener(exerciseAddress(lesson, exercise), "Work on it")),
    ),
    h("details", h("summary", "A solution"), codeBlock(exercise.solution)),
  );
}

function exampleBody(example: Example): Child[] {
  const links = example.programs.map(({ name }) => h("li", opener(exampleAddress(example, name), name)));
  return [
    links.length > 1 ? h("ul", { class: "programs" }, links) : null,
    example.prose === null ? remark("The comment at the top of each file says what it shows.") : prose(example.prose),
  ];
}
