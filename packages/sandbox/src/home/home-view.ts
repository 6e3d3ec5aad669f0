import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { type Environment, homeFolder, isInside } from "@gaia/core";
import { namesIn, peek, readRegularFile, resolveLinks } from "../host-paths.ts";
import { linksTo, type Mount, mountsToShow } from "../mounts.ts";
import { SandboxError } from "../sandbox-error.ts";
import { looksSecret } from "../secret-variables.ts";
import { credentialsBelow, PACKAGES } from "./credentials-below.ts";
import { gitIdentity } from "./git-identity.ts";
import { ownHomes, personalEntries, personalFolders } from "./homes.ts";
import { Toolchains } from "./toolchains.ts";

const SKILL_FOLDERS = [".agents/skills", ".gaia/skills", ".claude/skills"];
const LINT_SETTINGS = [".shellcheckrc", ".config/shellcheckrc"];
/** Compilers and npm fail without a cache to write in. */
const CACHES = [".cache", ".npm"];
const INSTALLED = /\/(lib\w*|include|share|pkgs?|mod|registry|repository|toolchains|store|src|test|conda-meta\/.*)$/;
const MAX_TOOLCHAIN_DEPTH = 5;
/** Each is a mount, as is each folder above it, and bubblewrap takes 9,000 arguments. */
const MAX_CREDENTIALS = 400;

export interface HomePlan {
  /** The folder that shows whole. */
  top: string;
  env: Environment;
  /** The environment that tells where the toolchains are. It must be one that no command could have changed. */
  toolEnv: Environment;
  /** An empty folder on the host. */
  folder: string;
  /** Other folders that are out of sight, such as /tmp. */
  outOfSight: readonly string[];
  /** What no toolchain may bring into sight. */
  secrets: readonly string[];
  git: string | undefined;
}

/** The mounts that hide everyone's home folder, and bring back what programs need of the user's. */
export function homeView({ top, env, toolEnv, folder, outOfSight, secrets, git }: HomePlan): Mount[] {
  const home = resolveLinks(homeFolder({ env }));
  const homes = ownHomes(env);
  const inProject = homes.filter((each) => isInside(top, each));
  const personal = personalFolders(env);
  const hidden = [
    ...personal.filter(
      (path) => path !== top && !inProject.some((each) => isInside(path, each) && isInside(top, path)),
    ),
    ...inProject.flatMap(personalEntries),
  ];
  const hiddenInProject = hidden.filter((path) => isInside(top, path));
  const isProject = (path: string): boolean =>
    isInside(top, path) && !hiddenInProject.some((each) => isInside(each, path));
  const isHidden = (path: string): boolean => [...hidden, ...outOfSight].some((each) => isInside(each, path));

  const tools = new Toolchains({ env: toolEnv, homes: [...new Set([...homes, ...personal])], isHidden, isProject });
  const identity = gitIdentity(git, env, top);
  const skillPaths = skills(home);
  const wanted = [...identity.paths, ...LINT_SETTINGS.map((name) => join(home, name)), ...ripgrep(), ...skillPaths];
  for (const path of wanted) tools.add(path);
  const visible = [...tools.paths].filter((path) => !secrets.some((secret) => isInside(secret, resolveLinks(path))));

  const opened = [...new Set(visible.map(resolveLinks))].filter(isHidden);
  const credentials = [
    ...opened
      .filter((path) => !PACKAGES.test(path) && !opened.some((other) => other !== path && isInside(other, path)))
      .flatMap((path) => credentialsBelow(path, (below, depth) => entersToolchain(path, below, depth))),
    // A toolchain's `lib` and `src` are too large to search, but a skill's are the user's own.
    ...skillPaths
      .map(resolveLinks)
      .filter((path) => opened.includes(path))
      .flatMap((path) => credentialsBelow(path, (below) => !PACKAGES.test(below))),
    ...inProject.flatMap((each) => credentialsBelow(each, (below) => !PACKAGES.test(below) && isProject(below))),
  ];
  if (new Set(credentials).size > MAX_CREDENTIALS) {
    const what = `more than ${MAX_CREDENTIALS} credential files to hide, such as ${credentials.at(-1)}`;
    throw new SandboxError("bad-request", `Cannot fence in ${top}: there are ${what}. Work in a smaller folder.`);
  }

  let count = 0;
  const copy = (path: string, content: Buffer): Mount[] => {
    const source = join(folder, `settings-${count++}`);
    writeFileSync(source, content);
    // A link in a home folder that is the project stays in sight, and only its target can be covered.
    const place = inProject.length > 0 ? resolveLinks(path) : join(resolveLinks(dirname(path)), basename(path));
    return isProject(place) ? [] : [...linksTo(dirname(path)), { kind: "copy", path: place, source }];
  };
  const cache = (name: string): Mount[] => {
    const [path, source] = [join(home, name), join(folder, `home${name}`)];
    mkdirSync(source);
    return personal.includes(home) && !isProject(path) ? [{ kind: "cache", path, source }] : [];
  };
  return [
    // The user's own is always there, so that `cd` works.
    ...hidden.map(
      (path): Mount => (path === home ? { kind: "system", path, args: ["--tmpfs"] } : { kind: "hide", path }),
    ),
    ...CACHES.flatMap(cache),
    ...linksTo(homeFolder({ env })),
    ...visible.flatMap(mountsToShow),
    ...credentials.map((path): Mount => ({ kind: "hide", path, closed: true })),
    ...[...tools.settings].flatMap((path) => {
      const text = readRegularFile(path);
      return text === undefined ? [] : copy(path, Buffer.from(withoutSecretLines(text)));
    }),
    ...(identity.text === "" ? [] : copy(join(home, ".gitconfig"), Buffer.from(identity.text, "latin1"))),
  ];
}

