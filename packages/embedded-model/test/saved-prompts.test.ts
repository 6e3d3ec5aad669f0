import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ChatRequest } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import type { ScriptOptions } from "../../../tooling/scripted-gguf/scripted-gguf.ts";
import type { EmbeddedModelOptions } from "../src/index.ts";
import { ask, openModel, scriptedFile, user } from "./scripted.ts";

/** The tokens of `request` that come before the user's words. */
const SHARED = "#system\n".length + 200 + "#\n#user\n".length;

function request(letter: string, question = "What is here?"): Partial<ChatRequest> {
  return { messages: [{ role: "system", content: letter.repeat(200) }, user(question)], sharedMessages: 1 };
}

function setUp(script: ScriptOptions = {}) {
  const cacheFolder = join(tempFolder(), "prompts");
  const model = scriptedFile(["ok"], script);
  const open = (options: EmbeddedModelOptions = {}) => openModel({ model, cacheFolder, contextSize: 1024, ...options });
  /** Asks a newly loaded engine, and gives the number of tokens that it did not have to read. */
  const run = async (asked: Partial<ChatRequest>, options?: EmbeddedModelOptions) => {
    const engine = open(options);
    const { text, usage } = await ask(engine, asked);
    await engine.close();
    expect(text).toBe("ok");
    return usage?.cachedTokens;
  };
  const files = () => readdirSync(cacheFolder).map((name) => join(cacheFolder, name));
  return { cacheFolder, open, run, files };
}

describe.for([{ recurrent: false }, { recurrent: true }])("with a model that is %o", (script) => {
  it("later runs and later requests start from the saved state of each prompt", async () => {
    const { open, run, files } = setUp(script);
    expect([await run(request("a")), await run(request("b"))]).toEqual([0, 0]);
    const model = open();
    for (const [index, letter] of [..."abaab"].entries()) {
      const reply = await ask(model, request(letter, `${index} is another question`));
      expect(reply).toMatchObject({ text: "ok", usage: { cachedTokens: SHARED } });
    }
    expect(files()).toHaveLength(2);
  });
});

it.for([
  ["keeps them apart", undefined],
  [
    "joins them",
    "{% for m in messages %}{{ raise_exception('No') if m.role == 'system' }}{{ m.content }}{% endfor %}.",
  ],
] as const)("saves nothing of the messages after the shared ones, when the template %s", async ([, template]) => {
  const saved: Buffer[] = [];
  for (const question of ["a secret", "Quite another, longer secret"]) {
    const { open, files } = setUp({ template });
    const model = open();
    await ask(model, { messages: [user(question)] });
    await ask(model, request("a", question));
    saved.push(...files().map((path) => readFileSync(path)));
  }
  expect(saved).toHaveLength(2);
  expect(saved[0].equals(saved[1])).toBe(true);
});

it("saves nothing for a request that shares no messages", async () => {
  const { run, cacheFolder } = setUp();
  await run({ ...request("a"), sharedMessages: undefined });
  expect(statSync(cacheFolder, { throwIfNoEntry: false })).toBeUndefined();
});

it.skipIf(process.platform === "win32")("lets only the user read what it saves", async () => {
  const { run, files, cacheFolder } = setUp();
  await run(request("a"));
  expect([cacheFolder, ...files()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

it("does not use the state of another model or window", async () => {
  const { run } = setUp();
  await run(request("a"));
  expect(await run(request("a"), { model: scriptedFile(["ok"]) })).toBe(0);
  expect(await run(request("a"), { contextSize: 512 })).toBe(0);
  expect(await run(request("a"))).toBe(SHARED);
});

it("replaces a file that is cut short, changed, or another prompt's", async () => {
  const { run, files } = setUp();
  await run(request("a"));
  const [path] = files();
  await run(request("b"));
  const other = files().find((file) => file !== path) as string;
  const whole = readFileSync(path);
  for (const damage of [
    () => truncateSync(path, 100),
    () => writeFileSync(path, Buffer.from(whole).fill(7, whole.length - 8)),
    () => copyFileSync(other, path),
  ]) {
    damage();
    expect(await run(request("a"))).toBe(0);
    expect(readFileSync(path).equals(whole)).toBe(true);
  }
});

it("removes the least recently used file when over its limit, and no file of others", async () => {
  const { run, files, cacheFolder } = setUp();
  await run(request("a"));
  const [first] = files();
  const options = { maxCacheBytes: statSync(first).size * 2 };
  await run(request("b"), options);
  writeFileSync(join(cacheFolder, "notes.txt"), "mine");
  for (const path of files()) utimesSync(path, 0, path === first ? 1 : 2);
  await run(request("a"), options);
  await run(request("c"), options);
  expect(files()).toHaveLength(3);
  expect(files()).toEqual(expect.arrayContaining([first, join(cacheFolder, "notes.txt")]));
  expect(await run(request("b"), options)).toBe(0);
});

it("answers, with one warning, when the folder cannot be made", async () => {
  const model = setUp().open({ cacheFolder: join(tempFolder({ file: "" }), "file", "prompts") });
  const replies = [await ask(model, request("a")), await ask(model, request("b"))];
  expect(replies.map(({ text }) => text)).toEqual(["ok", "ok"]);
  expect(replies.flatMap(({ events }) => events).filter(({ type }) => type === "notice")).toMatchObject([
    { level: "warning", message: expect.stringContaining("prompt cache") },
  ]);
});
