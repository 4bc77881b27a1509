// The programs that the tests drive.

import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

function onPath(program: string): string {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Extensions get the PATH of a login shell, and not ours. */
export const REFRAIN = onPath("refrain");

export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
