import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { type Environment, fromByteString, homeFolder } from "@gaia/core";
import { harmOf, type Setting } from "../git/harmless-settings.ts";
import { settingsFormat } from "../git/settings-format.ts";
import { looksSecret } from "../secret-variables.ts";

/**
 * Settings that name a path which must be visible inside. Otherwise a commit there would include ignored files, or skip
 * the user's hooks.
 */
const NAMES_A_PATH = /^core\.(excludesfile|attributesfile|hookspath)$/;

/** The files in which git looks for the user's own settings. */
export function userGitSettings(env: Environment): string[] {
  const usual = [join(gitFolder(env), "config"), join(homeFolder({ env }), ".gitconfig")];
  return [...usual, ...(env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [])].map((path) => resolve(path));
}

/** The user's git settings as they apply at `top`, less all that could hold a token, and the paths that they need. */
export function gitIdentity(git: string | undefined, env: Environment, top: string): { text: string; paths: string[] } {
  const home = homeFolder({ env });
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = env;
  // Not --global, which reads only one of the user's two files.
  const listing =
    git &&
    spawnSync(git, ["config", "--null", "--show-scope", "--list"], {
      cwd: top,
      env: { HOME: home, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM: "1" },
      timeout: 5000,
    }).stdout?.toString("latin1");
  const settings = Array.from((listing || "").matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g))
    .filter(([, scope]) => scope === "global")
    .map(([, , key = "", value]): Setting => [key, value])
    .filter(([key, value]) => harmOf([key, value]) === "none" || NAMES_A_PATH.test(key) || key === "safe.directory")
    .filter(([key, value = ""]) => !/url$/.test(key) && !looksSecret("", `${key} ${value}`));
  const named = settings.flatMap(([key, value]) => (NAMES_A_PATH.test(key) && value ? fromByteString(value) : []));
  // XDG_CONFIG_HOME stays set inside, so git finds these two where it does outside.
  const usual = ["ignore", "attributes"].map((name) => join(gitFolder(env), name));
  const paths = named.map((path) => path.replace(/^~(?=\/)/, () => home)).filter((path) => path.startsWith("/"));
  return { text: settingsFormat(git).print(settings), paths: [...usual, ...paths] };
}

function gitFolder(env: Environment): string {
  return join(env.XDG_CONFIG_HOME || join(homeFolder({ env }), ".config"), "git");
}
