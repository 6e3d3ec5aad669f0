import { join } from "node:path";
import { type Environment, homeFolder } from "@gaia/core";
import type { Acting } from "./profiles/families.ts";

/** The settings that all three apps share. */
export interface Config {
  /** Undefined means a server that is found on this machine, with the embedded engine to fall back on. */
  baseUrl: string | undefined;
  apiKey: string | undefined;
  /** Undefined leaves the choice to the engine. */
  model: string | undefined;
  /** Undefined leaves it to the server's set-up, or to the engine. */
  contextSize: number | undefined;
  maxSteps: number;
  maxTokens: number;
  /** The silence in mid-reply after which a model is given up. Undefined leaves it to the engine. */
  stallTimeoutMs?: number | undefined;
  /** Undefined leaves these three to the model's profile. */
  temperature: number | undefined;
  thinking: boolean | undefined;
  acting?: Acting | undefined;
  /** Whether `--print` writes tokens as they come. */
  streaming: boolean;
  /** Where sessions, rules, checkpoints and models are kept: `~/.gaia`. */
  dataFolder: string;
}

const URL_FORM = "an http(s) URL such as http://localhost:13305/api/v1";

/** A setting that cannot be used. The message names it. */
export class ConfigError extends Error {
  override readonly name: string = "ConfigError";
}

/** Reads the settings from the environment. An empty variable counts as unset. */
export function loadConfig(env: Environment = process.env): Config {
  /** The first of the variables that is set, through a parser that gives undefined for a bad value. */
  const read = <Value>(
    names: string[],
    expected: string,
    parse: (text: string) => Value | undefined,
  ): Value | undefined => {
    const name = names.find((candidate) => env[candidate]?.trim());
    if (name === undefined) return undefined;
    const value = parse((env[name] ?? "").trim());
    if (value === undefined) throw new ConfigError(`${name} must be ${expected}, not ${JSON.stringify(env[name])}.`);
    return value;
  };
  const count = (names: string[], least: number): number | undefined =>
    read(names, `a whole number of at least ${least}`, (text) =>
      /^\d{1,9}$/.test(text) && Number(text) >= least ? Number(text) : undefined,
    );
  const flag = (name: string): boolean | undefined => read([name], "1 or 0", parseFlag);

  return {
    baseUrl: read(["GAIA_BASE_URL", "GAIA_CPP_BASE_URL", "LEMONADE_BASE_URL"], URL_FORM, checkUrl),
    apiKey: env.LEMONADE_API_KEY?.trim() || undefined,
    model: read(["GAIA_MODEL_ID", "LEMONADE_MODEL"], "a name", (text) => text),
    contextSize: count(["GAIA_CONTEXT_SIZE", "GAIA_CPP_CTX_SIZE"], 512),
    maxSteps: count(["GAIA_MAX_STEPS"], 1) ?? 20,
    maxTokens: count(["GAIA_MAX_TOKENS"], 1) ?? 4096,
    stallTimeoutMs: read(["GAIA_STALL_TIMEOUT"], "a number of seconds above 0, up to 86400", parseSeconds),
    temperature: read(["GAIA_TEMPERATURE"], "a number from 0 to 2", parseTemperature),
    thinking: flag("GAIA_THINKING"),
    acting: read(["GAIA_ACTING"], "native or guided", (text) =>
      text === "native" || text === "guided" ? text : undefined,
    ),
    streaming: flag("GAIA_STREAMING") ?? false,
    dataFolder: dataFolderOf(env),
  };
}

/** The value of `--base-url`, or a `ConfigError`. */
export function checkedBaseUrl(text: string): string {
  const url = checkUrl(text.trim());
  if (url === undefined) throw new ConfigError(`--base-url must be ${URL_FORM}, not ${JSON.stringify(text)}.`);
  return url;
}

function parseFlag(text: string): boolean | undefined {
  if (/^(1|true|on|yes)$/i.test(text)) return true;
  return /^(0|false|off|no)$/i.test(text) ? false : undefined;
}

function parseTemperature(text: string): number | undefined {
  return Number(text) >= 0 && Number(text) <= 2 ? Number(text) : undefined;
}

function parseSeconds(text: string): number | undefined {
  return Number(text) > 0 && Number(text) <= 86_400 ? Number(text) * 1000 : undefined;
}

function checkUrl(text: string): string | undefined {
  const url = text.includes("://") ? text : `http://${text}`;
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? text : undefined;
}

/** `~/.gaia`, for an app that needs none of the other settings. */
export function dataFolderOf(env: Environment = process.env): string {
  return join(homeFolder({ env }), ".gaia");
}
