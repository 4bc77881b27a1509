// VS Code in a browser: code-server on loopback with the packaged extension, and Chromium to drive it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Browser, FrameLocator, Locator, Page } from "playwright-core";
import { launchChromium, REFRAIN } from "./tools";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "breadcrumbs.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.fontFamily": "'JetBrains Mono', monospace",
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

async function addressIn(log: Readable): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server ended before it listened");
}

export class Workbench {
  private readonly home = mkdtempSync(join(tmpdir(), "refrain-vscode-"));
  readonly files = join(this.home, "examples");
  page!: Page;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(): Promise<void> {
    cpSync("../fixtures", this.files, { recursive: true });
    this.writeSettings("User", SETTINGS);
    this.useProgram(REFRAIN);
    const address = await this.startServer();
    this.browser = await launchChromium();
    this.page = await this.browser.newPage({ viewport: { width: 1200, height: 660 }, deviceScaleFactor: 1.5 });
    this.page.setDefaultTimeout(30_000);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.files)}`);
    await this.page.getByRole("treeitem", { name: "project" }).waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid);
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  useProgram(path: string): void {
    this.writeSettings("Machine", { "refrain.path": path });
  }

  async open(name: string): Promise<void> {
    await this.pick(name, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${String(line)}:${String(column)}`, `line ${String(line)}`);
    // The list of problems may name the same place.
    const name = `Ln ${String(line)}, Col ${String(column)}`;
    await this.page.getByRole("button", { name, exact: true }).waitFor();
  }

  /** VS Code drops a request for fixes if the problems change meanwhile, so it may take more than one. */
  async applyFix(title: string, attempts = 10): Promise<void> {
    await this.page.keyboard.press("Control+.");
    try {
      await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor({ timeout: 3000 });
    } catch (error) {
      if (attempts === 1) throw error;
      await this.page.keyboard.press("Escape");
      return this.applyFix(title, attempts - 1);
    }
    await this.page.keyboard.press("Enter");
  }

  /** The lines of the editor that hold this text, inlay hints included. */
  line(text: string | RegExp): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text });
  }

  language(name: string): Locator {
    return this.page.locator('[id="status.editor.mode"]', { hasText: name });
  }

  get goalView(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Waits until the gutter shows just these statuses, from top to bottom. */
  async seeGutter(...statuses: string[]): Promise<void> {
    await this.page.waitForFunction((wanted) => {
      const shown = [...document.querySelectorAll<HTMLElement>(".glyph-margin-widgets > *")]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .flatMap((icon) => /(\w+)\.svg/.exec(decodeURIComponent(getComputedStyle(icon).backgroundImage))?.[1] ?? []);
      return shown.join() === wanted;
    }, statuses.join());
  }

  private writeSettings(scope: "User" | "Machine", settings: object): void {
    const folder = join(this.home, "data", "code-server", scope);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  }

  private async pick(query: string, entry: string): Promise<void> {
    await this.page.keyboard.press("F1");
    const picker = this.page.locator(".quick-input-widget");
    await picker.locator("input[type=text]").fill(query);
    await picker.locator(".monaco-list-row.focused", { hasText: entry }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  private async startServer(): Promise<string> {
    const env = {
      ...process.env,
      EXTENSIONS_GALLERY: "{}",
      XDG_CACHE_HOME: join(this.home, "cache"),
      XDG_CONFIG_HOME: join(this.home, "config"),
      XDG_DATA_HOME: join(this.home, "data"),
    };
    execFileSync("code-server", ["--install-extension", "refrain.vsix"], { env });
    const off = ["telemetry", "update-check", "workspace-trust", "proxy"].map((feature) => `--disable-${feature}`);
    const server = spawn("code-server", ["--bind-addr=127.0.0.1:0", "--auth=none", ...off], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    const address = await addressIn(server.stdout);
    server.stdout.resume();
    return address;
  }
}
