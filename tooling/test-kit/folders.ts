import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Uint8Array>;

/** A new folder holding `files`, removed when the test ends. */
export function tempFolder(files: Files = {}): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "gaia-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** An environment with an empty home and a git identity, so that no test depends on or touches the user's settings. */
export function cleanEnvironment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const home = extra.HOME ?? tempFolder();
  const { SystemRoot, ProgramFiles, TEMP, TMP } = process.env;
  return {
    ...(process.platform === "win32" && { SystemRoot, ProgramFiles, TEMP, TMP, USERPROFILE: home }),
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    ...extra,
  };
}

/** Runs bash on the host to arrange or inspect a folder, and gives its stdout. Throws if it fails. */
export function sh(cwd: string, script: string, env: NodeJS.ProcessEnv = cleanEnvironment()): string {
  return execFileSync("bash", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
}

/** `words` as part of a script. The checkout and Node may lie in folders of any name. */
export function quoted(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
