// A server of our own and a browser, as the tests and the benchmark drive them.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { type Browser, chromium, type Page } from "playwright-core";

export interface Server {
  url: string;
  process: ChildProcess;
}

export async function startServer(): Promise<Server> {
  const process = spawn("refrain", ["play", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const greeting = String(await once(process.stdout, "data"));
  const url = /http:\S+/.exec(greeting)?.[0];
  if (url === undefined) throw new Error(`There is no address in: ${greeting}`);
  return { url, process };
}

export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // With no name that resolves, the page is as good as offline.
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}

/** Types over the text in the editor, key by key. */
export async function retype(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
}
