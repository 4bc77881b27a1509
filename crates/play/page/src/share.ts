// A program as a word that fits in a link: its JSON, deflated, in URL-safe Base64.

import { asFiles } from "./files";
import type { File } from "./protocol";

/** The server takes no more, and a short link can unpack to gigabytes. */
const MOST_BYTES = 1 << 20;

export async function pack(files: File[]): Promise<string> {
  const deflated = new Blob([JSON.stringify(files)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(word: string): Promise<File[] | undefined> {
  try {
    const bytes = Uint8Array.from(atob(word.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return asFiles(await new Response(inflated.pipeThrough(capped())).json());
  } catch {
    return undefined;
  }
}

function capped(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
}
