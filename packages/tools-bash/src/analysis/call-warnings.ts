import { listed, programName } from "./argument-tests.ts";
import { type Call, commandParts, type ShellPlace } from "./command-parts.ts";
import { DESTRUCTIVE } from "./destructive-rules.ts";
import { ruleFor, SHELLS, WRAPPERS } from "./program-rules.ts";

const MAX_DEPTH = 3;
/** How far into a wrapper's arguments its command is looked for. */
const MAX_WRAPPED_WORDS = 64;
const INTERPRETERS = `${SHELLS} eval source . python node perl ruby php`;

interface Use {
  name: string;
  args: string[];
  call: Call;
}

/** Why these calls could destroy something, looking through wrappers such as `sudo` and into `sh -c`. */
export function callWarnings(calls: readonly Call[], place: ShellPlace, depth = 0): string[] {
  const uses = calls.flatMap(usesIn);
  const warnings = uses.flatMap((use) => {
    const rule = ruleFor(DESTRUCTIVE, use.name, use.args);
    const inner = depth < MAX_DEPTH ? shellText(use) : undefined;
    const nested = inner ? callWarnings(commandParts(inner, place).calls, place, depth + 1) : [];
    return rule ? [`${use.name} ${rule.reason}.`, ...nested] : nested;
  });
  const download = uses.find(({ name }) => listed("curl wget", name));
  const runner = download && uses.find(runsItsInput);
  return runner ? [...warnings, `${runner.name} runs what ${download.name} downloads, unseen.`] : warnings;
}

/** Each wrapper has options of its own, so any later word may be the program. A warning too many does no harm. */
function usesIn(call: Call): Use[] {
  const words = call.words.map((word) => word.value);
  const first = programName(words[0] ?? "");
  const wraps = listed(`${WRAPPERS} env`, first) || (first === "command" && !/^-[vV]$/.test(words[1] ?? ""));
  return words.flatMap((word, index) => {
    const starts = index === 0 || (wraps && index < MAX_WRAPPED_WORDS) || /^-(exec|ok)/.test(words[index - 1] ?? "");
    return starts && word !== "" ? [{ name: programName(word), args: words.slice(index + 1), call }] : [];
  });
}

function shellText({ name, args }: Use): string | undefined {
  if (name === "eval") return args.join(" ");
  if (listed("ssh watch", name)) return args.at(-1);
  const flag = listed(`${SHELLS} su`, name) ? args.findIndex((arg) => /^-\w*c\w*$/.test(arg)) : -1;
  return flag < 0 ? undefined : args[flag + 1];
}

function runsItsInput({ name, args, call }: Use): boolean {
  if (!listed(INTERPRETERS, name)) return false;
  const readsStdin = args.includes("-s") || args.every((arg) => arg.startsWith("-"));
  return (call.fed && readsStdin) || args.some((arg) => /(\$\(|<\(|`)\s*(curl|wget)\b/.test(arg));
}
