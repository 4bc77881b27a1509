// The packaged extension and a real server, as a user meets them. `refrain` must be on the PATH.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Locator } from "playwright-core";
import { Workbench } from "./workbench";

const code = new Workbench();
before(() => code.start());
after(() => code.stop());

const problem = (text: string): Locator => code.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
const opacityOf = (token: Locator): Promise<number> => token.evaluate((span) => Number(getComputedStyle(span).opacity));

test("abs goes from a typo to a proof", async () => {
  await code.open("abs.ml");
  await code.language("Refrain").waitFor();
  await code.run("Problems: Focus on Problems View");
  await problem("x = -1").waitFor();
  await code.seeGutter("refuted");
  await code.line(/-1/).first().waitFor();

  await code.goTo(2, 17);
  await code.page.keyboard.type("-");
  await problem("x = min_int").waitFor();
  await code.line(/min_int/).first().waitFor();

  await code.page.keyboard.press("Control+.");
  await code.page.locator(".action-widget .monaco-list-row.focused", { hasText: "x > min_int" }).waitFor();
  await code.page.keyboard.press("Enter");
  await code.line(/x\s>\smin_int/).waitFor();
  await code.seeGutter("proved");
  await code.page.getByText("No problems have been detected").first().waitFor();
  await code.run("View: Toggle Panel Visibility");
});

test("the goal view follows the cursor", async () => {
  await code.run("Refrain: Show Goal");
  await code.goTo(2, 17);
  await code.goalView.locator(".facts").getByText("x < 0", { exact: true }).waitFor();
  await code.goalView.locator(".goals").getByText(/- ?x\)? >= 0/).waitFor();
  await code.goTo(2, 25);
  await code.goalView.locator(".goals").getByText("x >= 0", { exact: true }).waitFor();
});

test("markup in a goal stays text", async () => {
  await code.open("markup.ml");
  await code.goTo(2, 3);
  await code.goalView.getByText('"<b>&amp;</b>"').first().waitFor();
  assert.equal(await code.goalView.locator("b").count(), 0);
  await code.run("View: Close Editor");
});

test("ghost code is dim, and other code is not", async () => {
  await code.open("tour.ml");
  await code.seeGutter("proved", "proved", "proved", "refuted");
  await code.page.waitForFunction(() =>
    [...document.querySelectorAll(".view-line span")].some(
      (span) => span.textContent === "List_spec" && Number(getComputedStyle(span).opacity) < 1,
    ),
  );
  assert.equal(await opacityOf(code.line(/^\s+xs\s@\sxs$/).getByText("xs").first()), 1);
});

test("hovering shows the counterexample", async () => {
  await code.goTo(19, 3);
  await code.goalView.locator(".goals").waitFor();
  await code.run("Show or Focus Hover");
  await code.page.locator(".monaco-hover", { hasText: "hi = max_int" }).waitFor();
  if (process.env.SCREENSHOT) await code.page.screenshot({ path: process.env.SCREENSHOT });
  await code.page.keyboard.press("Escape");
});

test("a definition in the library opens as Refrain", async () => {
  await code.goTo(12, 51);
  await code.page.keyboard.press("F12");
  await code.page.locator('.monaco-editor.focused[data-uri*="/list.ml"]').waitFor();
  await code.language("Refrain").waitFor();
});

test("a file is left alone unless a refrain.toml is above it", async () => {
  await code.open("hello.ml");
  await code.language("Plain Text").waitFor();
  const manifest = join(code.files, "plain", "refrain.toml");
  writeFileSync(manifest, "");
  await code.language("Refrain").waitFor();
  await code.seeGutter("proved");
  rmSync(manifest);
  await code.language("Plain Text").waitFor();
  await code.seeGutter();
});

test("a missing program is named, and a restart recovers", async () => {
  await code.open("abs.ml");
  await code.seeGutter("proved");
  const program = join(code.files, "later");
  code.configure({ "refrain.path": program });
  await code.page.locator(".notification-toast", { hasText: `Cannot find the program "${program}"` }).waitFor();
  await code.seeGutter();

  writeFileSync(program, '#!/bin/sh\nexec refrain "$@"\n', { mode: 0o755 });
  await code.run("Refrain: Restart Server");
  await code.seeGutter("proved");
});
