import { structuredText } from "@gaia/core";

type Arguments = Readonly<Record<string, unknown>>;

const JSON_FILE = /\.(json[c5]?|geojson|webmanifest)$/i;
const JSON_LINES_FILE = /\.(jsonl|ndjson)$/i;

/** The whole content of a file, from the object or list that was sent for it. */
export function contentText(value: object, { path }: Arguments): string {
  if (JSON_LINES_FILE.test(String(path))) {
    const records: unknown[] = Array.isArray(value) ? value : [value];
    return records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");
  }
  const text = JSON_FILE.test(String(path)) ? jsonText(value) : structuredText(value);
  return text.endsWith("\n") ? text : `${text}\n`;
}

/** A piece of a file, from the object or list that was sent for it. What replaces a list is a list, not lines. */
export function pieceText(value: object, { path, old_string }: Arguments): string {
  if (JSON_LINES_FILE.test(String(path)) || (typeof old_string === "string" && /^\s*\[.*\]\s*$/.test(old_string))) {
    return JSON.stringify(value);
  }
  return JSON_FILE.test(String(path)) ? jsonText(value) : structuredText(value);
}

/** In a JSON file a list of strings is the data, unless those are the lines of an object or a list. */
function jsonText(value: object): string {
  const lines = structuredText(value);
  try {
    if (JSON.parse(lines) instanceof Object) return lines;
  } catch {
    // The lines are not JSON, so the list itself is the data.
  }
  return JSON.stringify(value, null, 2);
}
