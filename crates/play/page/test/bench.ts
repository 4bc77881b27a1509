// Times each lesson's programs in Chromium, from the request for a check to the frame that shows its verdict.
// It uses the `refrain` on the PATH. An argument gives the number of rounds.

import { argv } from "node:process";
import type { Page } from "playwright-core";
import { lessonChapters } from "../src/places";
import type { Library } from "../src/protocol";
import { launchChromium, startServer } from "./playground";

const TARGET_MS = 100;
const ROUNDS = Number(argv[2] ?? 5);

/** By lesson, and then by program. */
const times = new Map<string, Map<string, number[]>>();

async function timeCheck(page: Page, cause: () => Promise<unknown>): Promise<number> {
  await page.evaluate(() => {
    performance.clearMeasures("check");
  });
  await cause();
  const measured = await page.waitForFunction(() => performance.getEntriesByName("check")[0]?.duration, null, {
    polling: 100,
  });
  return Number(await measured.jsonValue());
}

/** The server is new, so no proof is remembered from the round before. */
async function round(page: Page): Promise<void> {
  const server = await startServer();
  try {
    const library = (await (await fetch(`${server.url}library`)).json()) as Library;
    const exercises = library.lessons.flatMap((lesson) => lesson.exercises);
    await timeCheck(page, () => page.goto(`${server.url}#scratch`));
    for (const { title, programs } of lessonChapters(library)) {
      const lesson = times.get(title) ?? new Map<string, number[]>();
      times.set(title, lesson);
      const record = async (name: string, cause: () => Promise<unknown>): Promise<void> => {
        lesson.set(name, [...(lesson.get(name) ?? []), await timeCheck(page, cause)]);
      };
      for (const { address, program } of programs) {
        await record(address, () => page.goto(`${server.url}#${address}`));
        const solution = exercises.find(({ name }) => name === program.exercise)?.solution;
        if (solution === undefined) continue;
        await page.locator(".cm-content").press("ControlOrMeta+a");
        await record(`${address}, solved`, () => page.keyboard.insertText(solution));
        await page.locator(".success").waitFor();
      }
    }
  } finally {
    server.process.kill();
  }
}

function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
}

function row(title: string, programs: number[]): string {
  const quick = programs.filter((it) => it <= TARGET_MS).length;
  const cells = [
    title,
    programs.length,
    quick,
    `${median(programs).toFixed()} ms`,
    `${Math.max(...programs).toFixed()} ms`,
  ];
  return `| ${cells.join(" | ")} |`;
}

const browser = await launchChromium();
try {
  for (let done = 0; done < ROUNDS; done++) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await round(page);
    await page.close();
  }
} finally {
  await browser.close();
}

const all = [...times.values()].flatMap((lesson) => [...lesson]);
console.log(`| Lesson | Programs | Within ${String(TARGET_MS)} ms | Median | Slowest |\n|---|--:|--:|--:|--:|`);
for (const [title, lesson] of times) console.log(row(title, [...lesson.values()].map(median)));
console.log(
  row(
    "All",
    all.map(([, samples]) => median(samples)),
  ),
  "\n",
);
for (const [name, samples] of all.filter(([, it]) => median(it) > TARGET_MS)) {
  console.log(`Over the target: ${name}, ${median(samples).toFixed()} ms`);
}
