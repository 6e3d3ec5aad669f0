import { type Environment, homeFolder } from "@gaia/core";
import { isEmbeddedModelName } from "@gaia/embedded-model";
import { nearestName } from "../command-line/nearest-name.ts";
import type { FlagValues } from "../command-line/parse-flags.ts";
import { ConfigError } from "./config-error.ts";
import { readSettingsFiles, type SettingsFile } from "./files.ts";
import { type GivenValue, givenByFlags, givenByVariables, type SettingValue } from "./given.ts";
import { type SETTING_FLAGS, SETTINGS, type Setting, type SettingKey } from "./table.ts";

/** The flags that bear on the settings, once parsed. */
export type SettingFlags = FlagValues<typeof SETTING_FLAGS> & { profile?: string; cwd?: string };

/** All that was given to the settings, and where it came from. */
export class Settings {
  /** The files that were read. */
  readonly files: readonly string[];
  readonly profile: string | undefined;
  /** Whether `--profile` chose it, and not GAIA_PROFILE. */
  readonly profileByFlag: boolean;
  /** Warnings about values that were given but are not used. */
  readonly warnings: readonly string[];
  /** In order of precedence, the lowest first. */
  readonly #given: readonly GivenValue[];

  /**
   * Reads the user's file, the project's, the profile in each, the variables and the flags, each overriding those before
   * it. Throws a `ConfigError` for a mistake in any of them. The project is that of `folder`, or of the current one.
   */
  constructor(
    flags: SettingFlags = {},
    env: Environment = process.env,
    { variables = true, folder }: { variables?: boolean; folder?: string } = {},
  ) {
    const files = readSettingsFiles(homeFolder({ env }), folder);
    this.files = files.map(({ path }) => path);
    this.profile = flags.profile ?? (env.GAIA_PROFILE?.trim() || undefined);
    this.profileByFlag = flags.profile !== undefined;
    const ofProfile = this.profile === undefined ? [] : profileIn(files, this.profile);
    const ofFlags = givenByFlags(flags);
    // A wrong value in the environment must not stand in the way of the flag that overrides it.
    const ofVariables = givenByVariables(env, (key) => variables && !ofFlags.some((given) => given.key === key));
    const ofFiles = files.flatMap(({ settings }) => settings);
    const all = withOwnEngine([...ofFiles, ...ofProfile, ...ofVariables, ...ofFlags]);
    this.#given = withKeyForItsServer(withOneWorkspace(all.filter(({ ignored }) => !ignored)));
    this.warnings = [
      ...all.flatMap(({ subject, ignored }) => (ignored ? `${subject} is ignored: ${ignored}` : [])),
      ...overridden(ofProfile, ofVariables),
    ];

    const target = this.#given.find(isTarget);
    // Whoever picks such a profile expects the work to be done elsewhere, so it must not be done here.
    const refused = target ? undefined : ofProfile.find(isTarget);
    if (refused?.ignored) throw new ConfigError(`${refused.subject} cannot be used: ${refused.ignored}`);
    if (target && flags.cwd !== undefined) {
      const advice = "Give the folder there after a colon, as in prod:/srv/app.";
      throw new ConfigError(`--cwd is for this machine, and cannot be used with ${nameOf(target)}. ${advice}`);
    }
  }

  /** The values given to a setting, lowest precedence first. Rules add up; for other settings the last one counts. */
  given<Key extends SettingKey>(key: Key): GivenValue<SettingValue<Key>>[] {
    return this.#given.filter((given) => given.key === key) as GivenValue<SettingValue<Key>>[];
  }

  /** The value with the highest precedence. The caller supplies the default. */
  value<Key extends SettingKey>(key: Key): SettingValue<Key> | undefined {
    return this.given(key).at(-1)?.value;
  }

  rules(key: "allow" | "deny"): string[] {
    return [...new Set(this.given(key).flatMap(({ value }) => value))];
  }
}

