import { constants } from "node:os";
import { type Answer, askAside, clipToTokens, isCredentialFile, plainText, type Turn, TurnError } from "@gaia/core";
import { showsKey } from "../checks/command.ts";
import { machineFacts } from "../prompts/machine-facts.ts";
import { fenced } from "../prompts/templates.ts";
import { wordsOf } from "../requests/named-paths.ts";
import { inform, warn } from "../workflows/steps.ts";
import type { FailedCommand, UserShell } from "./shell-question.ts";

/** Token limits. Reading the prompt is most of the wait, and the cause is usually at the start or end of the output. */
const TOKENS = { command: 200, output: 700, reply: 300 };
const SHELL_STATUSES: Readonly<Record<number, string>> = {
  126: "the file was found, but cannot be executed",
  127: "command not found",
};
/** The signals that have the same number on Linux and BSD. */
const SIGNALS = [
  "SIGHUP",
  "SIGQUIT",
  "SIGILL",
  "SIGABRT",
  "SIGFPE",
  "SIGKILL",
  "SIGSEGV",
  "SIGPIPE",
  "SIGTERM",
] as const;

/** Has the model say why a command failed, from what is known of it. Runs nothing. */
export async function explainFailure(turn: Turn, failed: FailedCommand, shell: UserShell): Promise<Answer> {
  const [{ text: facts }, { contextSize }] = await Promise.all([machineFacts(turn.tools.workspace), turn.prepare()]);
  const output = clipToTokens(shareableOutput(turn, failed), Math.min(TOKENS.output, contextSize / 4));
  const command = clipToTokens(plainText(failed.command).trim(), Math.min(TOKENS.command, contextSize / 8));
  const meaning = meaningOf(failed.status);
  const request = [
    `This ${shell} command failed with exit status ${failed.status}${meaning ? ` (${meaning})` : ""}:`,
    fenced(command, shell),
    output ? `Its output:\n${fenced(output, "text")}` : "Its output is not known. Do not make any up.",
    `In at most three sentences, say ${output ? "why it failed" : "the likely cause"} and what to try.`,
  ];
  const { text, finish } = await askAside(turn, {
    messages: [
      { role: "system", content: `You explain failed shell commands, briefly and exactly. ${facts}` },
      { role: "user", content: request.join("\n") },
    ],
    ...(turn.sampling.thinking === false && { maxTokens: TOKENS.reply }),
  });
  if (text.trim() === "") throw new TurnError("unfinished", "The model's reply was empty. Try again.");
  if (finish === "length") inform(turn, "The explanation was cut short.");
  return { text };
}

/** The output as plain text, or nothing if it may hold credentials. */
function shareableOutput(turn: Turn, { command, output }: FailedCommand): string {
  const text = plainText(output)
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
  // A key file that the command only uses, as with `ssh -i`, does not appear in its output.
  const words = wordsOf(command).filter(
    (_, index, all) => !/^(-i|--key|--identity|--cert)$/.test(all[index - 1] ?? ""),
  );
  if (text === "" || !(showsKey(text) || words.some(isCredentialFile))) return text;
  warn(turn, "The model is not shown the output, as it may hold credentials.");
  return "";
}

function meaningOf(status: number): string | undefined {
  const signal = SIGNALS.find((name) => 128 + constants.signals[name] === status);
  return SHELL_STATUSES[status] ?? (signal && `probably ended by ${signal}`);
}
