import * as z from "zod";

/** One kind of value that settings take. */
export interface ValueType<Value = unknown> {
  /** Made on demand, since most runs check only a few values. */
  schema(): z.ZodType<Value>;
  /** Completes "must be ...". */
  expected: string;
  /** The same for a variable or flag, where that differs. */
  expectedText?: string;
  /** Turns the text of a variable or flag into what a file would hold. Without it, the text is the value. */
  fromText?(text: string): unknown;
}

const nonBlank = (): z.ZodString => z.string().trim().min(1);

function wholeNumber(least: number): ValueType<number> {
  return {
    schema: () => z.int().min(least).max(999_999_999),
    expected: `a whole number of at least ${least}`,
    fromText: (text) => (/^\d+$/.test(text) ? Number(text) : text),
  };
}

function isHttpUrl(text: string): boolean {
  const url = text.includes("://") ? text : `http://${text}`;
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

export const VALUE_TYPES = {
  url: { schema: () => nonBlank().refine(isHttpUrl), expected: "an http(s) URL such as http://localhost:13305/api/v1" },
  key: { schema: nonBlank, expected: "a string that is not empty" },
  name: { schema: () => nonBlank().regex(/^[^\x00-\x1f]*$/), expected: "a name" },
  text: { schema: nonBlank, expected: "a string that is not empty" },
  count: wholeNumber(1),
  window: wholeNumber(512),
  seconds: {
    schema: () => z.number().positive().max(86_400),
    expected: "a number of seconds above 0, up to 86400",
    fromText: Number,
  },
  temperature: { schema: () => z.number().min(0).max(2), expected: "a number from 0 to 2", fromText: Number },
  switch: {
    schema: () => z.boolean(),
    expected: "true or false",
    expectedText: "1 or 0",
    fromText: (text) => (/^(1|true|on|yes)$/i.test(text) ? true : /^(0|false|off|no)$/i.test(text) ? false : text),
  },
  acting: { schema: () => z.enum(["native", "guided"]), expected: "native or guided" },
  rules: { schema: () => z.array(nonBlank()), expected: 'a list of rules, such as ["git push", "write:src"]' },
  // A mistake in an entry is that server's alone, so it is found when the server is needed.
  servers: {
    schema: () => z.record(z.string(), z.looseObject({})),
    expected: 'an object with an object for each server, such as { "memory": { "command": "mcp-server-memory" } }',
  },
} satisfies Record<string, ValueType>;

export type TypeName = keyof typeof VALUE_TYPES;
