import { evalCommand } from "./command.ts";

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());

process.exitCode = await evalCommand(process.argv.slice(2), {
  env: process.env,
  signal: stop.signal,
  print: (text) => process.stdout.write(`${text}\n`),
  say: (line) => process.stderr.write(`${line}\n`),
});
