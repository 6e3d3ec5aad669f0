import {
  describeSettings,
  listModels,
  type ModelChoice,
  optionsFromFlags,
  sessionStore,
  settingsSchema,
  targetId,
} from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT } from "../exit-codes.ts";
import { describeSession } from "../text/describe.ts";
import { formatTable } from "../text/style.ts";

const MODEL_HEADINGS = ["MODEL", "SIZE", "DEVICE", "TOOLS", "STATE"];
const TOOL_USE = { native: "yes", described: "as text", guided: "no (guided)", unknown: "?" } as const;
const MAX_COLUMN_WIDTH = 36;

/** `--list-sessions`: prints one line for each of a machine's sessions, newest first. Each line starts with the id. */
export async function listSessions(args: Args): Promise<number> {
  const { config, target } = optionsFromFlags(args);
  const machine = await targetId(target);
  const store = sessionStore(config, machine);
  const sessions = await store.list();
  if (sessions.length === 0)
    process.stderr.write(
      `There are no saved sessions${target ? ` of ${visible(machine)}` : ""} in ${visible(store.folder)}.\n`,
    );
  process.stdout.write(sessions.map((session) => `${visible(describeSession(session))}\n`).join(""));
  return EXIT.ok;
}

/** `--list-models`: prints the chat models, with those that are ready first. Nothing is loaded or downloaded. */
export async function printModels(args: Args): Promise<number> {
  const inform = (message: string): void => void process.stderr.write(`${visible(message)}\n`);
  const models = await listModels(optionsFromFlags(args).config, ({ message }) => inform(message));
  if (models.length === 0) {
    inform("The server has no chat model.");
    return EXIT.ok;
  }
  const readiness = ({ loaded, downloaded }: ModelChoice): number => (loaded ? 2 : Number(downloaded));
  const rows = [MODEL_HEADINGS, ...models.toSorted((a, b) => readiness(b) - readiness(a)).map(modelRow)];
  process.stdout.write(formatTable(rows));
  return EXIT.ok;
}

function modelRow({ id, sizeBytes, device, remote, toolUse, loaded, downloaded }: ModelChoice): string[] {
  return [
    visible(id).replace(/\s+/g, " "),
    sizeBytes ? `${(sizeBytes / 1e9).toFixed(1)} GB` : "?",
    remote ? "cloud" : (device ?? "?"),
    TOOL_USE[toolUse],
    loaded ? "loaded" : downloaded ? "ready" : "not downloaded",
  ];
}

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
