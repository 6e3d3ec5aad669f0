import { styleText } from "node:util";

const STYLE_NAMES = ["bold", "dim", "red", "green", "yellow", "cyan"] as const;

/** A function for each style, which returns its text in that style. */
export type TextStyles = Record<(typeof STYLE_NAMES)[number], (text: string) => string>;

/** The styles for a stream. They leave text plain if it is not a terminal, or if the user has turned colours off. */
export function stylesFor(stream: { isTTY?: boolean }): TextStyles {
  // Node's own test differs between its versions, and would also obey variables such as CI and FORCE_COLOR.
  const coloured = stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const styles = STYLE_NAMES.map((name) => [
    name,
    (text: string): string => (coloured && text ? styleText(name, text, { validateStream: false }) : text),
  ]);
  return Object.fromEntries(styles);
}

/** Colours a unified diff. Control characters must have been escaped already. */
export function paintDiff(diff: string, style: TextStyles): string {
  const paint = (line: string): string => {
    if (/^(\+\+\+ |--- |diff )/.test(line)) return style.bold(line);
    if (line.startsWith("@@")) return style.cyan(line);
    if (line.startsWith("+")) return style.green(line);
    return line.startsWith("-") ? style.red(line) : line;
  };
  return diff.split("\n").map(paint).join("\n");
}

/** Lays rows out as a plain table. A cell that is longer than `maxWidth` does not widen its column. */
export function formatTable(rows: readonly (readonly string[])[], maxWidth: number = Infinity): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.min(maxWidth, Math.max(...rows.map((row) => row[column]?.length ?? 0))),
  );
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  return lines.map((line) => `${line.trimEnd()}\n`).join("");
}
