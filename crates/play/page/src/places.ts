// What an address such as `#lesson/01-wraparound/largest` stands for.

import type { Example, Exercise, Lesson, Library, Program } from "./protocol";
import { unpack } from "./share";

/** A text to read, with the programs that it offers. */
export type Chapter = { address: string; title: string; programs: Place[] } & (
  { lesson: Lesson } | { example: Example } | { note: string }
);

/** A program as it is before any edit. */
export interface Place {
  address: string;
  program: Program;
}

export const SHARED = "shared/";

const BLANK = `let double (n : {n : int | 0 <= n && n < 1000}) : {r : int | r >= n} = n + n

let () = Printf.printf "%d\\n" (double 21)
`;

export const SCRATCH: Chapter = {
  address: "scratch",
  title: "Your own program",
  note: "Write what you like. It is checked as you type, and this browser keeps it.",
  programs: [{ address: "scratch", program: { files: [{ name: "main.ml", text: BLANK }] } }],
};

export function snippetAddress(lesson: Lesson, block: number): string {
  const number = lesson.blocks.slice(0, block + 1).filter(({ kind }) => kind === "snippet").length;
  return `lesson/${lesson.id}/${String(number)}`;
}

export function exerciseAddress(lesson: Lesson, { name }: Exercise): string {
  return `lesson/${lesson.id}/${name}`;
}

export function exampleAddress(example: Example, program: string): string {
  return `example/${example.name}/${program}`;
}

export function lessonChapters({ lessons }: Library): Chapter[] {
  return lessons.map((lesson, index) => {
    const snippets = lesson.blocks.flatMap(({ kind, text }, block) => {
      const program = { files: [{ name: "example.ml", text }] };
      return kind === "snippet" ? [{ address: snippetAddress(lesson, block), program }] : [];
    });
    const exercises = lesson.exercises.map((exercise) => {
      const files = [
        { name: `${exercise.name}.mli`, text: exercise.interface },
        { name: `${exercise.name}.ml`, text: exercise.starter },
      ];
      return { address: exerciseAddress(lesson, exercise), program: { files, exercise: exercise.name } };
    });
    const title = `${String(index + 1)}. ${lesson.title}`;
    return { address: `lesson/${lesson.id}`, title, lesson, programs: [...snippets, ...exercises] };
  });
}

export function exampleChapters({ examples }: Library): Chapter[] {
  return examples.map((example) => ({
    address: `example/${example.name}`,
    title: example.name,
    example,
    programs: example.programs.map(({ name, files }) => ({
      address: exampleAddress(example, name),
      program: { files },
    })),
  }));
}

async function sharedChapter(address: string): Promise<Chapter | undefined> {
  const files = address.startsWith(SHARED) ? await unpack(address.slice(SHARED.length)) : undefined;
  const note = "This program came in a link. Your own work is untouched, and edits here are kept apart from it.";
  return files && { address, title: "A shared program", note, programs: [{ address, program: { files } }] };
}

/** The address of a chapter stands for its first program. */
export async function locate(chapters: Chapter[], address: string): Promise<[Chapter, Place] | undefined> {
  const chapter = chapters.find((it) => `${address}/`.startsWith(`${it.address}/`)) ?? (await sharedChapter(address));
  const place = chapter?.programs.find((it) => it.address === address) ?? chapter?.programs[0];
  return chapter && place && [chapter, place];
}
