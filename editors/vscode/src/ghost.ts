// Fades the tokens that have the modifier `ghost`. Themes have no colour for it, and opacity suits them all.

import { type DecorationOptions, DecorationRangeBehavior, type Disposable, Range, type SemanticTokens, type TextDocument, window } from "vscode";
import type { SemanticTokensLegend } from "vscode-languageclient/node";
import { Marks } from "./marks";

const NUMBERS_PER_TOKEN = 5;

function tokensWith(modifier: number, { data }: SemanticTokens): DecorationOptions[] {
  const found: DecorationOptions[] = [];
  let line = 0;
  let column = 0;
  for (let at = 0; at < data.length; at += NUMBERS_PER_TOKEN) {
    const [linesOn = 0, columnsOn = 0, length = 0, , modifiers = 0] = data.subarray(at, at + NUMBERS_PER_TOKEN);
    line += linesOn;
    column = linesOn === 0 ? column + columnsOn : columnsOn;
    if (modifiers & (1 << modifier)) found.push({ range: new Range(line, column, line, column + length) });
  }
  return found;
}

export class GhostDimmer implements Disposable {
  private readonly marks = new Marks(
    window.createTextEditorDecorationType({ opacity: "0.65", rangeBehavior: DecorationRangeBehavior.ClosedClosed }),
  );

  dim(document: TextDocument, tokens: SemanticTokens, legend: SemanticTokensLegend): void {
    this.marks.set(document, tokensWith(legend.tokenModifiers.indexOf("ghost"), tokens));
  }

  dispose(): void {
    this.marks.dispose();
  }
}
