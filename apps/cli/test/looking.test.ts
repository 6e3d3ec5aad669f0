import { accessSync, constants, mkdtempSync, rmSync } from "node:fs";
import { machine, needs, sh } from "@gaia/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { openScreen, running, tui, turns } from "./tui/screen.ts";

const QUESTION = "Which addresses caused the most 502s, and is the disk full?";
const request = (address: string, status: number) =>
  `${address} - - [01/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" ${status} 17 "-" "curl"\n`;
const LOG = request("10.0.0.7", 502).repeat(3) + request("10.0.0.9", 502) + request("10.0.0.1", 200).repeat(5);

/** Ways in which a model writes it. Each names 10.0.0.7 first. */
const counting = (log: string) => [
  `grep ' 502 ' ${log} | cut -d' ' -f1 | sort | uniq -c | sort -rn | head; df -h`,
  `awk '$9 == 502 { n[$1]++ } END { for (a in n) printf "%d | %s\\n", n[a], a }' ${log} | sort -nr | head -n 10`,
  `cat ${log} 2>/dev/null | awk '$9=="502"{print $1}' | sort | uniq -c | sort -k1,1nr && df -P / | awk 'NR==1{print} $5+0>90{print}'`,
  `LOG=${log}; echo "== 502s ==" && sed -n '/" 502 /s/ .*//p' "$LOG" | LC_ALL=C sort | uniq -c | sort -rn; du -sh *`,
];

async function answersUnasked(log: string, files = {}) {
  const screen = await tui({ files, replies: [...counting(log).map(running), "10.0.0.7 did."] });
  screen.send(QUESTION);
  await screen.shows("10.0.0.7 did.");
  const results = turns(screen.host)
    .at(-1)
    .messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => /10\.0\.0\.\d/.exec(content)?.[0])).toEqual(Array(4).fill("10.0.0.7"));
  expect(results[0].content).toContain("Filesystem");
  expect(screen.raw()).not.toContain("allow once");
}

describe(`"${QUESTION}" needs no approval`, () => {
  test("with the log in the project", () => answersUnasked("access.log", { "access.log": LOG }));

  test("with a log under /var/log, unless not every user may read it", async (context) => {
    needs(context, mayWrite("/var/log"), "it puts a log in /var/log");
    const folder = mkdtempSync("/var/log/gaia-test-");
    onTestFinished(() => rmSync(folder, { recursive: true }));
    sh(folder, `cat > access.log <<'END'\n${LOG}END\nchmod 755 .; chmod 644 access.log`);
    await answersUnasked(`${folder}/access.log`);
    sh(folder, "chmod 640 access.log");
    const { run } = await machine({ replies: [running(counting(`${folder}/access.log`)[0]), "No."] });
    expect(await run(["-p", QUESTION])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(`--allow 'read:${folder}/access.log'`),
    });
  });

  test("of a guided model, in the line console", async () => {
    const host = await machine({
      files: { "access.log": LOG },
      env: { GAIA_ACTING: "guided" },
      flavour: "openai",
      replies: () => `\`\`\`bash\n${counting("access.log")[0]}\n\`\`\``,
    });
    const screen = openScreen(host, { args: [QUESTION], columns: 120, rows: 200 });
    expect(await screen.ended).toBe(0);
    expect(screen.text()).toMatch(/3 10\.0\.0\.7[\s\S]*Filesystem/);
    expect(screen.raw()).not.toContain("Allow?");
  });
});

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