function entersToolchain(top: string, folder: string, depth: number): boolean {
  const limit = INSTALLED.test(top) ? 1 : MAX_TOOLCHAIN_DEPTH;
  return depth < limit && !PACKAGES.test(folder) && !INSTALLED.test(folder);
}

/** Skills are often links into a folder of dotfiles, whole or file by file. */
function skills(home: string): string[] {
  const below = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));
  const folders = SKILL_FOLDERS.map((name) => join(home, name));
  const each = folders.flatMap(below).filter((skill) => namesIn(skill).some((name) => /^skill\.md$/i.test(name)));
  const linkedFiles = each.flatMap(below).filter((path) => /\.md$/i.test(resolveLinks(path)));
  const linked = [...each, ...linkedFiles].filter((path) => peek(path)?.isSymbolicLink());
  // The scripts of a skill that is linked file by file lie beside its real SKILL.md.
  const sources = linked.map(resolveLinks).flatMap((path) => (/\/skill\.md$/i.test(path) ? dirname(path) : []));
  return [...folders, ...linked, ...sources];
}

/** The program that file_search runs, if it is installed beside this code. */
function ripgrep(): string[] {
  try {
    const wrapper = createRequire(import.meta.url).resolve("@vscode/ripgrep");
    return [createRequire(wrapper).resolve(`@vscode/ripgrep-linux-${process.arch}/bin/rg`)];
  } catch {
    return [];
  }
}

/** Drops a table of environment variables whole, since anything may be a secret there. */
function withoutSecretLines(text: string): string {
  const isSecret = (line: string): boolean => {
    const [, name = "", value = line] = /^\s*([\w.-]+)\s*=\s*["']?(.*?)["']?\s*$/.exec(line) ?? [];
    return /^\s*(#|env\b)/.test(line) || looksSecret(name.replace(/[.-]/g, "_"), value);
  };
  const tables = text.split(/^(?=[ \t]*\[)/m).filter((table) => !/^\s*\[+\s*env\b/.test(table));
  return tables.join("").replace(/^.*$/gm, (line) => (isSecret(line) ? "" : line));
}
