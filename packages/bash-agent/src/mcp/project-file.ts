import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describeError, type Intent, printable } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import { parseServerConfig, variablesOf } from "@gaia/tools-mcp";
import { ConfigError } from "../settings/config-error.ts";
import { readJsonObject } from "../settings/json-file.ts";

/** The servers of a project's file, as they were when it was read. */
export interface ProjectServers {
  entries: Readonly<Record<string, unknown>>;
  /** A hash of the entries. The user agrees to exactly this content. */
  digest: string;
}

/** A project's `.mcp.json`, which anyone may have written, and the record of the user's agreement to it. */
export class ProjectFile {
  readonly path: string;
  /** A hash of the path, which names this file's agreement and tool cache on disk. */
  readonly id: string;
  readonly #record: string;
  /** Holds for this run, even if the record cannot be written. */
  #agreed: string | undefined;

  constructor(path: string, dataFolder: string) {
    this.path = path;
    this.id = digestOf(path);
    this.#record = join(dataFolder, "security", "mcp", this.id);
  }

  /** Throws if the file cannot be understood. */
  read(): ProjectServers {
    const members = readJsonObject(this.path);
    const servers = members?.find(({ key }) => key === "mcpServers");
    if (members?.length && !servers?.members) throw new ConfigError(`${this.path} has no "mcpServers" object.`);
    const entries = Object.fromEntries(servers?.members?.map(({ key, value }) => [key, value]) ?? []);
    return { entries, digest: digestOf(JSON.stringify(entries)) };
  }

  isAgreed({ digest }: ProjectServers): boolean {
    return this.#lastAgreed() === digest;
  }

  /** Throws if the agreement could not be saved for later runs. */
  agree({ digest }: ProjectServers): void {
    this.#agreed = digest;
    mkdirSync(dirname(this.#record), { recursive: true, mode: 0o700 });
    writeFileSync(this.#record, digest);
  }

  forget(): void {
    this.#agreed = undefined;
    rmSync(this.#record, { force: true });
  }

  /** The question for the user. It shows all that would be started, with variables by name only. */
  question({ entries }: ProjectServers): Intent {
    const described = Object.entries(entries).map(([name, entry]) => describeEntry(name, entry));
    const variables = [...new Set(described.flatMap((each) => each.variables))];
    return {
      summary: `Use the MCP servers in ${this.path}${this.#lastAgreed() ? ", which has changed" : ""}`,
      detail: described.map(({ text }) => text).join("\n"),
      warnings: [
        "They come from the project, and run on this machine with your rights, outside any sandbox.",
        ...(variables.length > 0 ? [`They are given the values of your variables ${variables.join(", ")}.`] : []),
      ],
      whyNoRule: "A yes holds until the file changes, or you use /mcp forget.",
    };
  }

  #lastAgreed(): string | undefined {
    try {
      return this.#agreed ?? readFileSync(this.#record, "utf8");
    } catch {
      return undefined;
    }
  }
}

function describeEntry(name: string, entry: unknown): { text: string; variables: string[] } {
  // Quotes keep a line break in a value from passing for another entry.
  const word = (text: string): string => (/^[\w@%+=:,./${}-]+$/.test(text) ? text : JSON.stringify(text));
  const pairs = (label: string, values: object = {}): string[] =>
    Object.entries(values).map(([key, value]) => `  ${label} ${word(key)}=${word(value)}`);
  try {
    const config = parseServerConfig(entry);
    const lines =
      "url" in config
        ? [`connects to ${word(config.url)}`, ...pairs("header", config.headers)]
        : [
            `runs ${[config.command, ...(config.args ?? [])].map(word).join(" ")}`,
            ...(config.cwd === undefined ? [] : [`  in ${word(config.cwd)}`]),
            ...pairs("with", config.env),
          ];
    return { text: `${printable(name)} ${lines.join("\n")}`, variables: variablesOf(config) };
  } catch (error) {
    return { text: `${printable(name)} cannot be started: ${describeError(error)}`, variables: [] };
  }
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
