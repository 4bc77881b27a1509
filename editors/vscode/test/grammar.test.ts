// The grammar, run by the engine that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry, type StateStack } from "vscode-textmate";

const GRAMMAR = "syntaxes/refrain.tmLanguage.json";

const loading = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
}).loadGrammar("source.refrain");

const CASES: [line: string, token: string, scope: string][] = [
  ["ghost_ (lemma xs)", "ghost_", "keyword.control.proof"],
  ["ghost_town", "ghost_town", "variable.other"],
  ["let in' = 1", "in'", "variable.other"],
  ["let rec size xs = 0", "size", "entity.name.function"],
  ["let (size @ total) xs = 0", "@ total", "storage.modifier.mode"],
  ["xs @ totals", "@", "keyword.operator"],
  ["p ==> q", "==>", "keyword.operator.logical.proof"],
  ["n + 1_000Z", "1_000Z", "constant.numeric"],
  ["[@@decreases n]", "@@decreases", "entity.other.attribute-name"],
  ["{r : int | r >= 0}", "int", "support.type"],
  ["(x : 'a list)", "'a", "entity.name.type.parameter"],
  ["f 'a' x", "'a'", "string.quoted.single"],
  ["f '\"' after", "after", "variable.other"],
  ["{id|a |} b|id}", "a |} b", "string.quoted.other"],
  ["(* a (* b *) c *)", " c ", "comment.block"],
  ['(* "*)" c *)', " c ", "comment.block"],
  ["(**) after", "after", "variable.other"],
  ["List.map ( * ) après", "après", "variable.other"],
];

for (const [line, text, scope] of CASES) {
  test(`in ${line}, ${text} is ${scope}`, async () => {
    const tokens = (await loading)?.tokenizeLine(line, INITIAL).tokens;
    const token = tokens?.find(({ startIndex, endIndex }) => line.slice(startIndex, endIndex) === text);
    assert.equal(token?.scopes.at(-1), `${scope}.refrain`);
  });
}

test("no string or comment in the library seems to be unclosed", async () => {
  const grammar: IGrammar | null = await loading;
  const library = "../../stdlib";
  const names = readdirSync(library).filter((name) => /\.mli?$/.test(name));
  assert.ok(grammar && names.length > 0);
  for (const name of names) {
    const lines = readFileSync(join(library, name), "utf8").split("\n");
    const end: StateStack = lines.reduce((state, line) => grammar.tokenizeLine(line, state).ruleStack, INITIAL);
    assert.equal(end.depth, 1, name);
  }
});
