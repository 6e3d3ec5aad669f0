import { LIST, ONE, ONE_OR_NONE, type Shape, UNKNOWN } from "./shape.ts";

/** A pattern for one argument that is not an option, in the form that `outputShape` receives. */
const ARG = "[^ -]\\S*";

/** What well-known commands print, by a pattern for the whole command. The first that matches counts. */
const OUTPUTS: readonly (readonly [pattern: string, shape: Shape])[] = [
  [`(dirname|basename)( --)? ${ARG}|basename ${ARG} \\S+`, ONE],
  ["(pwd|mktemp|nproc|whoami|tty|arch)( .*)?|hostname( -[sf])?", ONE],
  [`id( -[ugnr]+)+( ${ARG})?|uname( -[smrn])?|getconf \\w+`, ONE],
  ["date( -u)? \\+([^%\\s_]|%[YymdHMSsFTjNzZV])+", ONE],
  [`stat( -L)? (-c |--format[ =])([@:]?%[aUuGgsYXZih])+( --)? ${ARG}`, ONE],
  ["dpkg --print-architecture|dpkg-architecture -q ?\\w+", ONE],
  [`(readlink|realpath)( -[-a-z]*)* ${ARG}|(which|command -v|type -[pP]) ${ARG}`, ONE_OR_NONE],
  ["expr( [()])* \\S+ [-+*/%] .*|bc( -[lq]+)?", ONE],
  [`grep -c \\S+( ${ARG})?`, ONE_OR_NONE],
  [`git (hash-object|unpack-file|cat-file -t|rev-parse( --verify| --short| -q)*) ${ARG}`, ONE_OR_NONE],
  ["git (write-tree|rev-parse --(show-toplevel|git-dir))|gpgconf --list-dirs \\S+", ONE_OR_NONE],
  [`systemctl show (-p|--property) MainPID --value ${ARG}`, ONE],
  ["wc -[lcwm]", { kind: "padded", empty: "never" }],
  // A field that is cut out of `key: value` starts with a space, and scripts leave it unquoted to drop that.
  ["cut(?!.* -d ?_( |$)) .*|[gm]?awk -F.*|sed .*", { kind: "padded", empty: "maybe" }],
  ["(ls|find|seq|getopt|pgrep|pidof|pkg-config|wc|ps|od|uniq|xargs)( .*)?|git ls-files.*", LIST],
];

/** The shape of what a command prints. In `words`, `_` stands for white space and expansions. */
export function outputShape(words: readonly string[]): Shape {
  const line = words.join(" ").replace(/^(\/usr)?\/bin\//, "");
  return OUTPUTS.find(([pattern]) => new RegExp(`^(${pattern})$`).test(line))?.[1] ?? UNKNOWN;
}

/** Whether a command is designed to print assignments for `eval`. These mean the same with or without quotes. */
export function printsShellCode(command: string): boolean {
  return /^(\S*\/)?(apt-config shell|ssh-agent|dircolors|brew shellenv|resize|lesspipe|git for-each-ref --shell)\b/.test(
    command,
  );
}
