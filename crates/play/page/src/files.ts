// Files that come from outside: from a link, or from an earlier visit.

import type { File } from "./protocol";

export const FILE_NAME = /^\w{1,64}\.mli?$/;

function isFile(value: unknown): value is File {
  const { name, text } = (value ?? {}) as Partial<Record<keyof File, unknown>>;
  return typeof name === "string" && typeof text === "string" && FILE_NAME.test(name);
}

export function asFiles(value: unknown): File[] | undefined {
  const isProgram = Array.isArray(value) && value.length > 0 && value.every(isFile);
  if (!isProgram || new Set(value.map(({ name }) => name)).size < value.length) return undefined;
  return value.map(({ name, text }) => ({ name, text }));
}
