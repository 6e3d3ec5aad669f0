import { userInfo } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { type Environment, homeFolder, isInside } from "@gaia/core";
import { namesIn, peek, readRegularFile, resolveLinks } from "../host-paths.ts";

const USUAL_PLACES = ["/root", "/home", "/var/home", "/usr/home", "/export/home", "/mnt/c/Users", "/var/mail"];
const MOVED_PARTS = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"];
/**
 * Services and containers have system folders as their "home". These are never hidden, since nothing runs without them.
 */
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?(\/(s?bin|lib\w*|share|etc|var|opt|dev|proc|sys|tmp|run))?\/?$/;
const FIRST_PERSON_ID = 1000;

/** The home folders that belong to the user: that of `env`, of this process, and of the account. */
export function ownHomes(env: Environment): string[] {
  const homes = [homeFolder({ env }), homeFolder({ env: process.env }), ...accountHome()];
  return [...new Set(homes.filter(isAbsolute).map(resolveLinks))];
}

/** Every folder that holds someone's personal files, with links resolved. */
export function personalFolders(env: Environment): string[] {
  const accounts = (readRegularFile("/etc/passwd") ?? "").split("\n").map((line) => line.split(":"));
  const people = accounts.filter(([, , id]) => id === "0" || Number(id) >= FIRST_PERSON_ID);
  const homes = [...ownHomes(env), ...people.map((fields) => fields[5] ?? "")];
  // Accounts from a directory service are not in /etc/passwd, but their homes lie beside ours.
  const parents = homes.map(dirname).filter((parent) => /^(home\w*|users?)$/i.test(basename(parent)));
  const moved = [env, process.env].flatMap((each) => MOVED_PARTS.map((name) => each[name] ?? ""));
  const folders = [...USUAL_PLACES, ...homes, ...parents, ...moved].filter(isAbsolute).map(resolveLinks);
  return [...new Set(folders)].filter((folder) => !SYSTEM_FOLDER.test(folder) && peek(folder)?.isDirectory());
}

/** The hidden entries of a home folder, and the places in it that they link to. They are no part of a project. */
export function personalEntries(home: string): string[] {
  const entries = namesIn(home).filter((name) => name.startsWith("."));
  return entries.map((name) => resolveLinks(join(home, name))).filter((path) => path !== home && isInside(home, path));
}

function accountHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return [];
  }
}
