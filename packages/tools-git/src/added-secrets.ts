import { secretIn } from "@gaia/core";
import { unquote } from "./names.ts";
import type { Patch } from "./patch.ts";

const MAX_LINE_LENGTH = 2000;

/** A line that a patch adds, and that seems to hold a credential. */
export interface AddedSecret {
  /** From the top of the work tree. */
  path: string;
  line: number;
  /** Such as "a GitHub token". */
  what: string;
}

/** The first such line of each file. */
export function addedSecrets({ content }: Patch): AddedSecret[] {
  return content.split(/^(?=diff --git )/m).flatMap((section) => {
    const name = /^\+\+\+ (.*?)\t?$/m.exec(section)?.[1] ?? "";
    let line: number | undefined;
    for (const text of section.split("\n")) {
      const start = /^@@ -\S+ \+(\d+)/.exec(text)?.[1];
      if (start !== undefined) line = Number(start) - 1;
      else if (line !== undefined && !/^[-\\]/.test(text)) {
        line++;
        const what = text.startsWith("+") && secretIn(text.slice(1, MAX_LINE_LENGTH));
        if (what) return { path: unquote(name).slice(2), line, what };
      }
    }
    return [];
  });
}
