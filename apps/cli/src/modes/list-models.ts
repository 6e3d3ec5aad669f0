import { listModels, type ModelChoice, optionsFromFlags } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { EXIT } from "../exit-codes.ts";

const HEADINGS = ["MODEL", "SIZE", "DEVICE", "TOOLS", "STATE"];
const TOOL_USE = { native: "yes", described: "as text", guided: "no (guided)", unknown: "?" } as const;

/** A table of the chat models, those that are ready first. Nothing is loaded or downloaded. */
export async function printModels(args: Args): Promise<number> {
  const remark = (message: string): void => void process.stderr.write(`${visible(message)}\n`);
  const models = await listModels(optionsFromFlags(args).config, ({ message }) => remark(message));
  if (models.length === 0) {
    remark("The server has no chat model.");
    return EXIT.ok;
  }
  const readiness = ({ loaded, downloaded }: ModelChoice): number => (loaded ? 2 : Number(downloaded));
  const rows = [HEADINGS, ...models.toSorted((a, b) => readiness(b) - readiness(a)).map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  process.stdout.write(lines.map((line) => `${line.trimEnd()}\n`).join(""));
  return EXIT.ok;
}

function cellsOf({ id, sizeBytes, device, remote, toolUse, loaded, downloaded }: ModelChoice): string[] {
  return [
    visible(id).replace(/\s+/g, " "),
    sizeBytes ? `${(sizeBytes / 1e9).toFixed(1)} GB` : "?",
    remote ? "cloud" : (device ?? "?"),
    TOOL_USE[toolUse],
    loaded ? "loaded" : downloaded ? "ready" : "not downloaded",
  ];
}
