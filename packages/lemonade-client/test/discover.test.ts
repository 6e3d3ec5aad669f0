// Every address that is contacted here belongs to a server that the test has started.
import { defaultCandidates, LemonadeModel } from "@gaia/lemonade-client";
import { scriptedLemonade } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { ask, failureOf, noticesOf } from "./ask.ts";

/** A stand-in for each default candidate, in their order. One with no script has been closed. */
async function machineWith(scripts, options = {}) {
  const defaults = defaultCandidates({});
  const servers = await Promise.all(
    defaults.map((_, index) => scriptedLemonade({ replies: () => `${index}`, ...scripts[index] })),
  );
  await Promise.all(servers.filter((_, index) => !scripts[index]).map((server) => server.close()));
  const candidates = defaults.map(({ only }, index) => ({ url: `127.0.0.1:${servers[index].port}`, only }));
  return { servers, model: new LemonadeModel({ candidates, ...options }) };
}

const [ollama, lmStudio, llama] = ["ollama", "lm-studio", "llama-server"].map((flavour) => ({ flavour }));

test.for([
  [{ 0: {}, 1: {}, 2: ollama }, "0", undefined],
  [{ 1: {}, 2: ollama }, "1", "Lemonade Server"],
  [{ 2: ollama, 3: lmStudio, 4: llama }, "2", "Ollama"],
  [{ 3: lmStudio, 4: llama }, "3", "LM Studio"],
  [{ 1: { flavour: "vllm" }, 2: { flavour: "openai" }, 4: llama }, "4", "llama-server"],
  [{ 2: { ...ollama, models: [] }, 4: llama }, "4", "llama-server"],
] as const)("of %j, the first that is usable is taken and named", async ([scripts, answer, name]) => {
  const { servers, model } = await machineWith(scripts);
  const using = expect.stringContaining(`Using ${name} at http://127.0.0.1:${servers[answer].port}`);
  expect(await noticesOf(model)).toEqual(name ? [using] : []);
  expect([(await ask(model)).text, await noticesOf(model)]).toEqual([answer, []]);
});

test("no other port is tried while Lemonade answers, nor after it has stopped", async () => {
  const { servers, model } = await machineWith({ 0: {}, 2: ollama });
  await model.prepare();
  await servers[0].close();
  expect((await failureOf(model.prepare())).code).toBe("unreachable");
  expect(servers[2].requests).toEqual([]);
});

test("a named model is looked for on each, and is not replaced", async () => {
  const scripts = { 2: ollama, 3: { ...lmStudio, models: [{ id: "mine" }] }, 4: llama };
  expect((await ask((await machineWith(scripts, { model: "mine" })).model)).text).toBe("3");
  const error = await failureOf((await machineWith(scripts, { model: "absent" })).model.prepare());
  expect(error.message).toMatch(/Ollama at \S+ has no model named absent/);
});

test("the API key goes only to Lemonade", async () => {
  const old = await machineWith({ 1: { apiKey: "secret" } }, { apiKey: "secret" });
  expect((await ask(old.model)).text).toBe("1");
  const others = await machineWith({ 1: { flavour: "openai" }, 2: ollama }, { apiKey: "secret" });
  expect((await ask(others.model)).text).toBe("2");
  expect(JSON.stringify(others.servers.map(({ requests }) => requests))).not.toContain("secret");
});

test("with nothing there, the message says how to install Lemonade and how to go on without it", async () => {
  const error = await failureOf((await machineWith({})).model.prepare());
  expect(error).toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(/install it, see https:.*without it, start Ollama/),
  });
});

test.for([
  [{}, ["localhost:13305", "localhost:8000"]],
  [{ LEMONADE_PORT: " 9000\r" }, ["localhost:9000"]],
  [{ LEMONADE_HOST: "0.0.0.0", LEMONADE_PORT: "" }, ["localhost:13305", "localhost:8000"]],
  [{ LEMONADE_HOST: "desk", LEMONADE_PORT: "9000" }, ["desk:9000"]],
  [{ LEMONADE_HOST: "desk:7000" }, ["desk:7000"]],
  [{ LEMONADE_HOST: "::1", LEMONADE_PORT: "9000" }, ["[::1]:9000"]],
  [{ LEMONADE_HOST: "https://desk/" }, ["https://desk"]],
] as const)("with %j, Lemonade would be looked for at %j", ([env, urls]) => {
  expect(
    defaultCandidates(env)
      .slice(0, -3)
      .map(({ url }) => url),
  ).toEqual(urls);
});

test.for(["http", "0", "70000"])("LEMONADE_PORT=%s is refused", (LEMONADE_PORT) => {
  expect(() => defaultCandidates({ LEMONADE_PORT })).toThrow("LEMONADE_PORT must be a port number");
});
