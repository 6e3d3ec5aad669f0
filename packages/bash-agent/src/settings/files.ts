import { existsSync, realpathSync } from "node:fs";
import { parentsOf } from "@gaia/core";
import { join } from "@gaia/core/path";
import { isEmbeddedModelName } from "@gaia/embedded-model";
import { nearestName } from "../command-line/nearest-name.ts";
import { ConfigError } from "./config-error.ts";
import { checkedValue, type GivenValue } from "./given.ts";
import { type Member, readJsonObject } from "./json-file.ts";
import { SETTINGS, type Setting, type SettingKey, settingList } from "./table.ts";

/** The folder of gaia-bash's files, in the home folder and in a project. */
export const OWN_FOLDER = ".gaia";
/** AMD's GAIA keeps its config.json in the same folder. */
const FILE_NAME = "gaia-bash.json";

export interface SettingsFile {
  path: string;
  settings: GivenValue[];
  profiles: Map<string, GivenValue[]>;
}

/** The user's file, and then the project's from its root down to the current folder. Those that do not exist are left out. */
export function readSettingsFiles(home: string, current?: string): SettingsFile[] {
  const pathIn = (folder: string): string => join(folder, OWN_FOLDER, FILE_NAME);
  return [
    readSettingsFile(pathIn(home), "user"),
    ...projectFolders(home, current).map((folder) => readSettingsFile(pathIn(folder), "project")),
  ].filter((file) => file !== undefined);
}

/** Finds the project as `findProjectRoot` does. That cannot be used, since opening its workspace needs the settings. */
function projectFolders(home: string, current: string | undefined): string[] {
  let here: string;
  try {
    here = current ?? process.cwd();
  } catch {
    // The current folder has been removed. The code that needs it reports that.
    return [];
  }
  const folders = [here, ...parentsOf(here).slice(0, -1)];
  const atHome = folders.indexOf(existsSync(home) ? realpathSync(home) : home);
  const candidates = atHome < 0 ? folders : folders.slice(0, atHome);
  const root = candidates.findIndex((folder) => existsSync(join(folder, ".git")));
  return candidates.slice(0, Math.max(root, 0) + 1).reverse();
}

function readSettingsFile(path: string, origin: "user" | "project"): SettingsFile | undefined {
  const object = readJsonObject(path);
  if (!object) return undefined;
  const file: SettingsFile = { path, settings: [], profiles: new Map() };

  const read = ({ key, value: written, line }: Member, profile?: string): GivenValue[] => {
    const subject = `${path}:${line}: ${JSON.stringify(profile === undefined ? key : `profiles.${profile}.${key}`)}`;
    if (!isSettingKey(key)) throw new ConfigError(`${subject} is not a setting. ${adviceFor(key, profile)}`);
    const setting: Setting = SETTINGS[key];
    if (written === null) return [];
    const value = checkedValue(key, written, subject);
    const limit = origin === "project" ? projectLimit(key, value) : undefined;
    const ignored = limit && `a project's file ${limit}. Your own ~/${OWN_FOLDER}/${FILE_NAME} can.`;
    if (!ignored && setting.target && profile === undefined) {
      throw new ConfigError(`${subject} belongs in a profile, as in "profiles": { "prod": { "${key}": ... } }.`);
    }
    const source = profile === undefined ? path : `${path}, profile ${profile}`;
    return [{ key, value, origin, source, subject, inProfile: profile !== undefined, ignored }];
  };
  const membersOf = ({ members, line }: Member, name: string): Member[] => {
    if (members) return members;
    throw new ConfigError(`${path}:${line}: ${JSON.stringify(name)} must be an object.`);
  };

  for (const member of object) {
    if (member.key === "$schema") continue;
    if (member.key !== "profiles") file.settings.push(...read(member));
    else {
      for (const profile of membersOf(member, "profiles")) {
        const members = membersOf(profile, `profiles.${profile.key}`);
        file.profiles.set(
          profile.key,
          members.flatMap((each) => read(each, profile.key)),
        );
      }
    }
  }
  return file;
}

function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(SETTINGS, key);
}

/** Why a project's file may not give this value, if so. Anyone may have written that file. */
function projectLimit(key: SettingKey, value: unknown): string | undefined {
  const { project }: Setting = SETTINGS[key];
  if (project === undefined) return "cannot set it";
  if (project !== "any" && value !== project.only) return `cannot set it to ${value}`;
  return key === "model" && isEmbeddedModelName(String(value)) ? "cannot name a model file or download" : undefined;
}

function adviceFor(key: string, profile: string | undefined): string {
  const keys = [...Object.keys(SETTINGS), ...(profile === undefined ? ["profiles"] : [])];
  const byOtherName = settingList().find(
    ([, { variables = [], flags = {} }]) => variables.includes(key) || Object.hasOwn(flags, key),
  );
  const nearest = byOtherName?.[0] ?? nearestName(key, keys);
  return nearest ? `Did you mean "${nearest}"?` : `The keys are ${keys.join(", ")}.`;
}
