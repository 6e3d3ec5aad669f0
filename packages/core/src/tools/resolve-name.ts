/** A chat template's own tokens: `<|channel|>`, `</tool_call>`, `[TOOL_CALLS]`, and the two ends of `<function=name>`. */
const TOKEN = /<function=|<[^<>]*>|<[|｜][^<>]*$|\[\/?[A-Z_]+\]|>/;
/** The words that stand between such tokens and before a name. */
const FRAMING = /^(?:\s*(?:assistant|commentary|analysis|final|function|json)(?:\s+|$))*\s*(?:to=)?/;

/** What templates and models put before the name of any tool, and the namespaces of gpt-oss's own tools. */
const NEUTRAL_NAMESPACE =
  /^(?:(?:functions?|tools?|tool_calls?|(?:default_)?api|call|assistant|gaia(?:[-_]bash)?|container|repo_browser)[.:/]+)+/i;

interface ToolNames {
  name: string;
  otherNames?: readonly string[];
  exactName?: boolean;
}

/** Whether a name is from another program's namespace, as `github.create_file` is. */
export function hasOtherNamespace(asked: string): boolean {
  return /[.:/]|__/.test(withoutTokens(asked).replace(NEUTRAL_NAMESPACE, ""));
}

/** A name without the differences that never matter: case and punctuation. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "");
}

/**
 * The tool that a name means, if exactly one fits: by its letters (`FileRead`), its words in any order (`read_file`),
 * its last word (`status`), a single typo, or one of its `otherNames`. A namespace such as `functions.` is ignored, and
 * so are the tokens of a chat template. Any other namespace is part of the name.
 */
export function resolveName<Named extends ToolNames>(all: readonly Named[], asked: string): Named | undefined {
  const exact = all.find((tool) => tool.name === asked);
  if (exact || asked.length > 200) return exact;
  const name = withoutTokens(asked).replace(NEUTRAL_NAMESPACE, "");
  const unframed = all.find((tool) => tool.name === withoutTokens(asked)) ?? all.find((tool) => tool.name === name);
  if (unframed) return unframed;
  const tools = all.filter(({ exactName }) => !exactName);
  const loose = looseName(name);
  const tests: ((known: string) => boolean)[] = [
    (known) => looseName(known) === loose,
    (known) => words(known).sort().join() === words(name).sort().join(),
    (known) => words(known).at(-1) === loose,
    (known) => loose.length >= 6 && withinOneEdit(looseName(known), loose),
  ];
  for (const test of tests) {
    const [match, ...others] = tools.filter((tool) => test(tool.name));
    if (match) return others.length === 0 ? match : undefined;
  }
  return tools.find((tool) => tool.otherNames?.some((other) => looseName(other) === loose));
}

/**
 * Strips chat-template tokens from a name, and what some servers append to it: a channel's name or the call's number.
 */
function withoutTokens(asked: string): string {
  const pieces = asked.split(TOKEN).map((piece) => piece.replace(FRAMING, "").trim());
  return (pieces.find(Boolean) ?? asked).replace(/(?<=\w)(?::\d+|commentary|analysis)$/, "");
}

/** The words of a name, in lower case. */
export function words(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

function withinOneEdit(a: string, b: string): boolean {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  const rest = (text: string, skip: number): string => text.slice(start + skip);
  return rest(a, 1) === rest(b, 1) || rest(a, 1) === rest(b, 0) || rest(a, 0) === rest(b, 1);
}
