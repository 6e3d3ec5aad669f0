import { execFile } from "node:child_process";
import { codeBlocks, collectReply } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import { inFolder } from "./judge.ts";

export interface Setup {
  url: string;
  /** Undefined leaves the choice to the server. */
  model: string | undefined;
  /** The built CLI. */
  cli: string;
  home: string;
}

export interface Suggestion {
  /** Empty if it gave none. */
  command: string;
  /** The server's own count for each request. */
  promptTokens: number[];
  seconds: number;
}

const BARE_PROMPT = "Reply with one bash command that does this, and nothing else:";

/** The ways of turning a sentence into a command that are compared. Each rejects if the server fails. */
export const ASKERS = {
  "--command": (sentence: string, { url, model, cli, home }: Setup): Promise<Suggestion> =>
    inFolder(async (cwd) => {
      const args = [cli, `--command=${sentence}`, "--base-url", url, ...(model ? ["--model", model] : []), "--debug"];
      const env = { PATH: process.env.PATH, HOME: home, GAIA_SHELL: "bash" };
      const started = performance.now();
      const { stdout, stderr } = await new Promise<{ stdout: string; stderr: string }>((resolve) =>
        execFile(process.execPath, args, { cwd, env }, (_, stdout, stderr) => resolve({ stdout, stderr })),
      );
      if (stdout === "" && !stderr.includes("gave no usable command"))
        throw new Error(stderr.trim().split("\n").at(-1));
      const promptTokens = [...stderr.matchAll(/"promptTokens":(\d+)/g)].map(([, count]) => Number(count));
      return { command: stdout.trim(), promptTokens, seconds: (performance.now() - started) / 1000 };
    }),

  "bare prompt": async (sentence: string, { url, model: name }: Setup): Promise<Suggestion> => {
    const model = new LemonadeModel({ baseUrl: url, model: name });
    const started = performance.now();
    await model.prepare();
    const messages = [{ role: "user" as const, content: `${BARE_PROMPT} ${sentence}` }];
    const { text, usage } = await collectReply(
      model.stream({ messages, temperature: 0, thinking: false, maxTokens: 200 }),
    );
    // As a user would, take the code out of any prose around it.
    const command = (codeBlocks(text)[0]?.code ?? /^`([^`]+)`/.exec(text.trim())?.[1] ?? text).trim();
    return { command, promptTokens: usage ? [usage.promptTokens] : [], seconds: (performance.now() - started) / 1000 };
  },
} as const;
