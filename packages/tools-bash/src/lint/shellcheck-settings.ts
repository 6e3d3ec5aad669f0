import { decodeText, describeError, homeFolder, isLinkFailure, readBytes, type Workspace } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";
import { dialectNamed, type ShellDialect } from "./script-kind.ts";

const MAX_BYTES = 64 * 1024;

/**
 * The settings of a .shellcheckrc. They are read here, because ShellCheck would read the file even if it were endless.
 */
export interface ShellCheckSettings {
  disabled(code: number): boolean;
  /** The names of optional checks. */
  enabled: string[];
  shell: ShellDialect | undefined;
  followsSources: boolean;
  sourcePaths: string[];
  /** Why the file was left unread. */
  refusal?: string;
}

/** The nearest .shellcheckrc above a script, else the user's. */
export async function findSettings(workspace: Workspace, script: string): Promise<string | undefined> {
  const paths = settingsFileCandidates(workspace, script);
  const stats = await workspace.statMany(paths);
  return paths.find((_, index) => stats[index] && !(stats[index] instanceof Error));
}

export async function readSettings(workspace: Workspace, path: string | undefined): Promise<ShellCheckSettings> {
  if (path === undefined) return parseSettings("");
  try {
    const { bytes, whole } = await readBytes(workspace, path, MAX_BYTES);
    if (!whole) throw new Error("it is larger than the limit of 64 KiB");
    return parseSettings(decodeText(bytes));
  } catch (error) {
    if (isLinkFailure(error)) throw error;
    return { ...parseSettings(""), refusal: `${path} was refused, so no settings apply: ${describeError(error)}.` };
  }
}

/** The values of a key in ShellCheck's `key=value` notation. */
export function directiveValues(key: string, directives: string): string[] {
  const pairs = directives.matchAll(/#.*|([\w-]{1,40})=(?:"([^"\n]*)"|'([^'\n]*)'|(\S*))/g);
  return [...pairs].flatMap(([, name, ...forms]) => (name === key ? forms.join("") : []));
}

function settingsFileCandidates(workspace: Workspace, script: string): string[] {
  const paths: string[] = [];
  for (let path = script; path !== dirname(path); path = dirname(path)) {
    paths.push(join(dirname(path), ".shellcheckrc"), join(dirname(path), "shellcheckrc"));
  }
  const home = homeFolder(workspace);
  const config = workspace.env.XDG_CONFIG_HOME || workspace.env.APPDATA || join(home, ".config");
  return [...paths, join(home, ".shellcheckrc"), join(config, "shellcheckrc")];
}

function parseSettings(text: string): ShellCheckSettings {
  const list = (key: string): string[] => directiveValues(key, text).flatMap((value) => value.split(","));
  const ranges = list("disable").map((item) => {
    const [, from, to] = /^(?:SC)?(\d+)(?:-(?:SC)?(\d+))?$/.exec(item) ?? [];
    // ShellCheck excludes the last code of a range.
    return item === "all" ? { from: 0, to: Infinity } : { from: Number(from), to: Number(to ?? Number(from) + 1) };
  });
  return {
    disabled: (code) => ranges.some(({ from, to }) => code >= from && code < to),
    enabled: list("enable").filter((name) => /^[a-z][a-z-]*$/.test(name)),
    shell: dialectNamed(list("shell")[0] ?? ""),
    followsSources: list("external-sources")[0] === "true",
    sourcePaths: directiveValues("source-path", text),
  };
}
