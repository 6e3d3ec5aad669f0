import * as z from "zod";
import { familyOf } from "../profiles/profile.ts";
import type { Settings } from "./resolve.ts";
import { type Setting, type SettingKey, settingList } from "./table.ts";
import { VALUE_TYPES } from "./value-types.ts";

/** A setting's value and where it came from. Rules and servers have one of these for each source. */
export interface DescribedSetting {
  key: SettingKey;
  /** Null if it is not set. */
  value: unknown;
  source: string;
}

const HIDDEN = "(hidden)";

/** What `--show-config` shows. It holds no key and no password. */
export function describeSettings(settings: Settings): DescribedSetting[] {
  const family = familyOf([settings.value("model") ?? ""]);
  const ofModel: Partial<Record<SettingKey, unknown>> = {
    temperature: family?.sampling.temperature,
    thinking: family && family.thinks === true,
    acting: family?.acting,
  };
  return settingList().flatMap(([key, setting]): DescribedSetting[] => {
    const given = settings.given(key).slice(setting.type === "rules" || setting.type === "servers" ? 0 : -1);
    if (given.length > 0) return given.map(({ value, source }) => ({ key, value: shown(setting, value), source }));
    if (ofModel[key] !== undefined) return [{ key, value: ofModel[key], source: "the model's profile" }];
    const source = setting.otherwise ? `default: ${setting.otherwise}` : "default";
    return [{ key, value: setting.default ?? null, source }];
  });
}

function shown({ secret, type }: Setting, value: unknown): unknown {
  if (type === "servers") return Object.keys(value as object);
  if (secret) return HIDDEN;
  if (type !== "url") return value;
  return String(value)
    .replace(/^(\w+:\/\/)?[^/]*@/, `$1${HIDDEN}@`)
    .replace(/\?.*/s, `?${HIDDEN}`);
}

/** The JSON Schema of a settings file. */
export function settingsSchema(): object {
  const shape = (inProfile: boolean): Record<string, z.ZodType> =>
    Object.fromEntries(
      settingList()
        .filter(([, { target }]) => inProfile || !target)
        .map(([key, { type, about, otherwise, project, default: usual }]) => {
          const remarks = [otherwise && `Default: ${otherwise}`, !project && "A project's file cannot set it"];
          const description = `${[about, ...remarks].filter(Boolean).join(". ")}.`;
          return [key, VALUE_TYPES[type].schema().optional().meta({ description, default: usual })];
        }),
    );
  const file = z.strictObject({
    $schema: z.string().optional(),
    ...shape(false),
    profiles: z
      .record(z.string(), z.strictObject(shape(true)))
      .optional()
      .describe("Named sets of settings, of which --profile picks one."),
  });
  return z.toJSONSchema(file.meta({ title: "gaia-bash settings" }), { target: "draft-7" });
}
