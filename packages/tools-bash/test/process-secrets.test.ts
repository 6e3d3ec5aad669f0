import { expect, test } from "vitest";
import { safeCommandLine } from "../src/jobs/safe-command-line.ts";

const SHAPES = [
  ["--password=S"],
  ["--token", "S"],
  ["--x", "S"],
  ["--x=S"],
  ["-pS"],
  ["-p", "S"],
  ["-a", "S"],
  ["-u", "me:S"],
  ["-Ddb.password=S"],
  ["-H", "Authorization: Bearer S"],
  ["Authorization:", "Basic", "S"],
  ["postgres://me:S@db/app"],
  ["postgres://me:123/S@db/app"],
  ["https://S@example.invalid/a.git"],
  ["https://example.invalid/hook/S?key=S"],
  ["--url=https://example.invalid#S"],
  ["ANY_NAME=S"],
  ["password=S"],
  ["-c", "deploy --key S"],
  ['{"key":"S"}'],
  ["login", "S"],
  ["S"],
];
const SECRETS = ["hunter2", "opensesame", "48151623", "wJal/rXUt+nFEMI/K7MDENG=", "/K7MDENG/bPxRfi", "eyJhb.eyJzd.Sfl"];

test.for(SHAPES.map((shape) => [shape]))("no secret shows in %j", ([shape]) => {
  for (const secret of SECRETS) {
    const args = shape.map((word) => word.replaceAll("S", secret));
    const shown = safeCommandLine(["tool", ...args]);
    expect(shown).not.toContain(secret.slice(0, 4));
    expect(shown).toMatch(/^tool .*\*\*\*/);
    expect(safeCommandLine([`tool ${args.join(" ")}`])).not.toContain(secret.slice(0, 4));
  }
});

test.for(["test", "1234", "./a.sh", "--dashes", "-x"])("%s is hidden where a secret is announced", (secret) => {
  expect(safeCommandLine(["tool", "--password", secret, `--api-key=${secret}`])).toBe(
    "tool --password *** --api-key=***",
  );
});

test.for([
  "/usr/bin/node --watch src/server.js --port 8080",
  "npm run dev",
  "python3 -m http.server 8000",
  "tail -f /var/log/syslog",
  "sleep 600",
  "curl -s http://localhost:3000",
])("%s is shown whole", (line) => {
  expect(safeCommandLine(line.split(" "))).toBe(line);
});
