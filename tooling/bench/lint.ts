import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isShellScript } from "@gaia/tools-bash";
import { medians, type Row, ratio, timed } from "./measure.ts";
import { type Argv, CLI, ScratchProject } from "./scratch-project.ts";

const SCRIPTS = 500;
const MAX_BYTES = 64 * 1024;
const FOLDERS = ["/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec", "/usr/share", "/var/lib/dpkg/info"];
const SHEBANG = /^#! ?\/(usr\/)?bin\/(env )?(ba|da)?sh\s/;

interface Finding {
  line: number;
  column: number;
  code: string | number;
}

/** `--lint` on this machine's own scripts, against one call of ShellCheck on them all. Both must find the same. */
export function benchLint(): Promise<Row[]> {
  return ScratchProject.use([], async (project) => {
    const scripts = systemScripts();
    assert(scripts.length > 0, `There are no shell scripts in ${FOLDERS.join(", ")}.`);
    const names = Array.from({ length: SCRIPTS }, (_, index) => {
      project.write(`script-${index}`, scripts[Math.floor((index * scripts.length) / SCRIPTS)] as string);
      return `script-${index}`;
    });
    // Both exit with 1 when they find something.
    const report = async (argv: Argv): Promise<string> => {
      const child = project.start(argv);
      child.stdin.end();
      child.stderr.resume();
      return text(child.stdout);
    };
    let [ours, theirs] = ["", ""];
    const times = await medians(3, {
      ours: () =>
        timed(async () => {
          ours = await report([process.execPath, CLI, "--lint", "--format", "json"]);
        }),
      shellCheck: () =>
        timed(async () => {
          theirs = await report(["shellcheck", "--format=json1", ...names]);
        }),
    });
    const place = (file: string, { line, column, code }: Finding): string => `${file}:${line}:${column} ${code}`;
    const files: { path: string; diagnostics: Finding[] }[] = JSON.parse(ours).files;
    const comments: (Finding & { file: string })[] = JSON.parse(theirs).comments;
    assert.equal(files.length, SCRIPTS);
    assert.deepEqual(
      files.flatMap(({ path, diagnostics }) => diagnostics.map((each) => place(path, each))).sort(),
      comments.map((each) => place(each.file, { ...each, code: `SC${each.code}` })).sort(),
    );
    return [ratio("`--lint` on 500 scripts / one `shellcheck` call on them all", times.ours, times.shellCheck, 0.7)];
  });
}

/** The texts of the sh and bash scripts that are installed, each once. */
function systemScripts(): string[] {
  const paths = FOLDERS.filter(existsSync).flatMap(filesBelow).sort();
  const texts = paths.flatMap((path) => {
    const { size, mode } = statSync(path);
    if (size > MAX_BYTES || (mode & 0o005) !== 0o005) return [];
    const bytes = readFileSync(path);
    return SHEBANG.test(bytes.toString("latin1", 0, 40)) && isShellScript(path, bytes) ? bytes.toString() : [];
  });
  return [...new Set(texts)];
}

function filesBelow(folder: string): string[] {
  if ((statSync(folder).mode & 0o005) !== 0o005) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesBelow(path) : entry.isFile() ? path : [];
  });
}
