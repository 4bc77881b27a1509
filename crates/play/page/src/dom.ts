// Small pieces of the page. Text that comes from a program or a link only ever becomes text nodes.

import h from "crelt";

export type Child = Node | string | null;

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

export function fill(element: HTMLElement, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== null));
}

export function button(label: Child, onclick: () => void, attributes: Record<string, string> = {}): HTMLElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Sets what is between backticks as code. */
export function sentence(text: string): Child[] {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}

export function remark(text: string): HTMLElement {
  return h("p", { class: "remark" }, sentence(text));
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failure(error: unknown): HTMLElement {
  return h("p", { class: "failure" }, sentence(reason(error)));
}

/** Fills an element with what the work gives, or with why it failed, unless it is no longer wanted. */
export async function present(element: HTMLElement, signal: AbortSignal, work: () => Promise<Child[]>): Promise<void> {
  const children = await work().catch((error: unknown) => [failure(error)]);
  if (!signal.aborted) fill(element, ...children);
}

const NOTICE_MS = 6000;
let noticeTimer: number | undefined;

export function notify(text: string): void {
  fill(byId("notice"), h("p", sentence(text)));
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => {
    fill(byId("notice"));
  }, NOTICE_MS);
}
