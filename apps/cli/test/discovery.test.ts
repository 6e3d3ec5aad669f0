import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { APPS, cleanEnvironment, needsPrograms, tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";

const HERE = fileURLToPath(new URL(".", import.meta.url));

/** A run with no URL set. It has a network of its own, so that the only server on it is the test's. */
function runBeside(context, flavour, port, env = {}, args = ["-p", "q"]) {
  needsPrograms(context, "bwrap");
  const isolated = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];
  const server = [process.execPath, "--import", "tsx", "with-server.mjs", flavour, String(port)];
  return spawnSync("bwrap", [...isolated, ...server, process.execPath, APPS.cli, ...args], {
    cwd: HERE,
    env: cleanEnvironment({ TMPDIR: tempFolder(), ...env }),
    encoding: "utf8",
  });
}

it.for([
  ["lemonade", 8000, "Using Lemonade Server at http://localhost:8000."],
  ["ollama", 11_434, "Using Ollama at http://localhost:11434"],
  ["lm-studio", 1234, "Using LM Studio at http://localhost:1234"],
  ["llama-server", 8080, "Using llama-server at http://localhost:8080"],
])("finds %s at port %d, and says so", ([flavour, port, notice], context) => {
  const stderr = expect.stringContaining(notice);
  expect(runBeside(context, flavour, port)).toMatchObject({ status: 0, stdout: `From ${flavour}.\n`, stderr });
});

it.for([
  ["--list-models", /Gemma.*Using Ollama at http:\/\/localhost:11434/s],
  ["--doctor", /Server +Ollama at http:\/\/localhost:11434/],
])("%s names the server that it found", ([flag, named], context) => {
  const { stdout, stderr } = runBeside(context, "ollama", 11_434, {}, [flag]);
  expect(stdout + stderr).toMatch(named);
});

it("finds Lemonade by its own variables", (context) => {
  const env = { LEMONADE_HOST: "127.0.0.1", LEMONADE_PORT: "9123" };
  expect(runBeside(context, "lemonade", 9123, env)).toMatchObject({ status: 0, stdout: "From lemonade.\n" });
});

it("leaves another program on one of those ports alone, and says how to go on", (context) => {
  const stderr = expect.stringMatching(/install it, see https:.*without it, start Ollama/);
  expect(runBeside(context, "openai", 8080)).toMatchObject({ status: 1, stdout: "", stderr });
});
