import { estimateTokens } from "@gaia/core";
import { needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { readReview } from "../src/workflows/review-reply.ts";
import { follow, lastText, openAgent } from "./open-agent.ts";

const DEPLOY =
  '#!/bin/sh\nname=$1\nif [[ -n "$name" ]]; then\n  echo "${name,,}"\nfi\nhosts=(a b)\necho "${hosts[0]}"\n';

describe("a reply", () => {
  const source = ["#!/bin/sh", "", "# Runs it.", 'eval "$1"', "cat a | wc -l"];
  const read = (reply: string) => readReview(reply, { first: 1, last: 5, numbered: "" }, source);

  it.for([
    'Line 4 (high): `eval "$1"`: Runs input. Drop it.',
    '1. **Line 4** (High): `eval "$1"` - Runs input. Drop it.',
    "- Line 4: critical: Runs input. Drop it.",
    '| 4 | high | `eval "$1"` | Runs input. | Drop it. |',
    '4| eval "$1" | high | Runs input. Drop it.',
    "[HIGH] Line 4-5: Runs input. Drop it.",
    "### Line 4\n  - Severity: high\n  - Problem: Runs input.\n  - Drop it.",
    "Here is my review:\n```\nLine 2 (high): `eval $1`: Runs input. Drop it.\n```\nI hope that helps.",
  ])("is understood as %j", (reply) => {
    expect(read(reply)).toEqual({
      findings: [{ lines: [4], severity: "high", text: "Runs input. Drop it." }],
      misplaced: 0,
    });
  });

  it("loses the findings that are about no code of the script", () => {
    const reply = "Line 4 (low): `rm -rf /`: Bad.\nLine 3: Bad.\nLine 99: Bad.\nLine 5: None.";
    expect(read(reply)).toEqual({ findings: [], misplaced: 3 });
  });
});

describe("a review", () => {
  it("of a long script is one list, confirmed findings first and then the worst, with each problem once", async (context) => {
    needsPrograms(context, "shellcheck");
    const filler = "# a note that takes up some room in the part, and some more room as well\n".repeat(100);
    const script = `#!/bin/sh\necho $1\nsleep 9\n${filler}echo $2\nsleep 9\neval "$3"\n`;
    const replies = [
      "Line 2 (high): `echo $1`: The variable is not quoted. Quote it.\nLine 3 (medium): `sleep 9`: Waits blindly. Poll.",
      'Line 105 (medium): `sleep 9`: Waits blindly. Poll.\nLine 101 (high): `eval "$3"`: Runs its input. Drop it.',
    ];
    const { agent, model } = await openAgent([...replies, "Will do."], {
      files: { "a.sh": script },
    });
    const { text } = await follow(agent.review("a.sh"));
    expect(text.match(/^\d\. .*/gm)).toEqual([
      expect.stringMatching(/^1\. low, lines 2, 104: Double quote .* \[confirmed by ShellCheck SC2086\]$/),
      "2. high, line 106: Runs its input. Drop it. [the model's, unconfirmed]",
      "3. medium, lines 3, 105: Waits blindly. Poll. [the model's, unconfirmed]",
    ]);
    expect(lastText(model.requests[0])).toMatch(/2\| echo \$1.*Known already.*Double quote.*\(line 2\)/s);
    await follow(agent.send("fix that"));
    expect(lastText(model.requests[2])).toMatch(/Runs its input.*fix that/s);
  });

  it("for POSIX lists the bashisms alone, with their replacements", async (context) => {
    needsPrograms(context, "shellcheck");
    const files = { "deploy.sh": `${DEPLOY.replace("/bin/sh", "/bin/bash")}echo $1\n` };
    const { text } = await follow((await openAgent(["None."], { files })).agent.review("deploy.sh", { posix: true }));
    expect(text).toMatch(/line 3.*\[ .*line 4.*tr .*line 6/s);
    expect(text).not.toContain("SC2086");
  });

  it("goes on after a part that defeats the model, and fails by naming it", async () => {
    const long = `#!/bin/sh\n${'echo "a step of the script"\n'.repeat(200)}`;
    const script = (request) => (/^1\| /m.test(lastText(request)) ? "" : "Line 201: Later part.");
    const { agent } = await openAgent(script, { files: { "long.sh": long }, contextSize: 4096 });
    const { text, error } = await follow(agent.review("long.sh"));
    expect([text, error.message]).toEqual([
      expect.stringContaining("Later part."),
      expect.stringContaining("lines 1 to"),
    ]);
  });

  it("that was cut off keeps its whole findings, and says so", async () => {
    const reply = { text: "Line 2: Whole.\nLine 3: Hal", finish: "length" };
    const { text, warnings } = await follow(
      (await openAgent([reply], { files: { "a.sh": DEPLOY } })).agent.review("a.sh"),
    );
    expect([text.match(/Whole|Hal/g), warnings]).toEqual([["Whole"], [expect.stringContaining("cut off")]]);
  });

  it("covers every line once, in parts that fit, even if they are more than the limit of steps", async () => {
    const long = `#!/bin/sh\n${Array.from({ length: 900 }, (_, n) => `# ${"step ".repeat(40)}${n}\n`).join("")}`;
    const { agent, model } = await openAgent(() => "None.", { files: { "long.sh": long }, contextSize: 4096 });
    expect((await follow(agent.review("long.sh"))).outcome).toBe("answered");
    const numbers = model.requests.flatMap((request) =>
      lastText(request)
        .match(/^\d+(?=\| )/gm)
        .map(Number),
    );
    expect(numbers).toEqual(Array.from({ length: 901 }, (_, n) => n + 1));
    expect(model.requests.length).toBeGreaterThan(20);
    expect(Math.max(...model.requests.map((request) => estimateTokens(lastText(request))))).toBeLessThan(4096);
  });

  it.for([
    ["none.sh", "no such file"],
    [".", "directory"],
    ["empty.sh", "empty"],
  ])("of %s says why not", async ([path, cause]) => {
    const { agent } = await openAgent([], { files: { "empty.sh": "" } });
    expect((await follow(agent.review(path))).error.message).toContain(cause);
  });
});
