// The page in headless Chromium, against a real `refrain play`. With SCREENSHOTS set to a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import type { File, Library } from "../src/protocol";
import { launchChromium, retype, startServer } from "./playground";

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(async () => {
  server.process.kill();
  await browser.close();
});

/** In a profile of its own. The page must log no error, and ask no other server for anything. */
async function visit(
  url: string,
  story: (page: Page) => Promise<void>,
  colorScheme: "light" | "dark" = "light",
): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, colorScheme });
  const faults: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  try {
    await page.goto(new URL(url, server.url).href);
    await page.locator("#work[aria-busy]").waitFor();
    await story(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

function linkTo(files: File[]): string {
  return `#shared/${deflateSync(JSON.stringify(files)).toString("base64url")}`;
}

function linkToText(text: string): string {
  return linkTo([{ name: "main.ml", text }]);
}

async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
}

async function tab(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name, exact: true }).click();
}

async function photograph(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}

test("an exercise is solved with the keyboard alone, and the work survives a reload", () =>
  visit("", async (page) => {
    const library = (await (await fetch(`${server.url}library`)).json()) as Library;
    const exercise = library.lessons[0]?.exercises[0];
    assert(exercise);
    await shows(page, ".counterexample", "abs min_int");
    await shows(page, ".value", "= min_int");
    await page.locator(".cm-lintRange").click();
    await page.mouse.move(0, 0);
    await shows(page, "#facts .facts", "x < 0");
    await photograph(page, "playground");
    await page.reload();

    const link = page.getByRole("link", { name: "Work on it" }).first();
    for (let presses = 0; !(await link.evaluate((it) => it.matches(":focus"))); presses++) {
      assert(presses < 40, "Tab does not reach the exercise");
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await shows(page, ".counterexample", exercise.name);
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(exercise.solution.replace(/\s+/g, " "));
    await shows(page, "#verdict", "Solved");
    assert.equal(await page.locator(".counterexample, .value, .cm-lintRange").count(), 0);
    await shows(page, "#facts", "To show");

    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "#conditions", exercise.name);

    await page.goto(server.url);
    await shows(page, "#verdict", "Solved");
    await page.reload();
    await shows(page, "#verdict", "Solved");
    await shows(page, "[data-exercise]", "Solved");

    await page.getByRole("tab", { name: `${exercise.name}.mli` }).click();
    await retype(page, "cheat");
    await shows(page, ".cm-content", /^val /);
    page.once("dialog", (dialog) => void dialog.accept());
    await page.getByRole("button", { name: "Reset" }).click();
    await shows(page, ".counterexample", exercise.name);
  }));

test("a shared link holds every file, and leaves the reader's own work alone", async () => {
  let link = "";
  await visit("#scratch", async (page) => {
    page.once("dialog", (dialog) => void dialog.accept("words.ml"));
    await page.getByRole("button", { name: "Add file" }).click();
    await retype(page, 'let hello = "héllo 🌍"');
    await tab(page, "main.ml");
    await retype(page, "let () = print_string Words.hello");
    await page.getByRole("button", { name: "Share" }).click();
    await shows(page, "dialog", "Share this program");
    link = await page.getByLabel("Link").inputValue();
  });
  await visit("#scratch", async (page) => {
    await retype(page, "let mine = 1");
    await page.goto(link);
    await shows(page, "#summary", "No errors in 2 files");
    await page.keyboard.press("ControlOrMeta+Enter");
    await shows(page, ".stdout", "héllo 🌍");
    await page.getByLabel("Lesson or example").selectOption("scratch");
    await shows(page, ".cm-content", "let mine = 1");
  });
});

test("a link that is damaged, or that unpacks to too much, is refused", () =>
  visit("#scratch", async (page) => {
    for (const link of ["#shared/AAAA", linkToText(" ".repeat(2 << 20)), linkTo([{ name: "<b>.ml", text: "" }])]) {
      await page.goto("about:blank");
      await page.goto(server.url + link);
      await shows(page, "#notice p", "That link is damaged");
      await shows(page, "#summary", "No errors");
    }
  }));

test("an endless loop is stopped, by its limit or by hand", () =>
  visit(linkToText('let () = print_string "before"; while true do () done'), async (page) => {
    await page.locator("#run-button").click();
    await shows(page, ".stderr", "stopped after");
    await shows(page, ".stdout", "before");

    await retype(page, 'let () = while true do print_endline "again" done');
    await page.keyboard.press("ControlOrMeta+Enter");
    await shows(page, "#run", "It printed too much");

    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(`let () = for i = 0 to max_int do ignore (i${" * i".repeat(2000)}) done`);
    await shows(page, "#summary", "No errors");
    await page.keyboard.press("ControlOrMeta+Enter");
    await page.getByRole("button", { name: "Stop" }).click();
    await shows(page, "#run", "Stopped.");

    await retype(page, "let () = print_string (read_line ())");
    await page.getByText("Standard input").click();
    await page.getByLabel("Standard input").fill("after\n");
    await page.keyboard.press("ControlOrMeta+Enter");
    await shows(page, ".stdout", "after");
  }));

