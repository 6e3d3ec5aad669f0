import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const FOLDERS = ["/usr/bin", "/usr/sbin", "/etc", "/usr/lib", "/usr/share", "/var/lib/dpkg/info"];
const SHEBANG = /^#! ?\S*(\/|env )(ba|da)?sh\b/;
const GAVE_UP = [1072, 1073, 1088, 1089];

export function sha256(...parts: (string | Buffer)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** The codes of a script's warnings and errors, straight from ShellCheck. */
export function seriousCodes(script: Buffer): number[] {
  const argv = ["--norc", "--format=json1", "--severity=warning", "-"];
  const { stdout, error } = spawnSync("shellcheck", argv, { input: script, encoding: "utf8", maxBuffer: 2 ** 26 });
  if (error) throw new Error(`ShellCheck did not run: ${error.message}`);
  return (JSON.parse(stdout) as { comments: { code: number }[] }).comments.map(({ code }) => code);
}

/**
 * This machine's distinct sh and bash scripts below 60 KiB, in an order that the seed fixes. Only those are given that
 * ShellCheck can parse and has a warning or an error for.
 */
export function* sample(seed: string): Generator<{ path: string; script: Buffer; codes: number[] }> {
  const tests = ["-type", "f", "-readable", "-size", "-60k", "(", "-perm", "-u+x", "-o", "-name", "*.sh", ")"];
  const { stdout } = spawnSync("find", [...FOLDERS, ...tests, "-print0"], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const paths = stdout.split("\0").filter(Boolean);
  const ranked = paths.map((path) => ({ path, rank: sha256(seed, path) })).sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const seen = new Set<string>();
  for (const { path } of ranked) {
    const script = readFileSync(path);
    if (!SHEBANG.test(script.toString("latin1", 0, 100)) || seen.has(sha256(script))) continue;
    seen.add(sha256(script));
    const codes = seriousCodes(script);
    if (codes.length > 0 && !codes.some((code) => GAVE_UP.includes(code))) yield { path, script, codes };
  }
}
