import {
  type Intent,
  installedPrograms,
  LOOKING,
  type Tool,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  withoutSecrets,
} from "@gaia/core";
import type { Listing } from "../analysis/process-listings.ts";
import { findBash } from "../shell/find-bash.ts";
import { quote } from "../shell/quoting.ts";

const MAY_SHOW_SECRETS = /\b(ps|pgrep|systemctl|journalctl|docker|podman)\b/;
const SHOWS_LOG = /\bjournalctl\b|\bsystemctl\b.*\bstatus\b|\b(docker|podman)\b.*\blogs\b/s;
/** These change the columns of ps, or cut its rows short. */
const STEERS_PS = /^(COLUMNS|CMD_ENV|PS_\w+|I_WANT_A_BROKEN_PS|SYSTEMD_COLORS)$/;
const TIMEOUT_MS = 20_000;
const MAX_LISTING_BYTES = 4 * 1024 * 1024;
/** A log can be too long to take first, so sed masks the secrets that are known by what stands before them. */
const MASK_LOG = [
  String.raw`s/(; COMMAND=[^ ]*) .*/\1 ***/`,
  String.raw`s/(\) CMD \( *[^ =]*)[ =].*/\1 ***)/`,
  String.raw`s#(://[^ /:@]*:)[^ /@]+@#\1***@#g`,
  String.raw`s/(Bearer )[^ "']{16,}/\1***/g`,
  String.raw`s/((${anyCase("pass(word|wd|phrase)|secret([_-]?(access[_-]?)?key)?|token|api[_-]?key")})(=|["']: ?))("[^"]*"|'[^']*'|[^ &;,]+)/\1***/g`,
].join(";");
const NOTE = "[*** hides what could be a secret. Only a grep right after ps searches it.]";

/**
 * Keeps secrets out of what `ps`, `systemctl status` and the logs of services show, so that they can run unasked.
 * A listing is taken and masked first, and the command then gets that text, so no later stage can reshape a secret.
 */
export function withMaskedOutput(shell: Tool): Tool {
  return {
    ...shell,
    async plan(input, context): Promise<ToolPlan | ToolResult> {
      const [plan, command] = [await shell.plan(input, context), String(input.command)];
      if (!("run" in plan) || !MAY_SHOW_SECRETS.test(command.replace(/["'\\]/g, ""))) return plan;
      if (await context.permitted(["read:/proc"])) return plan;
      // What is masked must follow from the same judgement that let the command run.
      const intent: Intent = await plan.intent();
      const { maskLoggedCommands } = await import("../analysis/process-listings.ts");
      const run = async (): Promise<ToolResult> => {
        const masked = intent.onlyReads ? await withMasks(command, context) : command;
        const inner = masked === command ? plan : await shell.plan({ ...input, command: masked }, context);
        const result = "run" in inner ? await inner.run() : inner;
        const clean = (text: string): string =>
          SHOWS_LOG.test(command) ? withoutSecrets(maskLoggedCommands(text)) : text;
        const streams = ["stdout", "stderr"].flatMap((name) => {
          const text = result.data[name];
          return typeof text === "string" ? [[name, clean(text)]] : [];
        });
        const note = /\b(ps|pgrep)\b/.test(command) && masked.includes("***") ? `\n${NOTE}` : "";
        return { ...result, text: clean(result.text) + note, data: { ...result.data, ...Object.fromEntries(streams) } };
      };
      return { ...plan, intent: () => intent, run };
    },
  };
}

/** A job has no time limit and its output is not masked, so it needs approval or a rule even if it only looks. */
export function withoutFreeLooking(background: Tool): Tool {
  return {
    ...background,
    async plan(input, context): Promise<ToolPlan | ToolResult> {
      const plan = await background.plan(input, context);
      if (!("run" in plan)) return plan;
      const intent = async (): Promise<Intent> => {
        const { scopes, ...rest } = await plan.intent();
        return { ...rest, scopes: scopes?.map((scope) => scope.filter((rule) => rule !== LOOKING)) };
      };
      return { ...plan, intent };
    },
  };
}

/** The command with its listings taken and masked, and its logs masked before a stage such as `cut` gets them. */
async function withMasks(command: string, context: ToolContext): Promise<string> {
  const { logCuts, processListings } = await import("../analysis/process-listings.ts");
  const edits: { start: number; end: number; text: string }[] = [];
  for (const listing of processListings(command))
    edits.push({ ...listing, text: await replay(command, listing, context) });
  for (const start of logCuts(command)) {
    const sed = await (await installedPrograms(context.workspace)).find("sed");
    if (sed) edits.push({ start, end: start, text: `LC_ALL=C ${quote(sed)} -E ${quote(MASK_LOG)} | ` });
  }
  return edits
    .sort((a, b) => b.start - a.start || b.end - a.end)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), command);
}

/** Not every sed has a flag for this. */
function anyCase(pattern: string): string {
  return pattern.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/** Runs a listing, and gives shell text that prints it masked and ends with its status. */
async function replay(command: string, { start, end, mask }: Listing, context: ToolContext): Promise<string> {
  const { workspace, signal } = context;
  const [bash = "bash", installed] = await Promise.all([findBash(workspace), installedPrograms(workspace)]);
  const env = Object.fromEntries(Object.entries(installed.env).filter(([name]) => !STEERS_PS.test(name)));
  const text = command.slice(start, end);
  // On stdin, the text is in no process's arguments, where its own grep would find it.
  const options = { stdin: `${text}\n`, env, signal, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_LISTING_BYTES };
  const { stdout, stderr, exitCode, timedOut, truncated } = await workspace.run([bash, "--norc", "-s"], options);
  if (timedOut) throw new Error(`\`${text}\` took over ${TIMEOUT_MS / 1000} seconds, so the command was not run.`);
  if (truncated) throw new Error(`\`${text}\` printed over 4 MiB, so the command was not run. Narrow it with grep.`);
  return ` ( builtin printf %s ${quote(mask(stdout))}; builtin printf %s ${quote(stderr)} >&2; builtin exit ${exitCode} ) `;
}