test("markup in source and output stays text", () => {
  const markup = "<u id=x>u</u></pre>&lt;";
  const good = `(** ${markup} *)
let mark = "${markup}"
let same (s : {s : string | s = "${markup}"}) : {r : string | r = mark} = s
let () = print_string mark; failwith mark
`;
  const bad = `let other (xs : string list) : {r : bool | r} = xs <> ["${markup}"]`;
  return visit(linkToText(good), async (page) => {
    const isText = async (selector: string): Promise<void> => {
      await shows(page, selector, markup);
      assert.equal(await page.locator("u").count(), 0);
    };
    await page.locator("#run-button").click();
    for (const selector of [".cm-content", ".stdout", ".stderr"]) await isText(selector);
    await tab(page, "Erased code");
    await isText("#erased");
    await tab(page, "Conditions");
    await isText("#conditions");
    await page
      .locator(".cm-line")
      .nth(1)
      .hover({ position: { x: 50, y: 10 } });
    await isText(".hover");
    await page.locator(".cm-line").nth(2).click();
    await isText("#facts");

    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText(bad);
    await tab(page, "Verdict");
    for (const selector of [".counterexample", ".value", ".notes", ".picture"]) await isText(selector);
    await page.locator("#test-button").click();
    await isText("#test");
  });
});

test("marks land on their code after wide characters, and a fix is applied there", () =>
  visit(
    linkToText("\uFEFF(* é 🌍 *)\r\nlet half (n : int) (d : int) : int = (* ∀ *) n / d [@@raises nothing]\r\n"),
    async (page) => {
      await shows(page, ".counterexample", "half 0 0");
      assert.equal((await page.locator(".cm-lintRange").allInnerTexts()).join(""), "n / d");
      await page.getByRole("button", { name: "Look for a fix" }).click();
      await page.getByRole("button", { name: "Add the precondition" }).click();
      await shows(page, "#summary", "1 proved");
      await shows(page, ".ghost", /d.*0/);

      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type("let n = List.leng");
      await page.getByRole("option", { name: /^length/ }).click();
      await shows(page, ".cm-content", "List.length");
    },
  ));

const SEARCH_TREE = `type tree = Leaf | Node of tree * int * tree

let rec (mem @ total) (x : int) (t : tree) : bool =
  match t with Leaf -> false | Node (l, v, r) -> x = v || mem x l || mem x r

let (rotate @ total) (x : int) (t : tree) : {r : tree | mem x r = mem x t} =
  match t with
  | Node (Node (a, u, b), v, c) -> Node (a, u, Node (a, v, c))
  | _ -> t
`;

test("a tree is drawn, with the facts at the cursor, in dark and in light", () =>
  visit(
    linkToText(SEARCH_TREE),
    async (page) => {
      const picture = page.getByRole("img", { name: "t, drawn as a tree" });
      await picture.waitFor();
      const text = await page.locator(".counterexample").innerText();
      const drawn = [await picture.locator("rect").count(), await picture.locator("circle").count()];
      assert.deepEqual(drawn, [text.match(/Node/g)?.length, text.match(/Leaf/g)?.length]);
      await page
        .locator(".cm-line")
        .nth(7)
        .click({ position: { x: 330, y: 10 } });
      await page.mouse.move(0, 0);
      await shows(page, "#facts .facts", "t = Node (Node (a, u, b), v, c)");
      await shows(page, "#facts .goals", "= mem x t");

      const background = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.notEqual(await background(), "rgb(255, 255, 255)");
      await photograph(page, "playground-dark");
      await page.getByRole("button", { name: "light and dark" }).click();
      await page.reload();
      await picture.waitFor();
      assert.equal(await background(), "rgb(255, 255, 255)");
    },
    "dark",
  ));

test("an example of several modules is proved, run, tested and erased, and shows its queries", () =>
  visit("#example/sets", async (page) => {
    await shows(page, "#summary", /No errors in \d+ files/);
    await page.locator("#run-button").click();
    await shows(page, "#run", "It ended with status 0.");
    assert.equal(
      await page.locator(".stdout").textContent(),
      await readFile("../../../examples/sets/main.out", "utf8"),
    );
    await tab(page, "sorted_set.ml");
    await tab(page, "Erased code");
    await shows(page, "#erased", "sorted_set.ml as OCaml");
    await tab(page, "Conditions");
    await page.getByText("What the solver is asked").first().click();
    await page.getByText(/^Query 1 of/).click();
    await shows(page, "#conditions pre", "(check-sat)");

    await page.goto(`${server.url}#example/abs/3_precondition.ml`);
    await shows(page, "#file-tabs", "3_precondition.ml");
    await page.locator("#test-button").click();
    await shows(page, "#test tr", /abs\s*passed/);

    await retype(page, "let f (x : int) : {r : int | r > 0} = x let () = print_int (f 0)");
    await shows(page, "#test.outdated", "passed");
    await page.locator("#run-button").click();
    await shows(page, "#run", "f does not meet its specification");
  }));

test("the page says so when its server has gone", async () => {
  const brief = await startServer();
  const page = await browser.newPage();
  try {
    await page.goto(`${brief.url}#scratch`);
    await shows(page, ".statuses", "✓");
  } finally {
    brief.process.kill();
  }
  await retype(page, "let x = 1");
  await shows(page, "#verdict", "The server does not answer");
  assert.equal(await page.locator(".sign.proved").count(), 0);
});
