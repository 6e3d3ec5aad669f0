import {
  defineTool,
  type Environment,
  installedPrograms,
  plainText,
  type Tool,
  type ToolResult,
  toolFailure,
  type Workspace,
} from "@gaia/core";
import * as z from "zod";

const MAX_BYTES = 1024 * 1024;
/** In base64 this fills the 100,000 bytes beyond which many terminals silently drop the sequence. */
const MAX_OSC52_BYTES = 74_994;
const TIMEOUT_MS = 5000;

interface Copier {
  name: string;
  args: string[];
  applies(env: Environment, platform: NodeJS.Platform): unknown;
  encoding?: "utf16le";
}

const COPIERS: readonly Copier[] = [
  // Over SSH, pbcopy would fill the clipboard of a Mac that the user is not sitting at.
  { name: "pbcopy", args: [], applies: (env) => !env.SSH_CONNECTION },
  { name: "wl-copy", args: ["--type", "text/plain"], applies: (env) => env.WAYLAND_DISPLAY },
  { name: "xclip", args: ["-selection", "clipboard"], applies: (env) => env.DISPLAY },
  { name: "xsel", args: ["--clipboard", "--input"], applies: (env) => env.DISPLAY },
  { name: "clip.exe", args: [], applies: (env) => env.WSL_DISTRO_NAME, encoding: "utf16le" },
  { name: "clip", args: [], applies: (_, platform) => platform === "win32", encoding: "utf16le" },
  { name: "termux-clipboard-set", args: [], applies: () => true },
];

/** Makes clipboard_copy. `terminal` writes to the user's terminal; without it, OSC 52 is never sent. */
export function clipboardCopyTool(terminal?: (sequence: string) => void): Tool {
  return defineTool({
    name: "clipboard_copy",
    description: "Copy text to the system clipboard or, failing that, ask the user's terminal to (OSC 52).",
    brief: "Copy text to the user's clipboard.",
    policy: "allow",
    effects: { changes: "destructive" },
    otherNames: ["clipboard", "copy_to_clipboard", "pbcopy"],
    aliases: { content: "text", value: "text", data: "text" },
    input: z.object({ text: z.string().describe("What to copy, up to 1 MiB.") }),
    output: () =>
      z.object({
        success: z.boolean(),
        method: z.string().describe("A program's name, or osc52."),
        bytes: z.int(),
      }),
    available: async (workspace) =>
      terminal !== undefined || (await usableCopiers(workspace.host ?? workspace)).length > 0,
    async run({ text }, { workspace: given, signal }) {
      // The clipboard is the user's, whichever machine the other tools work on.
      const workspace = given.host ?? given;
      const bytes = Buffer.byteLength(text);
      if (bytes === 0) return notCopied("the text is empty.");
      if (bytes > MAX_BYTES) return notCopied("the text is over the limit of 1 MiB. Write it to a file instead.");
      const failures: string[] = [];
      for (const { name, argv, env, encoding } of await usableCopiers(workspace)) {
        const stdin = Buffer.from(text, encoding);
        const { exitCode, stderr, timedOut } = await workspace.run(argv, { env, stdin, signal, timeoutMs: TIMEOUT_MS });
        if (exitCode === 0) return copied(name, bytes, `Copied ${bytes} bytes to the clipboard.`);
        const said = timedOut ? "no answer" : plainText(stderr).trim().slice(0, 200) || `exit code ${exitCode}`;
        failures.push(`${name} failed (${said})`);
      }
      const cause =
        failures.join("; ") || "there is no system clipboard here (it needs a desktop, and wl-copy, xclip or xsel)";
      if (!terminal) return notCopied(`${cause}, and no terminal to ask. Show the text in your answer instead.`);
      if (bytes > MAX_OSC52_BYTES) return notCopied(`${cause}, and a terminal takes at most ${MAX_OSC52_BYTES} bytes.`);
      terminal(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
      const needs = workspace.env.TMUX ? "tmux needs `set -g set-clipboard on`" : "some terminals ignore it";
      return copied(
        "osc52",
        bytes,
        `Asked the terminal to copy ${bytes} bytes (OSC 52). It does not confirm; ${needs}.`,
      );
    },
  });
}

async function usableCopiers(workspace: Workspace): Promise<(Copier & { argv: string[]; env: Environment })[]> {
  const programs = await installedPrograms(workspace);
  // pbcopy reads its input in the locale's encoding.
  const env = workspace.system.platform === "darwin" ? { ...programs.env, LC_ALL: "en_US.UTF-8" } : programs.env;
  const found = COPIERS.filter((copier) => copier.applies(workspace.env, workspace.system.platform)).map(
    async (copier) => {
      const program = await programs.find(copier.name);
      return program ? [{ ...copier, argv: [program, ...copier.args], env }] : [];
    },
  );
  return (await Promise.all(found)).flat();
}

function copied(method: string, bytes: number, text: string): ToolResult {
  return { ok: true, data: { success: true, method, bytes }, text, summary: `${bytes} bytes by ${method}` };
}

function notCopied(cause: string): ToolResult {
  return toolFailure(`Nothing was copied: ${cause}`);
}
