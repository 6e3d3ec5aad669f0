import { singleQuoted } from "@gaia/core";
import { Script } from "../script/script.ts";
import { nameOf } from "../script/tree.ts";

const VALUES = ["", "7", "120", "Hello big World", "a/b.c/D-e_f.tar.gz", "-n", "x*\\y & z"];
const MAX_OWN_VALUES = 6;
/** These commands run for real. Any other is replaced by a stub that prints its arguments. */
const REAL = /^(\[|test|printf|echo|read|let|local|export|readonly|declare|true|false|:|eval|set|shift|cd)$|[^\w.-]|^$/;
export const SAME = "same";

/**
 * Makes a bash program that runs two commands with the same values in their variables. It prints `same` if they always
 * give the same output, status and variables. A value on which the old command reports an error is skipped.
 */
export function probeProgram(before: string, after: string, real: readonly string[]): string {
  const scripts = [new Script(before), new Script(after)];
  const names = [...new Set(`${before} ${after}`.match(/[A-Za-z_]\w*/g))].filter(
    (name) =>
      !/^(PATH|IFS|_|BASH\w*|E?UID|PPID)$/.test(name) &&
      (scripts.some((each) => each.mentions(name).length > 0) || /^let\s/.test(before)),
  );
  const called = scripts.flatMap((script) => script.all("Command").map(nameOf));
  const stubs = [...new Set(called)].filter((name) => !REAL.test(name) && !real.includes(name));
  // Words from the command itself are used as values too, so that its patterns match once and twice.
  const words = [...new Set(before.match(/[A-Za-z\d]+/g))]
    .filter((word) => !names.includes(word))
    .slice(0, MAX_OWN_VALUES);
  const marks = [...new Set(before.match(/[^\w\s$"'{}]/g))].join("a");
  const values = [...VALUES, ...words, `${words.join(" ")} ${words.join("")}`, `A${marks}b ${marks}`];
  const setUp = names.map((name, at) => `${name}=\${gaia_values[(gaia_at + gaia_step * ${at}) % ${values.length}]}`);
  return [
    `gaia_values=(${values.map(singleQuoted).join(" ")})`,
    ...stubs.map((name) => `function ${name} { builtin printf '<%s>' ${name} "$@"; command cat; }`),
    "gaia_run() {",
    ...setUp,
    'gaia_code=$1; set -- "${gaia_values[gaia_at]}" "${gaia_values[gaia_at]}" "${gaia_values[gaia_at]}"',
    `builtin eval "$gaia_code" <<<'one two'; builtin printf '[%s]' "$(($? != 0))" ${names.map((name) => `"$${name}"`).join(" ")}`,
    "}",
    "gaia_compared=0",
    'for gaia_step in 0 1; do for gaia_at in "${!gaia_values[@]}"; do',
    `  [[ $(gaia_run ${singleQuoted(before)} 2>&1 >/dev/null) ]] && continue`,
    `  [[ $(gaia_run ${singleQuoted(before)}) == "$(gaia_run ${singleQuoted(after)} 2>&1)" ]] || {`,
    `    builtin printf 'it acts differently for the value "%s"' "\${gaia_values[gaia_at]}"; builtin exit; }`,
    "  gaia_compared=1",
    "done; done",
    `((gaia_compared)) && builtin printf ${SAME} || builtin printf 'it could not be compared with the old command'`,
  ].join("\n");
}
