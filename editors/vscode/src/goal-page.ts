// A goal as a page of HTML.

import escape from "escape-html";
import type { Goal } from "./protocol";

function section(title: string, name: string, formulas: string[], whenEmpty: string): string {
  const items = formulas.map((formula) => `<li>${escape(formula)}</li>`).join("");
  return `<h2>${title}</h2>` + (items ? `<ul class="${name}">${items}</ul>` : `<p>${whenEmpty}</p>`);
}

function describe({ definition, facts, goals }: Goal): string {
  return (
    `<h1>${escape(definition)}</h1>` +
    section("Known", "facts", facts, "Nothing yet.") +
    section("To prove", "goals", goals, "Nothing here.")
  );
}

export function goalPage(goal: Goal | null, stylesheet: string, styleSource: string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${styleSource}">
  <link rel="stylesheet" href="${escape(stylesheet)}">
</head>
<body>${goal ? describe(goal) : "<p>Put the cursor in a definition to see what is known there, and what must be proved.</p>"}</body>
</html>`;
}
