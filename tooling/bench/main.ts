// `npm run bench [name...]`: prints a Markdown table of the measures, and fails if one misses its target.
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { benchGrowth } from "./growth.ts";
import { benchLint } from "./lint.ts";
import { benchLoad } from "./load.ts";
import { isMet, type Row } from "./measure.ts";
import { benchRedraw } from "./redraw.ts";
import { benchRemoteShell } from "./remote-shell.ts";
import { benchRemoteTools } from "./remote-tools.ts";
import { benchRestChats } from "./rest-chats.ts";
import { benchStartUp } from "./start-up.ts";
import { benchSearch, benchShell } from "./tools.ts";
import { benchUndo } from "./undo.ts";

const BENCHES: Record<string, () => Promise<Row[]>> = {
  start: benchStartUp,
  shell: benchShell,
  "ssh-shell": benchRemoteShell,
  search: benchSearch,
  "ssh-tools": benchRemoteTools,
  undo: benchUndo,
  lint: benchLint,
  redraw: benchRedraw,
  growth: benchGrowth,
  "rest-chats": benchRestChats,
  load: benchLoad,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHES, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from ${Object.keys(BENCHES).join(", ")}.`);
  process.exit(2);
}

const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
const system = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
console.log(`${machine}; ${system}; load average ${loadavg()[0]?.toFixed(1)} at the start.\n`);
console.log("| Measure | Result | Target | Met | From |\n| --- | ---: | ---: | --- | --- |");
for (const [name, bench] of Object.entries(BENCHES)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  for (const row of await bench()) {
    const { measure, value, target, unit, detail = "" } = row;
    const met = isMet(row);
    if (!met) process.exitCode = 1;
    const verdict = target === undefined ? ["", ""] : [figure(target, unit), met ? "yes" : "**no**"];
    console.log(`| ${[measure, figure(value, unit), ...verdict, detail].join(" | ")} |`);
  }
}

function figure(value: number, unit: Row["unit"]): string {
  const digits = value.toLocaleString("en", { maximumFractionDigits: unit ? 1 : 2 });
  return unit === undefined ? `${digits}×` : unit === "count" ? digits : `${digits} ${unit}`;
}
