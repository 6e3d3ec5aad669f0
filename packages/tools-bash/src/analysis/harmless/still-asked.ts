import { listed } from "../argument-tests.ts";
import { awkMayLoop } from "./awk-filter.ts";
import { hasOption, type MatchedUse, valuesOf } from "./match-use.ts";

interface Exception {
  /** Programs, with spaces between. */
  programs: string;
  /** Without it, every use. */
  when?: (match: MatchedUse) => boolean;
  why: string;
}

export const ENDLESS = "It may never end by itself.";
export const NETWORK = "It reaches the network.";
const MAX_WAIT_SECONDS = 30;
/** The words of an ss filter. Any other is the name of a host, which ss would look up. */
const SOCKET_FILTER =
  /^([\s()=!<>]|\b(state|exclude|[sd]port|src|dst|and|or|not|eq|ne|all|connected|established|listening|(time|close)-wait|syn-(sent|recv))\b|[\d.:/*]|(?<=:)[a-z]+\b(?!\.))*$/;

const given =
  (names: string) =>
  (match: MatchedUse): boolean =>
    hasOption(match, names);

/** Uses that only read, but need approval or a rule all the same. */
const EXCEPTIONS: readonly Exception[] = [
  { programs: "tail", when: given("-f -F --follow"), why: ENDLESS },
  { programs: "journalctl", when: given("-f --follow"), why: ENDLESS },
  { programs: "docker podman", when: follows, why: ENDLESS },
  { programs: "free", when: (match) => hasOption(match, "-s") && !hasOption(match, "-c"), why: ENDLESS },
  { programs: "top", when: (match) => !/^[1-9]$/.test(valuesOf(match, "-n").at(-1) ?? ""), why: ENDLESS },
  // Given an interval, they need a count too.
  {
    programs: "vmstat iostat mpstat",
    when: ({ operands }) => !/^([a-z]\w* )*(\d [1-9]\d? )?$/.test(operands.map((each) => `${each} `).join("")),
    why: ENDLESS,
  },
  {
    programs: "sleep",
    when: ({ operands }) => !(Number(operands.join(" ").replace(/s$/, "")) <= MAX_WAIT_SECONDS),
    why: "It waits for a long time.",
  },
  { programs: "seq", when: ({ operands }) => !operands.every((each) => /^[\d.]{1,7}$/.test(each)), why: ENDLESS },
  { programs: "awk gawk mawk nawk", when: ({ script = "" }) => awkMayLoop(script), why: ENDLESS },
  {
    programs: "jq",
    when: ({ script = "" }) => /(?<![.\w])(repeat|while|until|infinite|def|recurse\s*\()/.test(script),
    why: ENDLESS,
  },
  { programs: "kubectl", why: NETWORK },
  { programs: "ss", when: ({ operands }) => !SOCKET_FILTER.test(operands.join(" ")), why: NETWORK },
  { programs: "lsof", when: (match) => valuesOf(match, "-i").some((value) => value.includes("@")), why: NETWORK },
];

/** Programs that are known to do nothing for `--version` but print it. Some others look for updates, or just start. */
const PLAIN_VERSION = `bash zsh fish dash git node python python3 perl ruby php java gcc g++ clang make cmake curl wget
  rsync tar gzip zip openssl docker podman systemctl journalctl psql mysql sqlite3 redis-server shellcheck shfmt bats jq
  rg grep sed awk gawk find ls sort date ps`;

/** Why a use that only reads does not run unasked, if it does not. */
export function whyStillAsked(name: string, match: MatchedUse): string | undefined {
  if (match.use.commands === "any --version")
    return listed(PLAIN_VERSION, name) ? undefined : `${name} is not known to do nothing but print its version.`;
  return EXCEPTIONS.find(({ programs, when }) => listed(programs, name) && (when?.(match) ?? true))?.why;
}

function follows(match: MatchedUse): boolean {
  const { commands } = match.use;
  if (commands.includes("stats")) return !hasOption(match, "--no-stream");
  return commands.includes("logs") && hasOption(match, "-f --follow");
}
