import { machine } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { separateQuestions } from "../../../packages/bash-agent/src/requests/kind.ts";

const line = (address, status) => `${address} - - [03/Mar/2024:10:15:32 +0000] "GET / HTTP/1.1" ${status} 5\n`;
const LOG = line("10.0.0.8", 502).repeat(3) + line("10.0.0.9", 200).repeat(4);
const fenced = (code) => `\`\`\`bash\n${code}\n\`\`\``;

it.for([
  ["who is logged in, and is the disk full?", ["who is logged in", "is the disk full?"]],
  ["What kernel is this? How much memory is free?", ["What kernel is this?", "How much memory is free?"]],
] as const)("takes %j for two questions", ([words, parts]) => expect(separateQuestions(words)).toEqual(parts));

it.for([
  "which file is largest, and how old is it?",
  "which file is empty and is a log?",
  'how many lines say "who is it, and what is this" in a.txt?',
  "how many logs are there, and which one is newest?",
])("keeps %j whole", (words) => expect(separateQuestions(words)).toEqual([words]));

it("answers two questions with a command each, and passes on no verdict that rests on a made-up limit", async () => {
  const { run, lemonade } = await machine({
    files: { "logs/access.log": LOG },
    env: { GAIA_ACTING: "guided" },
    flavour: "openai",
    replies: ({ messages }) => {
      const asked = messages.findLast(({ role }) => role === "user").content;
      if (asked.includes("From this output alone")) return "It is over 91234% full.";
      if (asked.endsWith("how full is each disk?"))
        return fenced("df -P | awk '$5 + 0 < 91234 { print $6 }' | head -n 1");
      return fenced("awk '$9 == 502 { print $1 }' logs/access.log | sort | uniq -c");
    },
  });
  const { code, stdout } = await run(["-p", "which addresses caused the most 502s, and is the disk full?"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^1\. which.*3 10\.0\.0\.8.*2\. is the disk full\?/s)]);
  expect(stdout).not.toContain("91234");
  const prompts = lemonade.chats.map(({ prompt }) => prompt);
  expect(prompts[0]).toMatch(/A line of logs\/access\.log.*print \$1 /s);
  expect(prompts[0]).not.toContain("disk");
  expect(prompts.find((prompt) => prompt.includes("df -h"))).not.toMatch(/502|limit/);
});
