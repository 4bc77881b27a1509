// The packaged extension and a real server, as a user meets them. `refrain` must be on the PATH.

import assert from "node:assert/strict";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Locator } from "playwright-core";
import { REFRAIN } from "./tools";
import { Workbench } from "./workbench";

const code = new Workbench();
before(() => code.start());
after(() => code.stop());

let hasFailed = false;

/** Each step goes on from the one before, so after a failure the rest could only time out. */
function step(name: string, body: () => Promise<void>): void {
  test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    await body().catch(async (error: unknown) => {
      hasFailed = true;
      await code.page.screenshot({ path: "dist/failure.png" });
      throw error;
    });
  });
}

const problem = (text: string): Locator => code.page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
const opacityOf = (token: Locator): Promise<number> => token.evaluate((span) => Number(getComputedStyle(span).opacity));

step("abs goes from a typo to a proof", async () => {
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

  await code.applyFix("x > min_int");
  await code.line(/x\s>\smin_int/).waitFor();
  await code.seeGutter("proved");
  await problem("`abs`").waitFor({ state: "detached" });
  await code.run("View: Toggle Panel Visibility");
});

step("the goal view follows the cursor", async () => {
  await code.run("Refrain: Show Goal");
  await code.goTo(2, 17);
  await code.goalView.locator(".facts").getByText("x < 0", { exact: true }).waitFor();
  await code.goalView.locator(".goals").getByText(/- ?x\)? >= 0/).waitFor();
  await code.goTo(2, 25);
  await code.goalView.locator(".goals").getByText("x >= 0", { exact: true }).waitFor();
});

step("markup in a goal stays text", async () => {
  await code.open("markup.ml");
  await code.goTo(2, 3);
  await code.goalView.getByText('"<b>&amp;</b>"').first().waitFor();
  assert.equal(await code.goalView.locator("b").count(), 0);
});

step("ghost code is dim, and other code is not", async () => {
  await code.open("tour.ml");
  await code.seeGutter("proved", "proved", "proved", "refuted");
  await code.page.waitForFunction(() =>
    [...document.querySelectorAll(".view-line span")].some(
      (span) => span.textContent === "List_spec" && Number(getComputedStyle(span).opacity) < 1,
    ),
  );
  assert.equal(await opacityOf(code.line(/^\s+xs\s@\sxs$/).getByText("xs").first()), 1);
});

step("going to a problem shows its counterexample", async () => {
  await code.page.keyboard.press("F8");
  await code.page.locator(".marker-widget", { hasText: "hi = max_int" }).waitFor();
  await code.line(/sum.*min_int/).first().waitFor();
  await code.goalView.locator(".goals").getByText("< hi").waitFor();
  if (process.env.SCREENSHOT) await code.page.screenshot({ path: process.env.SCREENSHOT });
  await code.page.keyboard.press("Escape");
});

step("a definition in the library opens as Refrain", async () => {
  await code.goTo(12, 51);
  await code.page.keyboard.press("F12");
  await code.page.locator('.monaco-editor.focused[data-uri*="/list.ml"]').waitFor();
  await code.language("Refrain").waitFor();
});

step("a file is left alone unless a refrain.toml is above it", async () => {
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

step("a missing program is named, and a restart recovers", async () => {
  await code.open("abs.ml");
  await code.seeGutter("proved");
  const program = join(code.files, "later");
  code.useProgram(program);
  await code.page.locator(".notification-toast", { hasText: `Cannot find the program "${program}"` }).waitFor();
  await code.seeGutter();

  symlinkSync(REFRAIN, program);
  await code.run("Refrain: Restart Server");
  await code.seeGutter("proved");
});
