import type { Environment } from "@gaia/core";
import * as z from "zod";

interface CommonConfig {
  /** The milliseconds that a call may take. Defaults to two minutes. */
  timeout?: number;
  /** The milliseconds in which it must have started and listed its tools. Defaults to 30 seconds. */
  startupTimeout?: number;
}

/** A server that is started as a program, and spoken to on its standard input and output. */
export interface StdioServerConfig extends CommonConfig {
  command: string;
  args?: readonly string[];
  /** Added to a minimal environment. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

/** A server that is reached over streamable HTTP. */
export interface HttpServerConfig extends CommonConfig {
  url: string;
  headers?: Readonly<Record<string, string>>;
}

export type McpServerConfig = StdioServerConfig | HttpServerConfig;

/** An entry that is ready for use, and a way to keep its secrets out of what the server says. */
export interface ResolvedConfig {
  config: McpServerConfig;
  redact(text: string): string;
}

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
/** The model knows these anyway, and needs them in the paths that a server gives. */
const PUBLIC_VARIABLE = /^(HOME|USERPROFILE|PWD|USER|LOGNAME|TMPDIR)$/;
const SECRET_NAME = /key|token|secret|pass|pwd|auth|credential|cookie/i;
/** A shorter value, such as `1` or `true`, turns up in any text by chance. */
const MIN_LENGTH = 6;
/** Under a name that says it is a secret, a shorter one is worth that risk. */
const MIN_SECRET_LENGTH = 3;

/** Checks an entry of `mcpServers`. Keys that only other clients know are dropped. Throws a clause that says what is wrong. */
export function parseServerConfig(written: unknown): McpServerConfig {
  const { command, url, type } = Object(written) as Record<string, unknown>;
  if (type === "sse") throw new Error("the old SSE transport is not supported; give its streamable HTTP address");
  if ((command === undefined) === (url === undefined)) throw new Error('it needs either "command" or "url"');
  const milliseconds = z.int().min(1000, "give milliseconds, at least 1000").max(86_400_000).optional();
  const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional();
  const common = z.object({ timeout: milliseconds, startupTimeout: milliseconds });
  const program = { command: z.string().min(1), args: z.array(z.string()).optional(), cwd: z.string().optional() };
  const schema =
    url === undefined ? common.extend({ ...program, env: texts }) : common.extend({ url: z.string(), headers: texts });
  const { data, error } = schema.safeParse(written);
  if (data) return data;
  throw new Error(error.issues.map(({ path, message }) => `"${path.join(".")}" is wrong (${message})`).join("; "));
}

/** The names of the variables that an entry uses. */
export function variablesOf(config: McpServerConfig): string[] {
  const names = new Set<string>();
  mapTexts(config, (text) => {
    for (const [, name = ""] of text.matchAll(VARIABLE)) names.add(name);
    return text;
  });
  return [...names];
}

/** Fills in `${VAR}` and `${VAR:-default}` from `variables`, if those are given. Throws a clause for one that is not set. */
export function resolveConfig(written: McpServerConfig, variables: Environment | undefined): ResolvedConfig {
  const secrets = new Map<string, string>();
  const fill = (_: string, name: string, fallback: string | undefined): string => {
    const value = variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (!value && fallback !== undefined) return fallback;
    if (value === undefined) throw new Error(`the variable ${name} is not set; set it, or write \${${name}:-default}`);
    const least = SECRET_NAME.test(name) ? MIN_SECRET_LENGTH : MIN_LENGTH;
    if (value.length >= least && !PUBLIC_VARIABLE.test(name)) secrets.set(value, `\${${name}}`);
    return value;
  };
  const config = variables ? mapTexts(written, (text) => text.replace(VARIABLE, fill)) : written;
  if ("url" in config && !(/^https?:\/\//i.test(config.url) && URL.canParse(config.url))) {
    throw new Error('"url" must be an http(s) URL');
  }
  for (const [name, value] of Object.entries(("url" in config ? config.headers : config.env) ?? {})) {
    const secret = value.replace(/^(Bearer|Basic|Token) +/i, "");
    if (SECRET_NAME.test(name) && secret.length >= MIN_LENGTH && !secrets.has(secret)) secrets.set(secret, "(hidden)");
  }
  return { config, redact: redactor(secrets) };
}

/** Replaces each secret by its label, also where it stands in JSON or a URL. */
function redactor(labels: ReadonlyMap<string, string>): (text: string) => string {
  const forms = [...labels]
    .flatMap(([secret, label]) =>
      [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())].map((form) => ({
        form,
        label,
      })),
    )
    .sort((a, b) => b.form.length - a.form.length);
  return (text) => forms.reduce((rest, { form, label }) => rest.replaceAll(form, () => label), text);
}

/** A copy of JSON data with every string value changed. */
export function mapTexts<Data>(data: Data, change: (text: string) => string): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? change(value) : value));
}