function profileIn(files: readonly SettingsFile[], name: string): GivenValue[] {
  const names = [...new Set(files.flatMap(({ profiles }) => [...profiles.keys()]))];
  if (names.includes(name)) return files.flatMap(({ profiles }) => profiles.get(name) ?? []);
  const nearest = nearestName(name, names);
  const known = names.length > 0 ? `There are: ${names.join(", ")}.` : 'Add it under "profiles" there.';
  const where = files.map(({ path }) => path).join(" or ") || "~/.gaia/gaia-bash.json";
  const advice = nearest ? `Did you mean ${JSON.stringify(nearest)}?` : known;
  throw new ConfigError(`There is no profile ${JSON.stringify(name)} in ${where}. ${advice}`);
}

function isTarget({ key }: GivenValue): boolean {
  return (SETTINGS[key] as Setting).target === true;
}

/** A target's address without its folder. An IPv6 address has colons of its own, in brackets. */
function machineOf({ value }: GivenValue): string | undefined {
  return /^(\[[^\]]*\]|[^:])*/.exec(String(value))?.[0];
}

function nameOf({ key, origin, source }: GivenValue): string {
  return origin === "flag" ? source : `"${key}" (${source})`;
}

/**
 * The sandbox and the targets exclude each other, so they are all taken from one source: the flags, or else the last file
 * that sets any of them. A file's allow rules are kept only for the machine that they were written for: this one, or the
 * target of their profile.
 */
function withOneWorkspace(all: readonly GivenValue[]): GivenValue[] {
  const choices = all.filter((given) => isTarget(given) || given.key === "sandbox" || given.key === "sandboxNetwork");
  const layerOf = ({ origin, source }: GivenValue): string => (origin === "flag" ? origin : source);
  const last = choices.at(-1);
  const chosen = choices.filter((given) => last && layerOf(given) === layerOf(last));
  const [target, second] = chosen.filter(isTarget);
  const sandbox = chosen.findLast(({ value }) => value === true);
  if (target && second) throw new ConfigError(`${nameOf(target)} and ${nameOf(second)} name two targets; give one.`);
  if (target && sandbox) {
    throw new ConfigError(
      `${nameOf(target)} cannot be used with ${nameOf(sandbox)}, which works on this machine only.`,
    );
  }
  const holdsHere = ({ origin, source, inProfile }: GivenValue): boolean => {
    const own = choices.find((given) => given.source === source && isTarget(given));
    if (own) return own.key === target?.key && machineOf(own) === machineOf(target);
    return origin === "flag" || inProfile === true || !target;
  };
  return all.filter((given) =>
    choices.includes(given) ? chosen.includes(given) : given.key !== "allow" || holdsHere(given),
  );
}

/** A project can only name a server's model. That is ignored if the user has chosen the embedded engine. */
function withOwnEngine(all: readonly GivenValue[]): GivenValue[] {
  const own = all.findLastIndex(({ key, origin }) => key === "model" && origin !== "project");
  if (!isEmbeddedModelName(String(all[own]?.value))) return [...all];
  const ignored = "a project's file cannot replace a model file of yours with a server's model.";
  return all.map((given, index) => (index > own && given.key === "model" ? { ...given, ignored } : given));
}

/** A key that a file gives beside a server's address is sent to no other server. */
function withKeyForItsServer(all: readonly GivenValue[]): GivenValue[] {
  const servers = all.filter(({ key }) => key === "baseUrl");
  const originOf = (given: GivenValue | undefined): string =>
    new URL(String(given?.value).replace(/^(?!.*:\/\/)/s, "http://")).origin;
  return all.filter(({ key, source }) => {
    const own = key === "apiKey" && servers.find((server) => server.source === source);
    return !own || originOf(own) === originOf(servers.at(-1));
  });
}

/** Whoever picks a profile may have forgotten a variable that their shell exports. */
function overridden(ofProfile: readonly GivenValue[], ofVariables: readonly GivenValue[]): string[] {
  return ofVariables.flatMap(({ key, value, source }) => {
    const given = ofProfile.findLast((each) => each.key === key && !each.ignored);
    return given && given.value !== value ? `${source} is set, and overrides ${nameOf(given)}.` : [];
  });
}
