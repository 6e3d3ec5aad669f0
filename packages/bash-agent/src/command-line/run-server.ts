import { changeFolder, describeFlags, type Flag, type FlagValues, parseFlags, UsageError } from "./parse-flags.ts";
import { APP_FLAGS } from "./shared-flags.ts";

export interface ServerApp<Table> {
  manifest: { name: string; version: string; description: string };
  /** Its flags, besides those that every app has. */
  flags: Table;
  /** The last paragraph of its help. */
  remarks: string;
  /** Runs the server, and returns the exit code. */
  serve(flags: FlagValues<Table> & FlagValues<typeof APP_FLAGS>): Promise<number>;
}

/** The entry point of the REST and MCP servers: reads the command line, serves, and ends the process. */
export async function runServer<Table extends Record<string, Flag>>(app: ServerApp<Table>): Promise<void> {
  const { name, version, description } = app.manifest;
  const table = { ...app.flags, ...APP_FLAGS };
  try {
    const { values, positionals } = parseFlags(process.argv.slice(2), table);
    const flags = values as Parameters<typeof app.serve>[0];
    if (positionals.length > 0) throw new UsageError(`Unexpected argument ${JSON.stringify(positionals[0])}.`);
    if (flags.help) process.stdout.write(`${name}: ${description}\n\n${describeFlags(table)}\n\n${app.remarks}\n`);
    else if (flags.version) process.stdout.write(`${name} ${version}\n`);
    else {
      changeFolder(flags.cwd);
      process.exit(await app.serve(flags));
    }
  } catch (error) {
    const { name: kind, message } = error as Error;
    process.stderr.write(`${name}: ${message}${error instanceof UsageError ? ` See ${name} --help.` : ""}\n`);
    process.exit(error instanceof UsageError || kind === "ConfigError" ? 2 : 1);
  }
}
