import { BOLD, cells, fit, MUTED, PLAIN, type Row, repeat, widthOf } from "./cells.ts";
import { paintInline } from "./inline.ts";
import { wrap } from "./wrap.ts";

const GAP = " │ ";
const MIN_COLUMN = 6;

/** Whether a line is the row of dashes under a table's header. */
export function isTableRule(line: string): boolean {
  return line.includes("|") && fields(line).every((field) => /^:?-+:?$/.test(field));
}

/** Draws a Markdown table from its lines. If the columns cannot fit, each row becomes a list of fields. */
export function paintTable([head = "", rule = "", ...body]: readonly string[], width: number): Row[] {
  const grid = [head, ...body].map((line, y) => fields(line).map((text) => paintInline(text, y === 0 ? BOLD : PLAIN)));
  const count = Math.max(...grid.map((row) => row.length));
  const room = width - GAP.length * (count - 1);
  const natural = Array.from({ length: count }, (_, x) => Math.max(1, ...grid.map((row) => widthOf(row[x] ?? []))));
  const total = (cap: number): number => natural.reduce((sum, each) => sum + Math.min(each, cap), 0);
  if (total(MIN_COLUMN) > room && body.length > 0) return asRecords(grid, width);
  let cap = Math.max(MIN_COLUMN, room);
  while (cap > MIN_COLUMN && total(cap) > room) cap--;
  const widths = natural.map((each) => Math.min(each, cap));
  const toRight = fields(rule).map((field) => /^-+:$/.test(field));

  const rows = grid.map((row) => {
    const wrapped = widths.map((each, x) => wrap(row[x] ?? [], each));
    return Array.from({ length: Math.max(...wrapped.map((lines) => lines.length)) }, (_, y) =>
      widths.flatMap((each, x) => {
        const line = wrapped[x]?.[y] ?? [];
        const padded = toRight[x] ? [...repeat(" ", each - widthOf(line)), ...line] : fit(line, each);
        return x === 0 ? padded : [...cells(GAP, MUTED), ...padded];
      }),
    );
  });
  return rows.toSpliced(1, 0, [cells(widths.map((each) => "─".repeat(each)).join("─┼─"), MUTED)]).flat();
}

function asRecords([head = [], ...body]: Row[][], width: number): Row[] {
  return body.flatMap((row, y) => [
    ...(y > 0 ? [[]] : []),
    ...row.flatMap((field, x) => wrap([...(head[x] ?? []), ...cells(": "), ...field], width, { rest: cells("  ") })),
  ]);
}

/** Splits a row into fields. A pipe inside backticks belongs to a command, whether or not the model escaped it. */
function fields(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  const found = [""];
  for (const part of inner.match(/`[^`]*`|\\\||./gs) ?? []) {
    if (part === "|") found.push("");
    else found[found.length - 1] += part.replaceAll("\\|", "|");
  }
  return found.map((field) => field.trim());
}
