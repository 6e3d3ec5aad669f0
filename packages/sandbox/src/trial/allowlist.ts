import type { Environment } from "@gaia/core";
import { SYSTEM_SEARCH_PATH } from "../host-programs.ts";
import { withoutSecrets } from "../secret-variables.ts";

/** Not all of /usr, since its `etc`, `src` and `var` folders hold settings and applications. */
const PROGRAM_FOLDERS = ["bin", "sbin", "lib", "lib32", "lib64", "libx32", "libexec", "share", "include", "games"];

const IN_ETC = `passwd group os-release lsb-release debian_version redhat-release alpine-release localtime timezone
  alternatives ld.so.cache ld.so.conf ld.so.conf.d locale.alias locale.conf locale.gen default/locale nsswitch.conf
  hostname shells services protocols mime.types magic terminfo manpath.config man_db.conf`.split(/\s+/);

/** What a trial may read of the system, where it exists. */
export const SYSTEM_PATHS: readonly string[] = [
  ...["/usr", "/usr/local", ""].flatMap((prefix) => PROGRAM_FOLDERS.map((name) => `${prefix}/${name}`)),
  ...IN_ETC.map((name) => `/etc/${name}`),
];

/** The host's devices that bubblewrap puts into a new /dev. */
export const DEVICES: readonly string[] = ["null", "zero", "full", "random", "urandom", "tty"].map(
  (name) => `/dev/${name}`,
);

/** What the trial's own /dev and /proc answer as the host's would. */
export const SAME_INSIDE =
  /^\/dev\/(null|zero|full|u?random|std(in|out|err)|fd\/\d+)$|^\/proc\/(cpuinfo|meminfo|version|uptime|loadavg)$/;

const VARIABLES = /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|TERM)$/;

/** The whole environment of a trial. */
export function trialEnvironment(env: Environment, home: string): Record<string, string> {
  const kept = Object.entries(withoutSecrets(env)).filter(
    (entry): entry is [string, string] => VARIABLES.test(entry[0]) && entry[1] !== undefined,
  );
  return { PATH: SYSTEM_SEARCH_PATH, ...Object.fromEntries(kept), HOME: home };
}
