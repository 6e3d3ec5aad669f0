import type { Environment } from "@gaia/core";
import type * as z from "zod";
import type { FlagValues } from "../command-line/parse-flags.ts";
import { ConfigError } from "./config-error.ts";
import { type SETTING_FLAGS, SETTINGS, type Setting, type SettingKey, settingList } from "./table.ts";
import { VALUE_TYPES, type ValueType } from "./value-types.ts";

/** The type of a setting's value. */
export type SettingValue<Key extends SettingKey> = z.output<
  ReturnType<(typeof VALUE_TYPES)[(typeof SETTINGS)[Key]["type"]]["schema"]>
>;

/** A checked value that one file, variable or flag gives to a setting. */
export interface GivenValue<Value = unknown> {
  key: SettingKey;
  value: Value;
  origin: "user" | "project" | "variable" | "flag";
  /** For the user: a file with any profile, a variable or a flag. */
  source: string;
  /** Whether it is in a named profile of its file. */
  inProfile?: boolean;
  /** How an error names it: the file, line and key, or the variable or flag. */
  subject: string;
  /** Why the value is ignored, if a project's file may not give it. */
  ignored?: string;
}

/** A value that fits its setting, or else a `ConfigError` that starts with `subject`. `text` is what was typed. */
export function checkedValue(key: SettingKey, value: unknown, subject: string, text?: string): unknown {
  const { type, secret }: Setting = SETTINGS[key];
  const { schema, expected, expectedText = expected }: ValueType = VALUE_TYPES[type];
  const result = schema().safeParse(value);
  if (result.success) return result.data;
  const shown = JSON.stringify(text ?? value);
  const found = secret ? "" : `, not ${shown.length > 80 ? `${shown.slice(0, 77)}...` : shown}`;
  throw new ConfigError(`${subject} must be ${text === undefined ? expected : expectedText}${found}.`);
}

function fromText(key: SettingKey, text: string, subject: string): unknown {
  const { fromText: convert = (same) => same }: ValueType = VALUE_TYPES[SETTINGS[key].type];
  return checkedValue(key, convert(text.trim()), subject, text);
}

/** What the variables give to some settings. An empty variable counts as unset. */
export function givenByVariables(env: Environment, wanted: (key: SettingKey) => boolean): GivenValue[] {
  return settingList().flatMap(([key, { variables = [] }]): GivenValue[] => {
    const source = variables.find((name) => env[name]?.trim());
    if (source === undefined || !wanted(key)) return [];
    return [{ key, value: fromText(key, env[source] ?? "", source), origin: "variable", source, subject: source }];
  });
}

export function givenByFlags(values: FlagValues<typeof SETTING_FLAGS>): GivenValue[] {
  return settingList().flatMap(([key, { type, flags = {} }]) =>
    Object.entries(flags).flatMap(([name, { off }]): GivenValue[] => {
      const [typed, source] = [values[name as keyof typeof values], `--${name}`];
      const given = (value: unknown): GivenValue => ({ key, value, origin: "flag", source, subject: source });
      if (typed === undefined || typed === false) return [];
      if (typed === true) return [given(!off)];
      if (type === "rules") return [given(typed)];
      // A target's own parser says best what is wrong with its address.
      return Array.isArray(typed) ? typed.map(given) : [given(fromText(key, typed, source))];
    }),
  );
}
