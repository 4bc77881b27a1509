// A row of tabs, which is one stop for the Tab key and is walked with the arrows.

import h from "crelt";
import type { Child } from "./dom";

export interface Tab {
  key: string;
  label: Child[];
}

export class Tabs {
  private keys: string[] = [];

  constructor(
    private readonly row: HTMLElement,
    private readonly onChoose: (key: string) => void,
  ) {
    row.addEventListener("keydown", (event) => {
      const current = [...row.children].indexOf(event.target as Element);
      const steps: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 };
      const step = steps[event.key];
      const key = step === undefined ? undefined : this.keys.at(step % this.keys.length);
      if (key === undefined) return;
      event.preventDefault();
      onChoose(key);
    });
  }

  show(tabs: Tab[], selected: string): void {
    const hadFocus = this.row.contains(document.activeElement);
    this.keys = tabs.map(({ key }) => key);
    const elements = tabs.map(({ key, label }) => {
      const onclick = (): void => {
        this.onChoose(key);
      };
      const state = { "aria-selected": String(key === selected), tabindex: key === selected ? "0" : "-1" };
      return h("button", { type: "button", role: "tab", onclick, ...state }, label);
    });
    this.row.replaceChildren(...elements);
    if (hadFocus) elements[this.keys.indexOf(selected)]?.focus();
  }
}
