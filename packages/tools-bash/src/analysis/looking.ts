import { decodeText, fallBackTo, readBytes } from "@gaia/core";
import { join } from "@gaia/core/path";
import type { SyntaxNode } from "unbash";
import { argument, listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import type { MatchedUse } from "./harmless/match-use.ts";
import { ENDLESS, NETWORK, whyStillAsked } from "./harmless/still-asked.ts";
import { type ProgramRule, ruleFor } from "./program-rules.ts";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";

const MAX_SETTINGS_BYTES = 1024 * 1024;
/** The contexts that Docker's own desktop and the usual virtual machines make. */
const LOCAL_CONTEXT = /^(default|desktop-linux|rootless|colima|orbstack|rancher-desktop)$/;

/** Uses outside the table that change nothing, but show secrets. */
const SHOWS_SECRETS: readonly ProgramRule[] = [
  { programs: "env", when: (args) => args.length === 0, reason: "shows the environment" },
  { programs: "printenv", reason: "shows the environment" },
  {
    programs: "pgrep",
    reason: "shows the arguments of processes",
    when: (args) => args.every((arg) => /^(-[afilx]+$|[^-])/.test(arg)),
  },
  { programs: "w", reason: "shows the commands of those who are logged in" },
  { programs: "ps pstree", reason: "shows the arguments or environments of processes" },
  {
    programs: "systemctl",
    when: ([subcommand = "", ...rest]) =>
      listed("show cat status", subcommand) && !argument(/^-(?!(p|l|-property(=.*)?|-value|-no-pager|-user)$)/)(rest),
    reason: "shows the commands and environments of services",
  },
  {
    programs: "docker podman",
    when: ([subcommand]) => subcommand === "inspect",
    reason: "inspect shows a container's environment",
  },
];

/** What a call that changes nothing would give away, as a sentence. Undefined for any other call. */
export function secretsShown({ words }: Call): string | undefined {
  if (words.some(({ dependsOn }) => dependsOn !== "nothing")) return undefined;
  const [name = "", ...args] = words.map(({ value }) => value);
  const rule = ruleFor(SHOWS_SECRETS, name.replace(/^(\/usr)?\/bin\//, ""), args);
  return rule && `${name} ${rule.reason}, which can hold secrets.`;
}

/** Why a use that only reads needs approval or a rule all the same, if it does. */
export async function obstacleToLooking(
  name: string,
  match: MatchedUse,
  folder: string | undefined,
  view: ShellView,
): Promise<string | undefined> {
  const why = whyStillAsked(name, match);
  if (why) return why;
  if (listed("docker podman", name) && (await usesRemoteEngine(view))) return NETWORK;
  if (name === "top" && (await hasTopSettings(view)))
    return "top has saved settings, with which it may show the arguments of processes.";
  const files = [
    ...(match.use.operands === "files" ? match.operands : []),
    ...match.options.flatMap(({ takes, values }) => (takes === "=FILE" ? values : [])),
  ];
  return (await includesStream(files, folder, view)) ? ENDLESS : undefined;
}

/** Whether one of the paths is a device or a named pipe, which may have no end, or be the user's keyboard. */
export async function includesStream(
  files: readonly string[],
  folder: string | undefined,
  view: ShellView,
): Promise<boolean> {
  const { workspace } = view;
  const named = files.filter((file) => !/^\/dev\/(null|stdin)$/.test(file));
  // Git Bash's devices exist only inside it.
  if (view.gitBash && named.some((file) => file.startsWith("/dev/"))) return true;
  const others = named.flatMap((file) => pathFrom(folder, file, view) ?? []);
  const found = others.length > 0 ? await workspace.statMany(others) : [];
  const kinds = others.map(async (path, index) => {
    const each = found[index];
    if (each instanceof Error) return undefined;
    return each?.kind === "symlink" ? (await workspace.stat(path).catch(fallBackTo(undefined)))?.kind : each?.kind;
  });
  return (await Promise.all(kinds)).some((kind) => kind && kind !== "file" && kind !== "directory");
}

/** Whether a piece of syntax can keep a command going, though each of its programs ends. */
export function lingers(node: SyntaxNode): boolean {
  if (node.type === "Statement") return node.background === true;
  if (node.type !== "While") return node.type === "ArithmeticFor" || node.type === "Select";
  const [only, ...more] = node.clause.commands;
  const readsLines = only?.command.type === "Command" && only.command.name?.value === "read";
  return node.kind !== "while" || more.length > 0 || !readsLines || only.command.redirects.length > 0;
}

/** Whether a redirection uses a descriptor that an earlier command may have opened on any file. */
export function usesOpenDescriptor(node: SyntaxNode): boolean {
  return node.type === "Redirect" && node.operator.endsWith("&") && /^([3-9]|\d\d+)-?$/.test(node.target?.value ?? "");
}

async function hasTopSettings({ env, home, workspace }: ShellView): Promise<boolean> {
  const own = [join(home, ".toprc"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "procps/toprc")];
  return (await workspace.statMany([...own, "/etc/topdefaultrc"])).some((found) => found && !(found instanceof Error));
}

async function usesRemoteEngine({ env, home, workspace }: ShellView): Promise<boolean> {
  const hosts = [env.DOCKER_HOST, env.CONTAINER_HOST, env.CONTAINER_CONNECTION];
  if (hosts.some((host) => host && !host.startsWith("unix://"))) return true;
  const file = join(env.DOCKER_CONFIG ?? join(home, ".docker"), "config.json");
  const settings = await readBytes(workspace, file, MAX_SETTINGS_BYTES).catch(fallBackTo(undefined));
  const saved = settings && /"currentContext"\s*:\s*"([^"]*)"/.exec(decodeText(settings.bytes))?.[1];
  return !LOCAL_CONTEXT.test(env.DOCKER_CONTEXT || saved || "default");
}
