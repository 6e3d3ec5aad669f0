import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { commandText, mendCommand } from "../src/tools/mend-command.ts";

const raw = String.raw;

it("gives bash exactly the listed arguments", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a '\"\\n$`*~#!;&|<>{},=\né", "&gt;") });
  const words = fc.sample(word, { seed: 5, numRuns: 300 }).filter((each) => !/^[;&|<>]+$/.test(each));
  const command = commandText(["printf", raw`%s\0`, ...words]);
  expect(mendCommand({ command })).toBeUndefined();
  expect(execFileSync("bash", ["-c", command], { encoding: "utf8" }).split("\0")).toEqual([...words, ""]);
});

it("takes a list of one as a command line, and no list of commands as arguments", () => {
  expect([["ls | wc"], ["cd a", "ls"], ["./my tool", 1], [["ls"]]].map(commandText)).toEqual([
    "ls | wc",
    undefined,
    "'./my tool' 1",
    undefined,
  ]);
});

it("does not guess whether an item is an operator, except for the ; of find", () => {
  const operators = ["&&", "|", ";", ">", ">>", "2>&1", "2>/dev/null"];
  expect(operators.filter((operator) => commandText(["rm", "a", operator, "ls"]))).toEqual([]);
  expect(commandText(["find", "-exec", "wc", "{}", ";"])).toBe("find -exec wc '{}' ';'");
});

it("reads a list that came as text", () => {
  expect(mendCommand({ command: '[ "echo", "a" ]' })).toEqual({ input: { command: "echo a" } });
  expect(mendCommand({ command: '["echo", "a b"]' })).toEqual({ input: { command: "echo 'a b'" } });
});

it.for([
  ["echo hi &gt; out", "> for &gt;"],
  ["a &amp;&amp; b 2&gt;&amp;1", "& for &amp;, > for &gt;."],
  ["echo &quot;a&quot; &#39;b&#x27;", "\" for &quot;, ' for &#39;, ' for &#x27;"],
  ['echo "$(wc &lt; f)"', "< for &lt;"],
  ["cat <<EOF\nit's\nEOF\nls &gt; f", "> for &gt;"],
  [raw`cd a\nls`, "two characters"],
  [raw`for f in *; do\n  echo "$f"\ndone`, "two characters"],
  [raw`cat > f <<'EOF'\nhi\nEOF`, "two characters"],
  [raw`# List them\nls`, "two characters"],
])("refuses %j", ([command, cause]) => {
  expect(mendCommand({ command }).problem).toContain(cause);
});

it.for([
  "echo 'a &gt; b' \"&lt;\" $'\\'&amp;'",
  raw`sed 's/>/\&gt;/g; s/,/\n/' f`,
  raw`sed s/x/\&gt\;/ f`,
  'echo "$(sed "s/&gt;/>/" f)"',
  "echo ${page//&gt;/x}",
  "[[ $a =~ (&gt;|&lt;) ]]",
  "cat > a.html <<-'END'\n\t<p>&gt;</p>\n\tEND",
  raw`ls # &gt; and \n stay`,
  raw`printf "%s\n" a; printf %s\\n b`,
  raw`\nl f | \nl`,
  '[ "$a" ]',
  '[ "a,b" ]',
])("leaves %j alone", (command) => {
  expect(mendCommand({ command })).toBeUndefined();
});
