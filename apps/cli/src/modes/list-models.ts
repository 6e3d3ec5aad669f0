import { listModels, type ModelChoice, optionsFromFlags } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT } from "../exit-codes.ts";
import { formatTable } from "../text/style.ts";

const MODEL_HEADINGS = ["MODEL", "SIZE", "DEVICE", "TOOLS", "STATE"];
const TOOL_USE = { native: "yes", described: "as text", guided: "no (guided)", unknown: "?" } as const;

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
