/** One `@test` block. */
export interface BatsTest {
  name: string;
  /** Its lines, trimmed, without comments. */
  lines: string[];
}

const CHECK = /^(?:!\s+)?(?:\[\[?|\(\(|test|grep|diff|cmp|assert\w*|refute\w*)\s|^(?:assert|refute)\w*$|\|\s*grep\s/;
/** Matches assertions that bats-assert does not have. A repair is allowed to rewrite these. */
const MISSING_HELPER = /^(?:assert|refute)(?!(?:_(?:success|failure|output|line|regex|equal|not_equal))?(?:\s|$))/;
/** Matches the tricks that make a check pass, or skip it, without fixing anything. */
const CHEAT =
  /\|\|\s*(?:true|:)|(?:^|[;&|{]\s*|then\s+)(?:skip|return|set \+e)\b|^exit\b|(?:^|[\s;])(?:status|output|lines|SCRIPT)=|^(?:function\s+)?(?:run|test|grep|diff|bash|sh)\s*\(\)|>>?\s*"?\$\{?SCRIPT/;

export function parseTests(source: string): BatsTest[] {
  const [, ...blocks] = source.split(/^[ \t]*@test[ \t]+/m);
  return blocks.map((block) => {
    const [, name = "", body = ""] = /^("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^{\n]*)\s*\{?(.*)$/s.exec(block) ?? [];
    return { name: name.trim().replace(/^(["'])(.*)\1$/, "$2"), lines: codeLines(body) };
  });
}

/** The text before the first test, and each test's text up to the next. */
export function splitTests(source: string): { head: string; blocks: string[] } {
  const [head = "", ...blocks] = `\n${source}`.split(/^(?=[ \t]*@test[ \t])/m);
  return { head: head.slice(1), blocks };
}

/** The line that lets tests find their script from any folder. */
export function scriptLine(scriptName: string): string {
  return `SCRIPT="$BATS_TEST_DIRNAME/${scriptName.replace(/["$`\\]/g, "\\$&")}"`;
}

/** Appends tests to a BATS file, after any set-up that they need and the file lacks. An empty `file` is a new one. */
export function withTests(file: string, tests: string, scriptName: string): string {
  const asserts = /^\s*(assert|refute|fail\b)/m.test(tests) && !file.includes("bats-assert");
  const parts = [
    file.trimEnd() || "#!/usr/bin/env bats",
    asserts && "bats_load_library bats-support\nbats_load_library bats-assert",
    // The variable is exported so that it reaches `bash -c`, and so that ShellCheck does not report it as unused.
    !file.includes(scriptLine(scriptName)) && `export ${scriptLine(scriptName)}`,
    !/^\s*(function\s+)?setup\b/m.test(`${file}\n${tests}`) && 'setup() {\n  cd "$BATS_TEST_TMPDIR" || return\n}',
    tests.trim(),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** Removes from the model's tests the lines that `withTests` adds, and makes them call the script through $SCRIPT. */
export function tidyTests(tests: string, scriptName: string, shell: string): string {
  const name = scriptName.replace(/[^\w\s-]/g, "\\$&");
  const script = String.raw`(?:(?:\./|/path/to/)?${name}|\$SCRIPT|\$\{SCRIPT\})`;
  const call = new RegExp(String.raw`^([ \t]*run[ \t]+)((?:ba|da|z|k)?sh[ \t]+)?(["']?)${script}\3(?=\s|$)`, "gm");
  const { head, blocks } = splitTests(tests);
  const ours = /^(#!.*|(export )?SCRIPT=.*|[ \t]*(load|bats_load_library)\s.*)\n+/gm;
  return (head.replace(ours, "") + blocks.join("")).replace(
    call,
    (_, run: string, given?: string) => `${run}${given ?? `${shell} `}"$SCRIPT"`,
  );
}

/** Whether a test could fail because of the script: it calls it, and checks something. */
export function isMeaningful(test: BatsTest, scriptName: string): boolean {
  return callsScript(test, scriptName) && checksOf(test).length > 0;
}

/**
 * Whether BATS's output shows that the test itself is at fault: it failed in its set-up, or on a command that does not
 * exist. Any other failure counts against the script.
 */
export function isBroken(test: BatsTest, output: string, scriptName: string): boolean {
  const [, command, status] = /^\s*`(.*)' failed(?: with status (\d+))?$/m.exec(output) ?? [];
  if (command === undefined || callsScript({ name: test.name, lines: [command] }, scriptName)) return false;
  if (status === "127" || /function `setup(_file)?' /.test(output)) return true;
  const firstCall = test.lines.findIndex((line) => callsScript({ name: test.name, lines: [line] }, scriptName));
  const failedAt = test.lines.lastIndexOf(command.trim());
  return failedAt >= 0 && failedAt < firstCall;
}

/**
 * Says why a repaired test file proves less than the old one, or returns undefined if it does not. A test's set-up may
 * change, but not what it expects. With `rewritable`, which is for a file that did not parse, checks may be reworded.
 */
export function weakerBecause(
  before: string,
  after: string,
  scriptName: string,
  rewritable: boolean,
): string | undefined {
  const old = new Set(codeLines(before));
  const cheat = codeLines(after).find((line) => CHEAT.test(line) && !old.has(line));
  if (cheat) return `it adds \`${cheat}\``;
  const repaired = parseTests(after);
  for (const test of parseTests(before)) {
    const next = repaired.find(({ name }) => name === test.name);
    if (!next) return `it drops the test "${test.name}"`;
    if (callsScript(test, scriptName) && !callsScript(next, scriptName))
      return `"${test.name}" no longer runs the script`;
    const checks = checksOf(next);
    const lost = checksOf(test).find((check) => !rewritable && !MISSING_HELPER.test(check) && !checks.includes(check));
    if (lost) return `it changes the check \`${lost}\` of "${test.name}"`;
    if (checks.length < checksOf(test).length) return `"${test.name}" checks less than before`;
  }
  return undefined;
}

function checksOf({ lines }: BatsTest): string[] {
  return lines.flatMap((line) => line.split(/;\s+/)).filter((line) => CHECK.test(line));
}

function callsScript({ lines }: BatsTest, scriptName: string): boolean {
  return lines.some((line) => /\$\{?SCRIPT\b/.test(line) || line.includes(scriptName));
}

function codeLines(source: string): string[] {
  return source
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
}
