const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Style = Record<keyof typeof CODES, (text: string) => string>;

/** Colours for a stream, or none if it is no terminal or the user has turned them off. */
export function styleFor(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv = process.env): Style {
  const coloured = stream.isTTY === true && !env.NO_COLOR && env.TERM !== "dumb";
  const paints = Object.entries(CODES).map(([name, [on, off]]) => [
    name,
    (text: string): string => (coloured && text ? `\x1b[${on}m${text}\x1b[${off}m` : text),
  ]);
  return Object.fromEntries(paints);
}

/** Colours a unified diff that has already been made safe. */
export function paintDiff(diff: string, style: Style): string {
  const paint = (line: string): string => {
    if (/^(\+\+\+ |--- |diff )/.test(line)) return style.bold(line);
    if (line.startsWith("@@")) return style.cyan(line);
    if (line.startsWith("+")) return style.green(line);
    return line.startsWith("-") ? style.red(line) : line;
  };
  return diff.split("\n").map(paint).join("\n");
}
