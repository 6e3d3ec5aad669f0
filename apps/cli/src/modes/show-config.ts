import { describeSettings, optionsFromFlags, settingsSchema } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT } from "../exit-codes.ts";
import { formatTable } from "../text/style.ts";

const MAX_COLUMN_WIDTH = 36;

/** `--show-config`: each setting with its value and source, as a table or as JSON. */
export function showConfig(args: Args): number {
  const { settings, warnings } = optionsFromFlags(args);
  const described = describeSettings(settings);
  for (const warning of warnings) process.stderr.write(`Warning: ${visible(warning)}\n`);
  if (args.json) {
    const { files, profile = null } = settings;
    process.stdout.write(`${JSON.stringify({ files, profile, settings: described, warnings })}\n`);
    return EXIT.ok;
  }
  const rows = [
    ["SETTING", "VALUE", "SOURCE"],
    ...described.map(({ key, value, source }) => [key, value === null ? "-" : JSON.stringify(value), source]),
  ];
  process.stdout.write(visible(formatTable(rows, MAX_COLUMN_WIDTH)));
  return EXIT.ok;
}

/** `--config-schema`. */
export function printSchema(): number {
  process.stdout.write(`${JSON.stringify(settingsSchema(), undefined, 2)}\n`);
  return EXIT.ok;
}
