import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { scriptArgument } from "@gaia/bash-agent";
import { decodeText, describeError, errorCode, hostSystem, readBytes, type Workspace } from "@gaia/core";
import { basename, join } from "@gaia/core/path";
import { MAX_MESSAGE_BYTES, tooLong } from "../input/limit.ts";
import type { CommandContext } from "./command.ts";
import type { Frontend } from "./frontend.ts";

const MAX_FETCHED_MEBIBYTES = 16;

/** `/edit`: opens a file in the user's editor, which runs on this machine, and tells the model if it was changed. */
export async function edit(argument: string, { agent, frontend }: CommandContext): Promise<boolean> {
  const { state, workspace } = agent.tools;
  const path = state.resolve(await scriptArgument(argument, agent));
  const { changed, problem } = await (workspace.target ? editCopy : editInPlace)(workspace, path, frontend);
  if (changed) {
    await scriptArgument(path, agent);
    agent.conversation.note(`[I edited ${path} myself. Read it again before you change it.]`);
  }
  if (problem) throw new Error(problem);
  return true;
}

/** Ctrl-x ctrl-e: opens the message that is being typed in the user's editor. If that fails, it comes back unchanged. */
export async function editDraft(draft: string, frontend: Frontend): Promise<string> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), "gaia-edit-"));
    const path = join(folder, "message.md");
    await writeFile(path, draft, { mode: 0o600 });
    const problem = await runEditor(path, frontend);
    if (problem) throw new Error(problem);
    const saved = await readFile(path);
    if (saved.length <= MAX_MESSAGE_BYTES) return decodeText(saved).replaceAll("\r\n", "\n").trimEnd();
    folder = undefined;
    throw new Error(tooLong(path));
  } catch (error) {
    frontend.show(`${describeError(error).replace(/\.$/, "")}. Your message is as it was.`, "error");
    return draft;
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}

interface Edited {
  changed: boolean;
  problem: string | undefined;
}

async function editInPlace(workspace: Workspace, path: string, frontend: Frontend): Promise<Edited> {
  const before = await workspace.stat(path);
  const problem = await runEditor(path, frontend);
  const after = await workspace.stat(path);
  return { changed: after !== undefined && after.mtimeMs !== before?.mtimeMs, problem };
}

/** Edits a private copy of another machine's file, and sends it back unless that file has changed meanwhile. */
async function editCopy(workspace: Workspace, path: string, frontend: Frontend): Promise<Edited> {
  const name = `${path} on ${workspace.target}`;
  const old = await readBytes(workspace, path, MAX_FETCHED_MEBIBYTES * 2 ** 20).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT") throw new Error(`Cannot read ${name}: ${describeError(error)}.`);
  });
  if (old && !old.whole) throw new Error(`${name} is larger than the ${MAX_FETCHED_MEBIBYTES} MiB that /edit fetches.`);
  const folder = await mkdtemp(join(tmpdir(), "gaia-edit-"));
  const copy = join(folder, basename(path));
  let keep = false;
  try {
    if (old) await writeFile(copy, old.bytes, { mode: 0o600 });
    const problem = await runEditor(copy, frontend);
    const saved = await readFile(copy).catch((error: unknown) => {
      if (errorCode(error) !== "ENOENT") throw error;
    });
    if (!saved || old?.bytes.equals(saved)) return { changed: false, problem };
    const expect = old ? createHash("sha256").update(old.bytes).digest("hex") : null;
    await workspace.write(path, saved, { expect }).catch((error: unknown) => {
      keep = true;
      throw new Error(`Cannot save ${name}: ${describeError(error).replace(/\.$/, "")}. Your version is in ${copy}.`);
    });
    return { changed: true, problem };
  } finally {
    if (!keep) await rm(folder, { recursive: true, force: true });
  }
}

/** Gives what went wrong, if anything did. */
async function runEditor(path: string, frontend: Frontend): Promise<string | undefined> {
  const windows = !hostSystem.posix;
  const editor = process.env.VISUAL?.trim() || process.env.EDITOR?.trim() || (windows ? "notepad" : "vi");
  const exitCode = await frontend.suspend(
    () =>
      new Promise<number | null>((resolve, reject) => {
        // As git does it: the editor is shell text with its arguments, and the path is only ever an argument.
        const stdio = [process.stdin.isTTY ? "inherit" : "ignore", "inherit", "inherit"] as const;
        const child = windows
          ? spawn(`${editor} "${path}"`, { shell: true, stdio: [...stdio] })
          : spawn("/bin/sh", ["-c", `${editor} "$@"`, "sh", path], { stdio: [...stdio] });
        child.on("error", reject).on("exit", resolve);
      }),
  );
  if (exitCode === 0) return undefined;
  if (exitCode === 127) return `The editor ${JSON.stringify(editor)} was not found. Set VISUAL or EDITOR.`;
  return `The editor ${JSON.stringify(editor)} ended with ${exitCode === null ? "a signal" : `exit code ${exitCode}`}.`;
}
