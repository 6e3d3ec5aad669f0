import { fromByteString, singleQuoted, toByteString, type Workspace } from "@gaia/core";
import { basename, dirname, relative } from "@gaia/core/path";
import { isShellScript, MAX_SCRIPT_BYTES } from "../lint/script-file.ts";
import type { ByteString } from "../shell/quoting.ts";
import { runSystem } from "../shell/run-system.ts";
import type { TestCopy } from "./run-bats.ts";

const MAX_SCRIPTS = 50;
const LIBRARY = /(^|[\\/])(bats|bats-\w+|node_modules)[\\/]|\.bats$/;
const HELPER = /(^|[\\/])(test_helper|(tests?|specs?)[\\/].*\.bash$|(test_)?helpers?\.bash$|setup_suite\.bash$)/;

/** A script in the copy, by the path of its original. */
export interface CopiedScript {
  path: string;
  source: ByteString;
}

/**
 * The shell scripts that a test file leads to: those whose names it holds, those named in them, and so on. The tests'
 * own helpers are followed, and not given. `subject` comes first, whether it is named or not.
 */
export async function scriptsUnderTest(
  workspace: Workspace,
  copy: TestCopy,
  tests: string,
  subject?: string,
): Promise<CopiedScript[]> {
  const waiting = new Set(copy.files.filter((path) => path === subject || !LIBRARY.test(relative(copy.base, path))));
  const namedIn = (text: string): string[] => {
    const code = text.replace(/^\s*#.*/gm, "");
    return [...waiting].filter((path) => mentions(code, basename(path)) || loads(code, basename(path)));
  };
  const found: CopiedScript[] = [];
  let next = [...new Set([...(subject !== undefined && waiting.has(subject) ? [subject] : []), ...namedIn(tests)])];
  while (next.length > 0 && found.length < MAX_SCRIPTS) {
    const paths = [...next];
    const texts: string[] = [];
    for (const path of next) waiting.delete(path);
    for await (const bytes of workspace.readMany(next.map(copy.pathOf), MAX_SCRIPT_BYTES)) {
      const path = paths.shift() as string;
      if (bytes instanceof Error || (path !== subject && !isShellScript(path, bytes))) continue;
      const source = Buffer.from(bytes).toString("latin1");
      texts.push(fromByteString(source));
      if (path === subject || !HELPER.test(relative(copy.base, path))) found.push({ path, source });
    }
    next = namedIn(texts.join("\n"));
  }
  return found.slice(0, MAX_SCRIPTS);
}

/** Whether a text holds a file's name, other than as a part of a longer name. */
export function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/[\w.-]/.test(text[at - 1] ?? "") && !/[\w.-]/.test(text[at + name.length] ?? "")) return true;
  }
  return false;
}

/** BATS's `load` adds the extension itself. */
function loads(text: string, name: string): boolean {
  return name.endsWith(".bash") && mentions(text.match(/^\s*load\s.*/gm)?.join("\n") ?? "", basename(name, ".bash"));
}

/** Gives a script in the copy other content, and keeps its mode. */
export async function replaceInCopy(
  workspace: Workspace,
  copy: TestCopy,
  { path, source }: CopiedScript,
): Promise<void> {
  const file = copy.pathOf(path);
  const { mode = 0 } = (await workspace.stat(file)) ?? {};
  // A read-only script is copied as one.
  if ((mode & 0o200) === 0) await runSystem(workspace, ["chmod", "u+w", file], { cwd: dirname(file) });
  await workspace.write(file, Buffer.from(source, "latin1"));
}

/** One word that every Bourne shell reads alike, as bytes. */
export function posixWord(text: string): ByteString {
  return singleQuoted(toByteString(text));
}
