import { UsageError } from "@gaia/bash-agent/command-line";
import type { Args } from "./args.ts";
import { userAtTerminal } from "./input-source.ts";
import { reportFailure } from "./report-failure.ts";

/** Runs the mode that the flags ask for, and gives its exit code. */
export function runMode(args: Args): Promise<number> {
  return dispatch(args).catch((error: unknown) => reportFailure(error, args.debug));
}

/** Each mode is loaded only when it is wanted. */
async function dispatch(args: Args): Promise<number> {
  if (args.fix || args.fmt || args.test || args.undo || args.redo) {
    const { changesFiles, optionsFromFlags } = await import("@gaia/bash-agent");
    const job = Object.keys(args).find((name) => changesFiles(name, args.check));
    if (job && optionsFromFlags(args).readOnly)
      throw new UsageError(`--${job} changes files, and this run is read-only. Nothing was done.`);
  }
  if (args.serve) return (await import("gaia-bash-server")).serve(args, userAtTerminal());
  if (args.mcp) return (await import("gaia-bash-mcp")).serve(args);
  if (args.acp) return (await import("gaia-bash-acp")).serve(args);
  if (args["list-sessions"]) return (await import("./modes/listings.ts")).listSessions(args);
  if (args["list-models"]) return (await import("./modes/listings.ts")).printModels(args);
  if (args["show-config"]) return (await import("./modes/listings.ts")).showConfig(args);
  if (args["config-schema"]) return (await import("./modes/listings.ts")).printSchema();
  if (args.doctor) return (await import("./modes/doctor.ts")).doctor(args);
  if (args.preview || args.diff || args.undo || args.redo)
    return (await import("./modes/undo-and-preview.ts")).undoOrPreview(args);
  if (args.command) return (await import("./modes/shell-integration.ts")).printSuggestedCommand(args);
  if (args.why) return (await import("./modes/shell-integration.ts")).explainFailure(args);
  if (args.lint) return (await import("./modes/scripts.ts")).lintMode(args);
  if (args.fmt) return (await import("./modes/scripts.ts")).formatMode(args);
  if (args.fix) return (await import("./modes/scripts.ts")).fixMode(args);
  if (args.test) return (await import("./modes/scripts.ts")).testMode(args);
  if (args.review || args.posix) return (await import("./modes/scripts.ts")).reviewMode(args);
  if (args.json) return (await import("./modes/json-result.ts")).jsonResult(args);
  if (args["json-events"]) return (await import("./modes/json-events.ts")).jsonEvents(args);
  if (args.print || args.code) return (await import("./modes/print.ts")).printAnswer(args);
  if (args.query && !args.tui) return (await import("./modes/single-query.ts")).singleQuery(args);
  if (args.tui || (!args["no-tui"] && hasScreen())) return (await import("./tui/run-tui.ts")).runTui(args);
  return (await import("./modes/line-console.ts")).lineConsole(args);
}

/** Whether both ends are a terminal that can move its cursor. Windows' consoles can, and set no TERM. */
function hasScreen(): boolean {
  const term = process.env.TERM || (process.platform === "win32" ? "windows" : "dumb");
  return process.stdin.isTTY && process.stdout.isTTY && term !== "dumb" && term !== "unknown";
}
