import { fromByteString, toByteString } from "@gaia/core";
import { exportedFunctions } from "../environment.ts";
import { type ByteString, quote, quoteBytes, unquote } from "../quoting.ts";

/** A shell's state between two commands. */
export interface Snapshot {
  readonly cwd: string;
  /** The exported variables. */
  env(): Record<string, string>;
  /** The names of aliases and functions. */
  redefined(): Set<string>;
  /** Every variable that is set, exported or not. Arrays and references have no value here. */
  values?(): Map<string, string | undefined>;
  /** The options of `set` and `shopt` that are on. */
  options?(): string[];
}

interface Variable {
  flags: string;
  name: string;
  value: ByteString | undefined;
  declaration: ByteString;
}

const DECLARATION =
  /^declare -(\S+) (\w+)(?:=((?:"[^"\\]*(?:\\[\s\S][^"\\]*)*"|\$'[^'\\]*(?:\\[\s\S][^'\\]*)*'|'[^']*'|\\[\s\S]|[^\n"'\\])*))?$/gm;
/** Variables that belong to one bash process, or to our machinery. */
const NOT_CARRIED =
  /^(?:BASH(?:OPTS|PID|_(?!ENV$)\w+)?|COMP_WORDBREAKS|DIRSTACK|EPOCH(?:SECONDS|REALTIME)|E?UID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|PROMPT_COMMAND|PWD|S?RANDOM|SECONDS|SHELLOPTS|SHLVL|TMOUT|_|__gaia_\w+|GAIA_SHELL_\w+)$/;
/** Bash 3.2 prints its internal escape byte in front of these two, and takes it for data when it reads them back. */
const BASH_3_ESCAPE = /\x01([\x01\x7f])/g;
const CARRIED_OPTIONS = ["allexport", "errtrace", "functrace", "noclobber", "noglob", "physical", "posix"];
const CARRIED_SHOPT = /^(?!expand_aliases|extdebug|login_shell|promptvars|restricted_shell|compat)\w+$/;

/** The state that `__gaia_end` printed. It is parsed only when it is needed, which is seldom. */
export class BashSnapshot implements Snapshot {
  readonly cwd: string;
  readonly #cwd: ByteString;
  readonly #sections: readonly ByteString[];

  constructor(sections: readonly ByteString[]) {
    this.#sections = sections;
    this.#cwd = (sections[0] ?? "").replace(/\n$/, "");
    this.cwd = fromByteString(this.#cwd);
  }

  /** A directory as a bash word. The snapshot's own keeps its bytes, even if they are not UTF-8. */
  static quoteDirectory(snapshot: BashSnapshot | undefined, cwd: string): string {
    return quoteBytes(snapshot?.cwd === cwd ? snapshot.#cwd : toByteString(cwd));
  }

  /** Whether a command has removed the EXIT trap that saves the state, or set one of its own. */
  get replacedExitTrap(): boolean {
    return !this.#sections[8]?.includes("__gaia_end");
  }

  env(): Record<string, string> {
    const exported = this.#variables().flatMap(({ flags, name, value }) =>
      flags.includes("x") && !/[aA]/.test(flags) && value !== undefined && !NOT_CARRIED.test(name)
        ? [[name, fromByteString(unquote(value))]]
        : [],
    );
    return { ...Object.fromEntries(exported), PWD: this.cwd };
  }

  options(): string[] {
    const [, variables = "", , , , shopts = ""] = this.#sections;
    const lists = variables.match(/(?<=^declare -\w+ (?:BASH|SHELL)OPTS=")[^"]*/gm) ?? [];
    return [...lists.flatMap((list) => list.split(":")), ...(shopts.match(/(?<=^shopt -s )\w+/gm) ?? [])];
  }

  values(): Map<string, string | undefined> {
    const set = this.#variables().filter(({ value }) => value !== undefined);
    return new Map(
      set.map(({ flags, name, value = "" }) => [
        name,
        /[aAn]/.test(flags) ? undefined : fromByteString(unquote(value)),
      ]),
    );
  }

  redefined(): Set<string> {
    const [, , functionNames = "", , aliases = ""] = this.#sections;
    const matches = [
      ...functionNames.matchAll(/^(?:declare -\w+ )?(.+)$/gm),
      ...aliases.matchAll(/^alias (?:-- )?(.+?)=/gm),
    ];
    return new Set(
      matches.map((match) => fromByteString(match[1] ?? "")).filter((name) => !name.startsWith("__gaia_")),
    );
  }

  /** Commands that bring a new bash, started with `env`, to this state. */
  restoreScript(env: Record<string, string>): ByteString {
    const [, , , functions = "", aliases = "", shopts = "", umask = "", stack = ""] = this.#sections;
    const variables = this.#variables();
    const list = (name: string): string[] =>
      unquote(variables.find((each) => each.name === name)?.value ?? "").split(":");
    const options = list("SHELLOPTS");
    // Bash has had BASHOPTS since 4.1; before that, the options are printed.
    const shoptsOff = shopts.match(/(?<=^shopt -u )\w+/gm) ?? [];
    const shoptsOn = [...list("BASHOPTS"), ...(shopts.match(/(?<=^shopt -s )\w+/gm) ?? [])];
    const inherited = Object.keys(env).filter((name) => /^[A-Za-z_]\w*$/.test(name) && !NOT_CARRIED.test(name));
    // A function may be named after any builtin, so nothing that follows their definitions relies on a bare name.
    const definitions = functions.replace(/^(\}.*\n)(declare -f\w+ \S+)$/gm, "$1\\builtin $2");
    const folders = stack.split("\n").slice(1, -1).reverse();
    const carried = variables.filter(({ name }) => !NOT_CARRIED.test(name));
    // These turn on POSIX mode, in which aliases expand and not every function can be defined.
    const posix = carried.filter(({ name }) => /^POSIX(?:LY_CORRECT|_PEDANTIC)$/.test(name));
    return [
      `\\builtin unset -f -- ${exportedFunctions(env).map(quote).join(" ")}`,
      `unset -v ${inherited.join(" ")}`,
      `shopt -u \${BASHOPTS//:/ } ${shoptsOff.filter((name) => CARRIED_SHOPT.test(name)).join(" ")}`,
      ...carried.filter((each) => !posix.includes(each)).map(({ declaration }) => declaration),
      ...folders.map((folder) => `pushd -n -- ${quoteBytes(folder)}`),
      aliases,
      `umask ${umask}`,
      "shopt -s extglob",
      `eval ${quoteBytes(definitions)}`,
      "\\builtin shopt -u extglob",
      ...posix.map(({ declaration }) => `\\builtin ${declaration}`),
      ...shoptsOn.filter((name) => CARRIED_SHOPT.test(name)).map((name) => `\\builtin shopt -s ${name}`),
      ...CARRIED_OPTIONS.filter((name) => options.includes(name)).map((name) => `\\builtin set -o ${name}`),
      "\\builtin shopt -u expand_aliases",
    ].join("\n");
  }

  #variables(): Variable[] {
    const printed = this.#sections[1] ?? "";
    const declarations = /^declare -\S+ BASH_VERSION="3\./m.test(printed)
      ? printed.replace(BASH_3_ESCAPE, "$1")
      : printed;
    return [...declarations.matchAll(DECLARATION)].map(([declaration, flags = "", name = "", value]) => ({
      flags,
      name,
      value,
      declaration,
    }));
  }
}
