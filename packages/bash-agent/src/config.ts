import { type Environment, homeFolder } from "@gaia/core";
import { join } from "@gaia/core/path";
import type { Acting } from "./profiles/families.ts";
import { OWN_FOLDER } from "./settings/files.ts";
import { Settings } from "./settings/resolve.ts";
import { SETTINGS } from "./settings/table.ts";

/** A model that a project's file or a resumed session asks for. It is used only if it is ready, and never downloaded. */
export interface PreferredModel {
  name: string;
  /** Who asks for it, for the user. */
  source: string;
  /** Whether it is the embedded engine's, and not the server's. */
  embedded?: boolean;
  /** Whether the server may pass its requests on to a cloud service. */
  mayBeRemote?: boolean;
}

/** The settings that all the apps share. */
export interface Config {
  /** Undefined means a server that is found on this machine, with the embedded engine to fall back on. */
  baseUrl: string | undefined;
  apiKey: string | undefined;
  /** The user's own choice. Undefined leaves it to the engine. */
  model: string | undefined;
  /** Tried in order, before `model`. */
  preferredModels?: readonly PreferredModel[];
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
  /** The user's own instructions to the model. */
  systemPrompt?: string | undefined;
  /** With `false` the model only answers. */
  tools?: boolean | undefined;
  /** The entries of the user's `mcpServers`, as written. Each is checked when its server is needed. */
  mcpServers?: Readonly<Record<string, unknown>>;
  /** Whether `--print` writes tokens as they come. */
  streaming: boolean;
  /** Where sessions, rules, checkpoints and models are kept: `~/.gaia`. */
  dataFolder: string;
}

/** Reads the settings from the user's file, the files of the current folder's project, and the environment. */
export function loadConfig(env: Environment = process.env): Config {
  return configOf(new Settings({}, env), env);
}

export function configOf(settings: Settings, env: Environment): Config {
  const models = settings.given("model");
  const strongest = models.at(-1);
  const servers = settings.given("mcpServers").flatMap(({ value }) => Object.entries(value));
  const stallTimeout = settings.value("stallTimeout");
  return {
    baseUrl: settings.value("baseUrl"),
    apiKey: settings.value("apiKey"),
    model: models.findLast(({ origin }) => origin !== "project")?.value,
    ...(strongest?.origin === "project" && { preferredModels: [{ name: strongest.value, source: strongest.source }] }),
    contextSize: settings.value("contextSize"),
    maxSteps: settings.value("maxSteps") ?? SETTINGS.maxSteps.default,
    maxTokens: settings.value("maxTokens") ?? SETTINGS.maxTokens.default,
    stallTimeoutMs: stallTimeout && stallTimeout * 1000,
    temperature: settings.value("temperature"),
    thinking: settings.value("thinking"),
    acting: settings.value("acting"),
    systemPrompt: settings.value("systemPrompt"),
    tools: settings.value("tools"),
    ...(servers.length > 0 && { mcpServers: Object.fromEntries(servers) }),
    streaming: settings.value("streaming") ?? SETTINGS.streaming.default,
    dataFolder: dataFolderOf(env),
  };
}

/** `~/.gaia`, for an app that needs none of the other settings. */
export function dataFolderOf(env: Environment = process.env): string {
  return join(homeFolder({ env }), OWN_FOLDER);
}
