import { CAUTION, cells } from "../paint/cells.ts";
import { wrap } from "../paint/wrap.ts";
import { BOX_COLUMNS, box, type Dialog, keyHints } from "./dialog.ts";

/** A question to answer with y or n. */
export function confirmDialog(question: string, answer: (yes: boolean) => void): Dialog {
  return {
    guardMs: 300,
    view: (width, height, ready) => {
      const inner = width - BOX_COLUMNS;
      const keys = keyHints(
        [
          ["y", "yes"],
          ["n", "no"],
        ],
        inner,
        ready,
      );
      return box("Confirm", [...wrap(cells(question), inner), [], ...keys], width, CAUTION).slice(0, height);
    },
    press: ({ name }, ready) => {
      if (!ready || name !== "esc") return false;
      answer(false);
      return true;
    },
    choice: (letter) => {
      if (letter !== "y" && letter !== "n") return undefined;
      return { action: letter === "y" ? "yes" : "no", choose: () => answer(letter === "y") };
    },
  };
}
