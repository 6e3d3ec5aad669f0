import { visible } from "@gaia/core";
import manifest from "../package.json" with { type: "json" };
import { type Args, parseCommandLine, UsageError } from "./args.ts";
import { userAtTerminal } from "./descriptors.ts";
import { EXIT, Interrupted } from "./exit-codes.ts";
import { helpText } from "./help.ts";
import { watchOutput } from "./output.ts";

/** Runs the command line, and gives the exit code once the output is written. */
export async function main(argv: readonly string[]): Promise<number> {
  const written = watchOutput();
  const exitCode = await run(argv);
  const unwritten = await written();
  // A hang-up breaks the output too, but is the cause.
  return exitCode > 128 ? exitCode : (unwritten ?? exitCode);
}

async function run(argv: readonly string[]): Promise<number> {
  let args: Args = {};
  try {
    args = parseCommandLine(argv);
    return await dispatch(args);
  } catch (error) {
    if (error instanceof Interrupted) return error.exitCode;
    const wrongUsage = error instanceof UsageError || (error instanceof Error && error.name === "ConfigError");
    const detail = error instanceof Error ? (args.debug && error.stack) || error.message : String(error);
    process.stderr.write(
      `gaia-bash: ${visible(detail)}${error instanceof UsageError ? " See gaia-bash --help." : ""}\n`,
    );
    return wrongUsage ? EXIT.usage : EXIT.failed;
  }
}

/** Each mode is loaded only when it is wanted. */
async function dispatch(args: Args): Promise<number> {
  const print = (text: string): number => {
    process.stdout.write(text);
    return EXIT.ok;
  };
  if (args.help) return print(helpText());
  if (args.version) return print(`gaia-bash ${manifest.version}\n`);
  if (args.completion) return print((await import("./completion.ts")).completionScript(args.completion));
  if (args.serve) return (await import("gaia-bash-server")).serve(args, userAtTerminal());
  if (args.mcp) return (await import("gaia-bash-mcp")).serve(args);
  if (args["list-sessions"]) return (await import("./modes/list-sessions.ts")).listSessions(args);
  if (args["list-models"]) return (await import("./modes/list-models.ts")).printModels(args);
  if (args.doctor) return (await import("./modes/doctor.ts")).doctor(args);
  if (args.preview || args.diff || args.undo || args.redo) return (await import("./modes/files.ts")).fileJob(args);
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
