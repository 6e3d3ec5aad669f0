import type { Tool } from "@gaia/core";
import type { Isolate } from "../bats/run-bats.ts";
import { clipboardCopyTool } from "./clipboard-copy.ts";
import { manLookupTool } from "./man-lookup.ts";
import { scriptLintTool } from "./script-lint.ts";
import { scriptTestTool } from "./script-test.ts";

export interface ScriptToolsOptions {
  /** Confines script_test: gives a workspace rooted at the copy, or undefined to run without. The tool closes it. */
  isolate?: Isolate;
  /** Writes an OSC 52 sequence to the user's terminal. Only an app that owns one should give it. */
  terminal?: (sequence: string) => void;
}

/** Makes script_lint, script_test, man_lookup and clipboard_copy. */
export function scriptTools({ isolate, terminal }: ScriptToolsOptions = {}): Tool[] {
  return [scriptLintTool(), scriptTestTool(isolate), manLookupTool(), clipboardCopyTool(terminal)];
}
