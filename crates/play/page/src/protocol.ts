// What the server is asked, and what it answers. `question.rs` and `answers/` are the other side.

export interface File {
  name: string;
  text: string;
}

export interface Program {
  files: File[];
  exercise?: string;
}

/** Offsets count bytes of UTF-8. The file may be one of the library's. */
export interface Range {
  file: string;
  line: number;
  start: number;
  end: number;
}

export interface Cursor {
  file: string;
  offset: number;
}

export interface Label {
  at: Range;
  quote: string;
  message: string;
}

export interface TreeNode {
  constructor: string;
  data: string[];
  children: TreeNode[];
}

export type Picture = { caption: string } & (
  { kind: "list" | "array"; items: string[] } | { kind: "tree"; root: TreeNode }
);

export interface Problem {
  severity: "error" | "warning";
  kind: string;
  code: string;
  message: string;
  at: Range;
  labels: Label[];
  trace: Label[];
  notes: string[];
  help: string | null;
  pictures: Picture[];
}

export interface Findings {
  problems: Problem[];
  crashes: string[];
}

export type Status = "proved" | "tested" | "trusted" | "blocked" | "refuted" | "unproved" | "invalid";

export interface Definition {
  name: string;
  at: Range;
  status: Status;
}

export interface Verdict {
  accepted: boolean;
  summary: string;
  definitions: Definition[];
  ghost: Range[];
  findings: Findings;
}

export interface Fix {
  title: string;
  edits: { at: Range; text: string }[];
}

export interface Condition {
  at: Range;
  quote: string;
  facts: string[];
  goal: string | null;
}

export interface Property {
  name: string;
  outcome: "passed" | "failed" | "not_run" | "no_valid_case";
  cases: number;
  discarded: number;
  cut_off: number;
  reason: string | null;
}

/** For each kind of question, its details and its answer. */
export interface Exchanges {
  check: [object, Verdict];
  fixes: [{ at: Cursor }, Fix[] | null];
  erase: [object, { files: File[]; findings: Findings }];
  facts: [{ at: Cursor }, { definition: string; facts: string[]; goals: string[] } | null];
  hover: [{ at: Cursor }, { at: Range; code: string; doc: string | null } | null];
  complete: [{ at: Cursor }, { start: number; items: { label: string; detail: string | null }[] } | null];
  conditions: [{ file: string }, { definition: number; name: string; conditions: Condition[] }[]];
  queries: [{ definition: number }, { count: number; first: { answer: string; script: string }[] } | null];
  run: [
    { monitor: boolean; input: string },
    { status: number | null; stdout: string; stderr: string; overflowed: boolean; findings: Findings },
  ];
  test: [object, { properties: Property[]; findings: Findings }];
}

export interface Exercise {
  name: string;
  title: string;
  /** HTML. */
  prose: string;
  interface: string;
  starter: string;
  solution: string;
}

export interface Lesson {
  id: string;
  title: string;
  /** Only prose is HTML. */
  blocks: { kind: "prose" | "snippet" | "transcript"; text: string }[];
  exercises: Exercise[];
}

export interface Example {
  name: string;
  /** HTML. */
  prose: string | null;
  programs: { name: string; files: File[] }[];
}

export interface Library {
  lessons: Lesson[];
  examples: Example[];
  /** HTML, by error code. */
  explanations: Record<string, string | undefined>;
}
