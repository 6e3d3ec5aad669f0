import { type Answer, askAside, mainCode, oneLine, type Turn, TurnError } from "@gaia/core";
import { basename } from "@gaia/core/path";
import { ignoreUnusableReply, warn } from "../workflows/steps.ts";
import { type CheckedCommand, checkSuggestion } from "./check-suggestion.ts";
import { commandPrompt, gatherHints } from "./command-prompt.ts";
import { onOneLine } from "./one-line.ts";
import type { ShellQuestion } from "./shell-question.ts";

/** A whole word that is an absolute path, with no quoting or expansion in it. */
const ABSOLUTE_PATH = /(?<=^|\s)\/[\w./-]+(?=$|[\s;|)])/g;
/** The temperature of each try. The first is the model's best guess, and later ones are only useful if they differ. */
const TEMPERATURES = [0, 0.5, 0.8];
const MAX_REPLY_TOKENS = 200;

/** Asks for a command until one passes the checks, telling the model each time what was wrong. Runs none of them. */
export async function suggest(turn: Turn, sentence: string, { shell, config }: ShellQuestion): Promise<Answer> {
  const request = sentence.trim();
  const hints = await gatherHints(turn, request, shell);
  const { supports } = await turn.prepare();
  const thinks = turn.sampling.thinking !== false;
  const drafts: CheckedCommand[] = [];

  for (const temperature of TEMPERATURES) {
    const last = drafts.at(-1);
    // After an empty reply the prefill is dropped, since the model may do better if it opens the code block itself.
    const prefill = supports?.prefill && !thinks && last?.code !== "" ? `\`\`\`${shell}\n` : undefined;
    const reply = await askAside(
      turn,
      {
        messages: commandPrompt(request, hints, last?.fault ?? last?.doubt),
        prefill,
        temperature: config.temperature ?? temperature,
        // A thinking model needs more tokens, and its thoughts may hold code fences.
        ...(!thinks && { maxTokens: MAX_REPLY_TOKENS, stop: [prefill ? "```" : "\n```\n"] }),
      },
      { draft: "a command" },
    ).catch(ignoreUnusableReply);
    // A command that was cut off can still parse and do something else, so it is refused.
    const whole = reply && (reply.finish === "stop" || /\n```\s*\n/.test(reply.text));
    const draft = whole
      ? await checkSuggestion(
          turn,
          withNamedPaths(onOneLine(codeIn(reply.text, prefill)), request, hints.paths),
          request,
          shell,
        )
      : { code: "", fault: "it was too long", warnings: [] };
    drafts.push(draft);
    if (!draft.fault && !draft.doubt) break;
  }

  const usable = drafts.filter(({ fault }) => !fault);
  const chosen = usable.find(({ doubt }) => !doubt) ?? usable[0];
  if (!chosen) throw new TurnError("unfinished", describeLast(drafts));
  const { code, doubt, warnings } = chosen;
  for (const message of [...warnings, ...(doubt ? [`Check the command: ${doubt}.`] : [])]) warn(turn, message);
  return { text: code };
}

/** The reply's code block, or else the whole reply. Prose then fails the checks, as its first word is not a program. */
function codeIn(reply: string, prefill = ""): string {
  const own = reply.startsWith(prefill) ? reply.slice(prefill.length) : reply;
  // A model may open a code block of its own, although the prefill has already opened one.
  const text = (/^```\w/m.test(own) ? own : reply).trim();
  const inline = /^(`{1,3})([^`\n]+)\1$/.exec(text)?.[2];
  // A small model often puts the closing code fence on the last line of its code.
  return inline ?? mainCode(text.replace(/(?<=[^\n`])```$/, "")) ?? text;
}

function describeLast(drafts: readonly CheckedCommand[]): string {
  const { code = "", fault } = drafts.at(-1) ?? {};
  const shown = code === "" ? "" : ` (${oneLine(code, 120)})`;
  return `The model gave no usable command in ${drafts.length} tries. The last${shown} was refused, as ${fault}. Nothing was run. Try other words.`;
}

/**
 * A small model often replaces the path that the user named with one that it knows, so that conf/app.conf becomes
 * /etc/app.conf. If a command has such a path and not the named one, this puts the named one back.
 */
function withNamedPaths(code: string, sentence: string, named: readonly string[]): string {
  const unused = named.filter(
    (name) =>
      /^[\w./][\w./-]*$/.test(name) &&
      !code.split(/[\s;|()<>"'=]+/).some((word) => word.replace(/^\.\/|\/$/g, "") === name),
  );
  return code.replace(ABSOLUTE_PATH, (path) => {
    const meant = unused.filter((name) => basename(name) === basename(path));
    // A sentence that speaks of /etc may well mean the file there.
    const top = /^\/[^/]+/.exec(path)?.[0] ?? path;
    const spokenOf = sentence.split(/\s+/).some((word) => word.replace(/^["'`(]/, "").startsWith(top));
    return meant.length === 1 && !spokenOf && sentence.includes(meant[0] as string) ? (meant[0] as string) : path;
  });
}
