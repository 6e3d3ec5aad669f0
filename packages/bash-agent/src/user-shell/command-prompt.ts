import { estimatePrompt, keywords, type Message, oneLine, type Turn, TurnError } from "@gaia/core";
import { basename } from "@gaia/core/path";
import { previewFile } from "../guided/file-preview.ts";
import { findIdioms } from "../guided/idioms/search.ts";
import { listFolder } from "../prompts/listing.ts";
import { machineFacts } from "../prompts/machine-facts.ts";
import { ReadAccess } from "../read-access.ts";
import { asksForChanges } from "../requests/intent.ts";
import { findNamedPaths } from "../requests/named-paths.ts";
import type { UserShell } from "./shell-question.ts";

/** The docs promise a prompt of 300 tokens with the chat template. The estimate errs high, except for made-up words. */
const MAX_PROMPT_TOKENS = 290;
/** The sentence must leave this much room for the code fence that starts the reply and for an earlier try's fault. */
const RESERVED_TOKENS = 40;
const PREFILL = "```bash\n";
const LISTED_NAMES = 8;
/** Idioms that fish cannot parse. */
const BASH_ONLY = /; do\b|\$\{|\$\(\(|\[\[ |(^|; )\w+=|\{ echo/m;
const FISH_SYNTAX = " Fish syntax: set x 1; (cmd); for f in *; ...; end.";

/** The context that the model gets with one sentence. */
export interface Hints {
  system: Message;
  /** Notes for the prompt, the most useful first. Those that do not fit are left out. */
  notes: readonly string[];
  /** The files and folders that the sentence names, as they would be typed. */
  paths: readonly string[];
}

/** Looks at the machine, and at the files that the sentence names. Refuses a sentence that is too long. */
export async function gatherHints(turn: Turn, sentence: string, shell: UserShell): Promise<Hints> {
  const { workspace, state } = turn.tools;
  const { name, userland } = await machineFacts(workspace);
  const content = `Reply with one short ${shell} command in a code block. System: ${name}, ${userland} tools.`;
  const system: Message = { role: "system", content: content + (shell === "fish" ? FISH_SYNTAX : "") };
  if (!fits(system, asking(sentence), RESERVED_TOKENS)) {
    const advice = "Keep it to about 80 words, or ask gaia-bash without --command.";
    throw new TurnError("context_overflow", `The sentence is too long for one command, and was not sent. ${advice}`);
  }

  // Nobody can be asked here, so whatever would need approval stays unread.
  const readAccess = new ReadAccess(workspace, {
    approve: async () => ({ allow: false }),
    permitted: async () => false,
  });
  // "The access log" means access.log, but "my user id" does not mean users.csv.
  const named = (await findNamedPaths(readAccess, state, sentence)).filter(
    ({ name, guessed }) =>
      !guessed || sentence.toLowerCase().includes(basename(name).replaceAll(".", " ").toLowerCase()),
  );
  const file = named.find(({ kind, restriction }) => kind === "file" && !restriction);
  const preview = file && (await previewFile({ turn, words: sentence, leftOut: new Set() }, file));
  const readOnly = !asksForChanges(sentence);
  const idiom = findIdioms(sentence, { userland, count: 1, readOnly, named, value: preview?.value });
  const helps = isAbout(idiom, sentence) && !(shell === "fish" && BASH_ONLY.test(idiom));
  const listing = named.length === 0 ? `Files here: ${await listFolder(readAccess, state.cwd, LISTED_NAMES)}` : "";
  return {
    system,
    paths: named.map(({ name }) => name),
    notes: [preview?.text, helps && `An example to adapt:\n${idiom}`, listing].flatMap((note) => note || []),
  };
}

/** The messages for one try, within the token limit. The previous try's `fault` gets room before any note does. */
export function commandPrompt(sentence: string, { system, notes }: Hints, fault?: string): Message[] {
  const withFault = (length: number): string =>
    `${asking(sentence)}\nLast try was wrong: ${oneLine(fault ?? "", length)}`;
  const request = (fault && [160, 80, 40, 20].map(withFault).find((text) => fits(system, text))) || asking(sentence);
  const kept: string[] = [];
  for (const note of notes) if (fits(system, [...kept, note, request].join("\n"))) kept.push(note);
  return [system, { role: "user", content: [...kept, request].join("\n") }];
}

/**
 * Whether an idiom fits a sentence. One shared word is too few: a small model copies any idiom, and nothing is tried
 * here.
 */
function isAbout(idiom: string, sentence: string): boolean {
  const purpose = [
    ...keywords(
      idiom
        .split("\n", 1)
        .join()
        .replace(/\(.*\)/, ""),
    ),
  ];
  // A word in capitals or quotes is usually one to search for.
  const sought = /\b[A-Z]{4,}\b|\s["'`]\w/.test(sentence) ? " contain word" : "";
  const asked = keywords(
    sentence.replace(/\bhow many\b|\bnumber of\b|\btally\b/gi, "count").replace(/\btotal\b/gi, "$& sum") + sought,
  );
  const shared = purpose.filter((word) => asked.has(word)).length;
  return shared > 1 || (shared === 1 && purpose.length <= 2);
}

function asking(sentence: string): string {
  return `Task: ${sentence}`;
}

function fits(system: Message, content: string, reserved = 0): boolean {
  const messages: Message[] = [system, { role: "user", content }];
  return estimatePrompt({ messages, prefill: PREFILL }) + reserved <= MAX_PROMPT_TOKENS;
}
