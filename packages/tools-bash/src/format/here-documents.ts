import { parse } from "unbash";

/** A character for private use, which stands for a tab while shfmt runs. */
const TAB_STAND_IN = "\uf709";

/**
 * Hides the tabs inside the lines of a `<<-` here-document from `format`, because shfmt would turn them into spaces.
 */
export function withTabsHidden(text: string, format: (text: string) => string): string {
  if (!text.includes("<<-") || text.includes(TAB_STAND_IN)) return format(text);
  let hidden = text;
  for (const { pos, end } of indentedBodies(parse(text))) {
    const body = text.slice(pos, end).replace(/[^\t\n].*/g, (rest) => rest.replaceAll("\t", TAB_STAND_IN));
    hidden = hidden.slice(0, pos) + body + hidden.slice(end);
  }
  return format(hidden).replaceAll(TAB_STAND_IN, "\t");
}

function indentedBodies(node: unknown): { pos: number; end: number }[] {
  if (typeof node !== "object" || node === null) return [];
  if ("operator" in node && node.operator === "<<-" && "body" in node)
    return [node.body as { pos: number; end: number }];
  return Object.values(node).flatMap(indentedBodies);
}
