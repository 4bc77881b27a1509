// Colours for Refrain's words. They need no server, so they never lag behind the keys.

import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import h from "crelt";

const KEYWORDS = new Set(
  `and as asr assert begin do done downto else end exception external for fun function functor if in include land let lor
   lsl lsr lxor match mod module mutable nonrec of open private rec sig struct then to try type val when while with
   assume_ borrow_ exclave_ exists_ forall_ ghost_ global_ local_ prove_ refine_ stack_ unreachable_`.split(/\s+/),
);

const TOKENS: [RegExp, string | null][] = [
  [/^'(?:[^\\']|\\.\w{0,3})'/, "string"],
  [/^'[a-z_][\w']*/, "typeName"],
  [/^\[@{1,3}[\w.]+/, "meta"],
  [/^@@?\s*(?:total|ghost)\b/, "meta"],
  [/^\d\w*(?:\.\w*)?/, "number"],
  [/^(?:true|false)(?![\w'])/, "number"],
  [/^->/, "operator"],
  [/^[A-Z][\w']*/, "typeName"],
];

interface State {
  commentDepth: number;
  isInString: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (state.isInString || (state.commentDepth === 0 && stream.eat('"'))) {
    stream.match(/^(?:[^"\\]|\\.?)*/);
    state.isInString = !stream.eat('"');
    return "string";
  }
  if (stream.match("(*")) {
    state.commentDepth++;
    return "comment";
  }
  if (state.commentDepth > 0) {
    if (stream.match("*)")) state.commentDepth--;
    else stream.match(/^.[^(*]*/s);
    return "comment";
  }
  for (const [pattern, style] of TOKENS) if (stream.match(pattern)) return style;
  if (stream.match(/^[a-z_][\w']*/)) return KEYWORDS.has(stream.current()) ? "keyword" : null;
  stream.next();
  return null;
}

const language = StreamLanguage.define<State>({
  startState: () => ({ commentDepth: 0, isInString: false }),
  token,
  languageData: { commentTokens: { block: { open: "(*", close: "*)" } } },
});

export const refrain = [language, syntaxHighlighting(classHighlighter)];

export function coloured(text: string): HTMLElement {
  const code = h("code");
  highlightCode(
    text,
    language.parser.parse(text),
    classHighlighter,
    (piece, classes) => {
      code.append(classes ? h("span", { class: classes }, piece) : piece);
    },
    () => {
      code.append("\n");
    },
  );
  return code;
}

export function codeBlock(text: string): HTMLElement {
  return h("pre", coloured(text.trimEnd()));
}
