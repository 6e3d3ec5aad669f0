import type { Flag } from "../command-line/parse-flags.ts";
import type { TypeName } from "./value-types.ts";

/** A flag that gives a setting. A switch gives `true`, or `false` if it turns the setting `off`. */
export interface SettingFlag extends Flag {
  off?: true;
}

export interface Setting {
  type: TypeName;
  /** One line, for the help, the JSON Schema and the docs. */
  about: string;
  default?: string | number | boolean;
  /** Describes what happens when a setting that has no default is not set. */
  otherwise?: string;
  /** Of these, the first that is set counts. */
  variables?: readonly string[];
  flags?: Readonly<Record<string, SettingFlag>>;
  /** What a project's file may do: give any value, or only the stricter one. Without this, it may not set it. */
  project?: "any" | { only: boolean };
  /** It names a target. A file may hold it only in a profile, so that there is always a way to work here. */
  target?: true;
  /** Its value is never shown. */
  secret?: true;
}

/**
 * Every setting, by its key in a settings file. Flags, variables, the help, completion and the JSON Schema come from
 * here. It is plain data, so that `--help` need not load zod.
 */
export const SETTINGS = {
  baseUrl: {
    type: "url",
    about: "Lemonade, or any OpenAI-compatible server",
    otherwise: "one that runs on this machine",
    variables: ["GAIA_BASE_URL", "GAIA_CPP_BASE_URL", "LEMONADE_BASE_URL"],
    flags: {
      "base-url": {
        type: "string",
        value: "url",
        group: "Model",
        help: "The model server (default: look for one here)",
      },
    },
  },
  apiKey: { type: "key", about: "The server's key, if it wants one", variables: ["LEMONADE_API_KEY"], secret: true },
  model: {
    type: "name",
    about: "The model",
    otherwise: "the loaded one, else Gemma-4-E4B-it-GGUF",
    variables: ["GAIA_MODEL_ID", "LEMONADE_MODEL"],
    flags: {
      model: {
        type: "string",
        short: "m",
        value: "name",
        group: "Model",
        help: "A server's model, a .gguf file, or hf:user/repo:quant",
      },
    },
    project: "any",
  },
  contextSize: {
    type: "window",
    about: "The window to ask for, in tokens",
    otherwise: "the server's own, else 16384",
    variables: ["GAIA_CONTEXT_SIZE", "GAIA_CPP_CTX_SIZE"],
    project: "any",
  },
  maxSteps: {
    type: "count",
    about: "Model replies per turn",
    default: 20,
    variables: ["GAIA_MAX_STEPS"],
    project: "any",
  },
  maxTokens: {
    type: "count",
    about: "Tokens per reply",
    default: 4096,
    variables: ["GAIA_MAX_TOKENS"],
    project: "any",
  },
  stallTimeout: {
    type: "seconds",
    about: "Seconds of silence that end a reply",
    otherwise: "60",
    variables: ["GAIA_STALL_TIMEOUT"],
    project: "any",
  },
  temperature: {
    type: "temperature",
    about: "The sampling temperature",
    otherwise: "the server's, else by model",
    variables: ["GAIA_TEMPERATURE"],
    project: "any",
  },
  thinking: {
    type: "switch",
    about: "Whether the model thinks first",
    otherwise: "by model, mostly off",
    variables: ["GAIA_THINKING"],
    flags: {
      think: { type: "boolean", group: "Model", help: "Let the model think before it acts" },
      "no-think": {
        type: "boolean",
        off: true,
        group: "Model",
        help: "Switch thinking off even for a model that needs it",
      },
    },
    project: "any",
  },
  acting: {
    type: "acting",
    about: "Who picks the steps: native or guided",
    otherwise: "by model",
    variables: ["GAIA_ACTING"],
    project: "any",
  },
  streaming: {
    type: "switch",
    about: "Whether --print and --json-events stream tokens",
    default: false,
    variables: ["GAIA_STREAMING"],
  },
  systemPrompt: {
    type: "text",
    about: "Your own instructions to the model",
    flags: {
      "system-prompt": { type: "string", value: "text", group: "Model", help: "Give the model your own instructions" },
    },
  },
  tools: {
    type: "switch",
    about: "Whether the model may use tools",
    default: true,
    flags: {
      "no-tools": {
        type: "boolean",
        off: true,
        group: "Safety",
        help: "Only answer: the model runs and opens nothing",
      },
    },
    project: { only: false },
  },
  mcpServers: { type: "servers", about: "MCP servers whose tools the model may use, by name", secret: true },
  allow: {
    type: "rules",
    about: "Rules for what runs unasked",
    flags: {
      allow: {
        type: "string",
        multiple: true,
        value: "rule",
        group: "Safety",
        help: "Allow for this run: make, 'git add', write:src",
      },
    },
  },
  deny: {
    type: "rules",
    about: "Rules for what is refused, even with --yes",
    flags: {
      deny: {
        type: "string",
        multiple: true,
        value: "rule",
        group: "Safety",
        help: "Refuse for this run, even with --yes",
      },
    },
    project: "any",
  },
  readOnly: {
    type: "switch",
    about: "Whether to offer nothing that changes anything",
    default: false,
    flags: { "read-only": { type: "boolean", group: "Safety", help: "Offer nothing that changes anything" } },
    project: { only: true },
  },
  // The sandbox approves every call, so a project may not ask for it.
  sandbox: {
    type: "switch",
    about: "Whether tools run unasked, fenced into the folder",
    default: false,
    flags: { sandbox: { type: "boolean", group: "Safety", help: "Run tools unasked, fenced into this folder" } },
  },
  sandboxNetwork: {
    type: "switch",
    about: "As sandbox, with the network",
    default: false,
    flags: { "sandbox-network": { type: "boolean", group: "Safety", help: "As --sandbox, with the network" } },
  },
  // The flags of targets are lists, so that a second target is refused and not preferred.
  ssh: {
    type: "name",
    about: "A host to work on: [user@]host[:folder]",
    flags: {
      ssh: {
        type: "string",
        multiple: true,
        value: "host",
        group: "Targets",
        help: "Work over ssh: [user@]host[:folder]",
      },
    },
    target: true,
  },
  container: {
    type: "name",
    about: "A container to work in: name[:folder]",
    flags: {
      container: {
        type: "string",
        multiple: true,
        value: "name",
        group: "Targets",
        help: "Work in a docker or podman container: name[:folder]",
      },
    },
    target: true,
  },
  pod: {
    type: "name",
    about: "A pod to work in: [namespace/]name[:folder]",
    flags: {
      pod: {
        type: "string",
        multiple: true,
        value: "name",
        group: "Targets",
        help: "Work in a pod: [namespace/]name[:folder]",
      },
    },
    target: true,
  },
} as const satisfies Record<string, Setting>;

export type SettingKey = keyof typeof SETTINGS;

export function settingList(): [SettingKey, Setting][] {
  return Object.entries(SETTINGS) as [SettingKey, Setting][];
}

type FlagsOf<Each> = Each extends { flags: infer Flags } ? Flags : never;
type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? { [Name in keyof All]: All[Name] }
  : never;

/** The flags of all settings, in one table. */
export const SETTING_FLAGS: Merged<FlagsOf<(typeof SETTINGS)[SettingKey]>> = Object.assign(
  {},
  ...settingList().map(([, { flags }]) => flags),
);
