import { checkSetup, optionsFromFlags } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { abortOnSignal } from "../connect.ts";
import { Screen } from "../console/screen.ts";
import { EXIT } from "../exit-codes.ts";
import { userAtTerminal } from "../input-source.ts";

/** `--doctor`: prints a line for each check, and how to fix each problem. It fails only if the agent cannot work. */
export async function doctor(args: Args): Promise<number> {
  const screen = new Screen();
  const { green, yellow, red } = screen.outStyle;
  const marks = { ok: green("[ok]"), warning: yellow("[--]"), failed: red("[!!]") };
  let exitCode: number = EXIT.ok;
  const { config, target, warnings } = optionsFromFlags(args);
  for (const warning of warnings) screen.out(`${marks.warning} ${"Settings".padEnd(11)} ${visible(warning)}\n`);
  // The target is checked first. ssh may ask for a password then, so no status is drawn until that is done.
  const connecting = target && abortOnSignal();
  if (!target) screen.status("Checking");
  try {
    for await (const { name, status, detail, fix } of checkSetup(config, {
      target,
      prompt: userAtTerminal(),
      signal: connecting?.signal,
    })) {
      connecting?.release();
      screen.status("Checking");
      screen.out(
        `${marks[status]} ${name.padEnd(11)} ${visible(detail)}\n${fix ? `${" ".repeat(17)}${visible(fix)}\n` : ""}`,
      );
      if (status === "failed") exitCode = EXIT.failed;
    }
  } finally {
    screen.status(undefined);
  }
  return exitCode;
}
