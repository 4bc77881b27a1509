// Which exercises have been solved in this browser.

import { keep, recall } from "./storage";

export function isSolved(exercise: string): boolean {
  return recall(`solved/${exercise}`) === true;
}

export function markSolved(exercise: string): void {
  keep(`solved/${exercise}`, true);
}
