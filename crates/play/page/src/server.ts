// Requests to `refrain play`.

import type { Exchanges, Library, Program } from "./protocol";

async function request(path: string, options?: RequestInit): Promise<unknown> {
  const response = await fetch(path, options).catch((cause: unknown) => {
    throw new Error("The server does not answer. Is `refrain play` still running?", { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

let library: Promise<Library> | undefined;

export function fetchLibrary(): Promise<Library> {
  return (library ??= request("/library") as Promise<Library>);
}

/** Aborting the signal stops the server's work too. */
export async function ask<Kind extends keyof Exchanges>(
  program: Program,
  kind: Kind,
  details: Exchanges[Kind][0],
  signal?: AbortSignal,
): Promise<Exchanges[Kind][1]> {
  const body = JSON.stringify({ ...program, ask: { kind, ...details } }, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  const headers = { "content-type": "application/json" };
  const reply = (await request("/ask", { method: "POST", headers, body, signal })) as
    { answer: Exchanges[Kind][1] } | { crash: string };
  signal?.throwIfAborted();
  if ("crash" in reply) throw new Error(`This is a bug in Refrain: ${reply.crash}`);
  return reply.answer;
}

/** Work of which only the latest is wanted. */
export class Latest {
  private controller = new AbortController();

  stop(): void {
    this.controller.abort();
  }

  /** Stops the work before it, and gives the signal for the new. */
  start(): AbortSignal {
    this.stop();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}
