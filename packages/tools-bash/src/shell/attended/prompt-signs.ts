import type { TerminalState } from "../link.ts";

/**
 * How long a command must be silent to count as waiting, after a clear prompt and after a doubtful one. Silence is the
 * only sign from a program that uses select or poll, or runs on sudo's own terminal.
 */
const SURE_SILENCE_MS = 300;
const UNSURE_SILENCE_MS = 2000;

const YES_OR_NO = /[[(]\s*y(?:es)?\s*[/,|]\s*no?\b[^\n]*[\])][\s:?]*$/i;
const SECRET = /pass(?:word|phrase|code)|secret|token|\b(?:pin|key|code)\b/i;
const INVITATION = /\?\s*$|\by(?:es)?\/no?\b|\b(?:press|hit|enter|type|paste|choose|select|confirm|continue)\b/i;
const PROGRESS = /(?:\.\.\.?|…|%\]?)\s*$/;

/** Whether a line is plainly a question. */
export function isQuestion(line: string): boolean {
  return YES_OR_NO.test(line) || /\?\s*$|pass(?:word|phrase).*:\s*$/i.test(line);
}

/** Whether an unfinished line ends as prompts do. */
export function mayBePrompt(line: string): boolean {
  return isQuestion(line) || /(?::|[>\])#$] )\s*$|\bpress\b/i.test(line);
}

/** Whether output seems to ask for something: it leaves a line unfinished, or its last lines have a question's signs. */
export function invitesInput(printed: string): boolean {
  if (lastLine(printed).trim() !== "") return true;
  const lines = printed.trimEnd().split("\n");
  const last = lines.at(-1) ?? "";
  return /:$|^\s*\[?\w{1,2}[)\]] /.test(last) || lines.slice(-3).some((line) => INVITATION.test(line));
}

/** Whether a command waits for input, given the end of what it has printed and how long ago that was. */
export function waitsForInput({ modes, reading }: TerminalState, printed: string, silentMs: number): boolean {
  if (reading) return true;
  if (!modes.waits || silentMs < SURE_SILENCE_MS) return false;
  const unfinished = lastLine(printed);
  if (unfinished.trim() === "") return !modes.lines && isQuestion(lastLine(printed.trimEnd()));
  if (isQuestion(unfinished) || (modes.lines && !modes.echo)) return true;
  return silentMs >= UNSURE_SILENCE_MS && (mayBePrompt(unfinished) || (!modes.lines && !PROGRESS.test(unfinished)));
}

/**
 * Whether to hide the answer, as for a password. A line editor or a relay such as ssh turns the echo off for every
 * question, so there a yes-or-no question is not masked.
 */
export function isMasked({ modes }: TerminalState, printed: string): boolean {
  if (modes.echo) return false;
  const line = lastLine(printed.trimEnd());
  const yesOrNo = YES_OR_NO.test(line) || /^(?:rm|cp|mv|ln): .*\?$/.test(line);
  return modes.lines || modes.singleKeys || !yesOrNo || SECRET.test(line);
}

export function lastLine(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}
