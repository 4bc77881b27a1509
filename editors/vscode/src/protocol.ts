// What Refrain adds to the language server protocol.

import { NotificationType, type Range, RequestType, type TextDocumentPositionParams } from "vscode-languageclient/node";

export const LANGUAGE = "refrain";

export const STATUS_MEANINGS = {
  checking: "its result is not known yet",
  proved: "its specifications hold in every run",
  tested: "its specifications hold given an `assume_`, which is checked when the program runs",
  trusted: "its specifications hold given an axiom",
  blocked: "it relies on a definition that has an error",
  refuted: "an input was run, and broke a specification",
  unproved: "there is no proof, and no failing input was found",
  invalid: "it has an error, such as one of syntax, type or mode",
};

export type Status = keyof typeof STATUS_MEANINGS;

export interface DefinitionStatus {
  name: string;
  range: Range;
  status: Status;
}

export interface FileStatus {
  uri: string;
  version?: number | null;
  definitions: DefinitionStatus[];
}

export interface Goal {
  definition: string;
  facts: string[];
  goals: string[];
}

export const statusNotification = new NotificationType<FileStatus>("refrain/status");
export const goalRequest = new RequestType<TextDocumentPositionParams, Goal | null, void>("refrain/goal");
