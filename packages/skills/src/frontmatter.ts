import { plainText } from "@gaia/core";
import { parseDocument } from "yaml";

/** A top-level `key: value` with the indented lines that continue it. Block scalars and the name are left alone. */
const ENTRY = /^(?!name:)([\w-]+):[ \t]+([^\s|>].*(?:\n[ \t]+\S.*)*)/gm;

/** The fields that matter. Each text is one plain line, and empty if absent. */
export function parseFrontmatter(frontmatter: string): { name: string; description: string; manualOnly: boolean } {
  // The failsafe schema keeps `name: 2024` and `description: no` as text.
  const parse = (text: string): ReturnType<typeof parseDocument> => parseDocument(text, { schema: "failsafe" });

  // Text pasted from a web page holds no-break spaces, which YAML does not count as space.
  const source = frontmatter.replaceAll("\u00a0", " ");
  const strict = parse(source);
  const [fault] = strict.errors;
  const quoteIfBroken = (entry: string, key: string, value: string): string =>
    parse(entry).errors.length === 0 ? entry : `${key}: ${JSON.stringify(value)}`;
  const document = fault ? parse(source.replace(ENTRY, quoteIfBroken)) : strict;
  if (fault && document.errors.length > 0) {
    throw new Error(`its frontmatter is not valid YAML (${fault.message.replace(/:?\n.*/s, "")})`);
  }
  const fields: Record<string, unknown> = document.toJS() ?? {};
  // Whatever is not a clear no counts as yes, since the field guards skills that act on the world.
  const manualOnly = !/^(false|no|off|0|)$/i.test(textField(fields, "disable-model-invocation"));
  return { name: textField(fields, "name"), description: textField(fields, "description"), manualOnly };
}

function textField(fields: Record<string, unknown>, key: string): string {
  const value = fields[key] ?? "";
  if (typeof value !== "string") throw new Error(`its ${key} is a list or a map, not text; put it in quotes`);
  return plainText(value.replace(/\s+/g, " ")).replace(/\s+/g, " ").trim();
}
