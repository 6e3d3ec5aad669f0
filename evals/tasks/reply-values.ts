import type { QuestionTask } from "./task.ts";

/** The shape of an answer that is a number. */
export const NUMBER: RegExp = /(?<![\w.-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w-]|\.\d)/g;

/** The shape of an answer that is one of these names, which hold no special characters but dots. */
export function oneOf(names: readonly string[]): RegExp {
  return new RegExp(`\\b(?:${names.join("|").replaceAll(".", "\\.")})\\b`, "gi");
}

/** The different values that a reply offers as its answer. Those that it only repeats from the question are not. */
export function valuesGiven({ prompt, shape }: QuestionTask, reply: string): string[] {
  const valuesIn = (part: string): string[] => [...new Set(part.match(shape)?.map(plain))];
  const asked = valuesIn(prompt);
  const offered = (part: string): string[] => valuesIn(part).filter((value) => !asked.includes(value));
  const marked = [...reply.matchAll(/answer[*_]*:[\s*_`]*(.*)/gi)].at(-1)?.[1];
  if (marked !== undefined) return offered(marked);
  const inProse = offered(withoutCommands(reply));
  return inProse.length > 0 ? inProse : offered(reply);
}

/** The 1 of a quoted `head -n 1` is no guess. */
function withoutCommands(reply: string): string {
  return reply.replace(/```.*?```|`[^`\n]*`/gs, (code) =>
    /^```(?:bash|sh|shell)\n|[|$]| -[a-z]/.test(code) ? " " : code,
  );
}

function plain(value: string): string {
  return value
    .toLowerCase()
    .replaceAll(",", "")
    .replace(/^\d+\.\d+$/, (decimal) => String(Number(decimal)));
}
