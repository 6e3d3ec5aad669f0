import { changeFolder } from "@gaia/bash-agent/command-line";
import manifest from "../package.json" with { type: "json" };
import { type Args, parseCommandLine } from "./args.ts";
import { EXIT } from "./exit-codes.ts";
import { helpText } from "./help.ts";
import { watchOutput } from "./output.ts";

/** Runs the command line, and gives the exit code once the output is written. */
export async function main(argv: readonly string[]): Promise<number> {
  const written = watchOutput();
  const exitCode = await run(argv);
  const unwritten = await written();
  // A signal such as SIGHUP can break the output too. It is then the cause, so its exit code wins.
  return exitCode > 128 ? exitCode : (unwritten ?? exitCode);
}

/** Answers `--help` and the like here, because every mode loads the core library, which takes a while. */
async function run(argv: readonly string[]): Promise<number> {
  let args: Args;
  try {
    args = parseCommandLine(argv);
    if (args.help) return print(helpText());
    if (args.version) return print(`gaia-bash ${manifest.version}\n`);
    changeFolder(args.cwd);
    if (args.timeout) args.deadline = (await import("./deadline.ts")).startDeadline(args.timeout);
    if (args.completion) return print((await import("./completion.ts")).completionScript(args.completion));
    if (args["shell-init"]) return print((await import("./shell-init/init-script.ts")).initScript(args["shell-init"]));
  } catch (error) {
    const exitCode = (await import("./report-failure.ts")).reportFailure(error);
    // The flags could not be parsed, but a program that asked for JSON still expects it.
    if (argv.find((word) => word === "--json" || word === "--") === "--json") {
      const { message } = error as Error;
      (await import("./modes/json-report.ts")).writeReport(exitCode, { error: { code: "usage", message } });
    }
    return exitCode;
  }
  return (await import("./run-mode.ts")).runMode(args);
}

function print(text: string): number {
  process.stdout.write(text);
  return EXIT.ok;
}
