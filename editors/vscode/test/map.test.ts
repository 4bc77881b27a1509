// The page that `refrain spec --html` writes, as Chromium shows it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { launchChromium, REFRAIN } from "./tools";

const SHOP = {
  "level.mli": "let is_low (n : int) = n < 20\nval refill : int -> {r : int | not (is_low r)}\n",
  "level.ml": "let refill n = if is_low n then 500 else n\n",
  "order.ml": `let read (text : string) : {n : int | n > 0} = assume_ (int_of_string text)
let restock (n : int) : {r : int | not (Level.is_low r)} =
  let more = n + 1 in
  Level.refill more
let wrong (n : int) : {r : int | r > 0} = n
let show n = string_of_int n
`,
};

const home = mkdtempSync(join(tmpdir(), "refrain-map-"));
let browser: Browser;

before(async () => {
  browser = await launchChromium();
});

after(async () => {
  await browser.close();
  rmSync(home, { recursive: true });
});

/** Also checks what every page must do: load nothing, log nothing, fit its window, and link only to what is there. */
async function mapOf(files: Record<string, string>, status: number): Promise<Page> {
  const cwd = mkdtempSync(join(home, "project-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const ran = spawnSync(REFRAIN, ["spec", "--no-cache", "--html", "map.html"], { cwd, encoding: "utf8" });
  assert.equal(ran.status, status, ran.stdout + ran.stderr);

  const address = pathToFileURL(join(cwd, "map.html")).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const events: string[] = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  await page.goto(address);
  assert.deepEqual(events, [address]);
  const { deadLinks, overflow } = await page.evaluate(() => ({
    deadLinks: [...document.querySelectorAll("a")]
      .map((link) => link.getAttribute("href") ?? "")
      .filter((href) => document.querySelectorAll(href).length !== 1),
    overflow: document.documentElement.scrollWidth - window.innerWidth,
  }));
  assert.deepEqual({ deadLinks, overflow }, { deadLinks: [], overflow: 0 });
  return page;
}

async function areaOf(page: Page, title: string): Promise<number> {
  const box = await page.getByTitle(title, { exact: true }).boundingBox();
  assert.ok(box);
  return box.width * box.height;
}

test("markup in strings, comments and file names stays text", async () => {
  const markup = `</script><script>document.title = 'run'</script><!-- </style></pre><img src=x> &amp;`;
  const name = `a"'><img src=x><!--.ml`;
  const source = `(** ${markup} *)
let is_tag (s : string) = (* ${markup} *) s = "${markup} \\""
let tag (s : string) : {r : string | is_tag r} = assume_ s
let wrong : int = "${markup}"
`;
  const page = await mapOf({ [name]: source, "b.ml": "let b = C.c\n", "c.ml": "let c = 1\n" }, 1);
  assert.equal(await page.title(), "Specification of 3 modules");
  assert.equal(await page.locator("script, img").count(), 0);
  assert.equal(await page.evaluate(() => document.createTreeWalker(document, NodeFilter.SHOW_COMMENT).nextNode()), null);
  assert.equal(await page.locator(".item .doc").textContent(), markup);
  assert.equal(await page.locator(".module pre").first().textContent(), source.split("\n")[1]);
  assert.equal(await page.locator("#trust .place").textContent(), `${name}:3`);
  assert.equal(await page.locator(".problems li", { hasText: `${name}:4:` }).count(), 1);
  assert.equal(await page.locator(".graph text", { hasText: `A"'><img src=x><!--` }).count(), 1);
  assert.equal(await page.getByTitle(`A"'><img src=x><!--.tag: 1 line, tested`).count(), 1);
});

test("a tile's area follows its lines, and each status has a pattern and a sign", async () => {
  const page = await mapOf(SHOP, 1);
  const ratio = (await areaOf(page, "Order.restock: 3 lines, proved")) / (await areaOf(page, "Order.wrong: 1 line, refuted"));
  assert.ok(Math.abs(ratio - 3) < 0.05, String(ratio));
  const patterns = await page.locator(".legend .tile").evaluateAll((tiles) =>
    tiles.slice(0, 7).map((tile) => getComputedStyle(tile).backgroundImage.replace(/(color|rgba?)\([^)]*\)/g, "")),
  );
  const signs = (await page.locator(".legend li").allInnerTexts()).slice(0, 7).map((text) => text.trim()[0]);
  assert.deepEqual([new Set(patterns).size, new Set(signs).size], [7, 7]);
});

test("links lead from a tile to its item, its trust, and what it rests on", async () => {
  const page = await mapOf(SHOP, 1);
  const shown = page.locator(":target");
  await page.getByTitle("Order.read: 1 line, tested").click();
  await shown.getByRole("link", { name: "assume_ at order.ml:1" }).click();
  assert.match(await shown.innerText(), /Claims\s+\{n : int \| n > 0\}/);
  await shown.getByRole("link", { name: "Order.read" }).click();
  assert.match(await shown.innerText(), /tested[^]*val read/);
  await page.locator(".item", { hasText: "val restock" }).getByRole("link", { name: "Level.is_low" }).click();
  assert.match(await shown.innerText(), /let is_low \(n : int\) = n < 20/);
  await page.locator("#unspecified").getByRole("link", { name: "Order.show" }).click();
  assert.match(await shown.innerText(), /no specification/);
});

test("the keyboard reaches the treemap and the graph", async () => {
  const page = await mapOf(SHOP, 1);
  const stops: string[] = [];
  while (!stops.includes("dependencies") && stops.length < 30) {
    await page.keyboard.press("Tab");
    stops.push(await page.evaluate(() => document.activeElement?.closest("section")?.id ?? ""));
  }
  assert.deepEqual(stops.slice(-3), ["status", "status", "dependencies"]);
  assert.equal(await page.locator(".node .edge.in").evaluate((edge) => getComputedStyle(edge).display), "inline");
  await page.keyboard.press("Enter");
  assert.match(await page.locator(":target h2").innerText(), /^Level/);
});

test("the page follows the reader's colour scheme", async () => {
  const page = await mapOf({ "one.ml": "let one : {n : int | n > 0} = 1\n" }, 0);
  const colours: string[] = [];
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    colours.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.deepEqual(colours, ["rgb(255, 255, 255)", "rgb(20, 23, 28)"]);
});

test("a hundred modules each have a node and a box", async () => {
  const module = (at: number): [string, string] => [
    `m${String(at)}.ml`,
    `let size : {n : int | n > 0} = ${at ? `M${String(at >> 1)}.size` : "1"}\n`,
  ];
  const page = await mapOf(Object.fromEntries(Array.from({ length: 100 }, (_, at) => module(at))), 0);
  const counts = [".graph .node", ".graph > .edge", ".treemap .box"].map((parts) => page.locator(parts).count());
  assert.deepEqual(await Promise.all(counts), [100, 99, 100]);
});
