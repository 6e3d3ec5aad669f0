import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SessionStore } from "../src/index.ts";
import { agent, pairsAreValid, run } from "./agent-kit.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const fileOf = (store, id) => join(store.folder, `${id}.jsonl`);

async function saved(store, ...questions) {
  const log = await store.create();
  const { conversation } = await agent((_, index) => `Answer ${index} é`, { log });
  for (const question of questions) await conversation.ask(question);
  log.close();
  return log.id;
}

async function resumed(store, id, options) {
  const log = await store.open(id);
  const { conversation, model } = await agent(["Again."], { log, ...options });
  await conversation.ask("more");
  log.close();
  return { log, conversation, messages: model.requests[0].messages.slice(1) };
}

describe("a session", () => {
  it("is private, written as it happens, and resumed as the model last saw it", async () => {
    const store = new SessionStore(join(tempFolder(), "sessions"));
    const log = await store.create();
    const { conversation, model } = await agent([run(`cat ${fileOf(store, log.id)}`), "Done."], { log });
    await conversation.ask("look");
    log.close();
    expect(model.requests[1].messages.at(-1).content).toContain('"toolCalls"');
    expect(statSync(fileOf(store, log.id)).mode & 0o777).toBe(0o600);
    expect((await resumed(store, log.id)).messages.slice(0, 3)).toEqual(model.requests[1].messages.slice(1));
  });

  it("brings back the directory and the file versions, but not the directory in another folder", async () => {
    const store = new SessionStore(tempFolder());
    const log = await store.create();
    const { conversation, root } = await agent([run("true"), "Done."], { log });
    conversation.tools.state.cwd = join(root, "sub");
    conversation.tools.state.seen.set("/f", { hash: "h", size: 1 });
    await conversation.ask("go");
    log.close();
    const { state } = (await resumed(store, log.id, { root })).conversation.tools;
    expect([state.cwd, state.seen.get("/f")]).toEqual([join(root, "sub"), { hash: "h", size: 1 }]);
    const elsewhere = tempFolder();
    expect((await resumed(store, log.id, { root: elsewhere })).conversation.tools.state.cwd).toBe(elsewhere);
  });

  it("survives being cut at any byte after its header, and keeps what is added then", async () => {
    const store = new SessionStore(tempFolder());
    const log = await store.create();
    await (await agent([run("echo é", "echo 表"), "Done."], { log })).conversation.ask("go");
    log.close();
    const whole = readFileSync(fileOf(store, log.id));
    const property = fc.asyncProperty(fc.integer({ min: whole.indexOf(10), max: whole.length }), async (length) => {
      writeFileSync(fileOf(store, log.id), whole.subarray(0, length));
      expect(pairsAreValid((await resumed(store, log.id)).messages)).toBe(true);
      const again = await resumed(store, log.id);
      expect(again.log.warnings).toEqual([]);
      expect(again.messages.at(-2).content).toBe("Again.");
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  it("warns of a torn end, and of a damaged line, which it leaves in the file", async () => {
    const store = new SessionStore(tempFolder());
    const id = await saved(store, "one", "two");
    appendFileSync(fileOf(store, id), 'not json\n{"type":"mess');
    const { log, messages } = await resumed(store, id);
    expect(log.warnings).toEqual([expect.stringContaining("Line 6"), expect.stringContaining("cut short")]);
    expect(messages).toHaveLength(5);
    expect(readFileSync(fileOf(store, id), "utf8")).toContain("not json");
  });

  it("opens after an editor gave it a BOM and CRLF", async () => {
    const store = new SessionStore(tempFolder());
    const id = await saved(store, "one");
    writeFileSync(fileOf(store, id), `\uFEFF${readFileSync(fileOf(store, id), "utf8").replaceAll("\n", "\r\n")}`);
    const { log, messages } = await resumed(store, id);
    expect([log.warnings, messages.length]).toEqual([[], 3]);
  });

  it("warns once and goes on when it cannot be written", async () => {
    const append = () => {
      throw Object.assign(new Error("no space"), { code: "ENOSPC" });
    };
    const { events, end } = await (await agent(["Fine."], { log: { entries: [], append } })).turn("go");
    expect(end.answer).toBe("Fine.");
    expect(events.filter((event) => event.type === "notice").map((event) => event.message)).toEqual([
      "The session is not being saved: the disk is full.",
    ]);
  });
});

describe("the store", () => {
  it("gives runs of the same second their own sessions, and keeps no empty ones", async () => {
    const store = new SessionStore(tempFolder());
    const logs = await Promise.all([1, 2, 3, 4].map(() => store.create()));
    expect(new Set(logs.map((log) => log.id)).size).toBe(4);
    expect(await store.list()).toEqual([]);
    for (const log of logs) log.close();
    expect(readdirSync(store.folder)).toEqual([".locks"]);
  });

  it("lets one writer in at a time", async () => {
    const store = new SessionStore(tempFolder());
    const id = await saved(store, "one");
    const results = await Promise.allSettled([store.open(id), store.open(id)]);
    expect(results.map((result) => result.reason?.code).sort()).toEqual(["in_use", undefined]);
    await expect(store.delete(id)).rejects.toMatchObject({ code: "in_use" });
    for (const result of results) result.value?.close();
    await store.delete(id);
    expect(await store.list()).toEqual([]);
  });

  it("lists an empty file with its problem, refuses it in one line, and keeps it", async () => {
    const store = new SessionStore(tempFolder());
    const [bad, good] = [await saved(store, "bad"), await saved(store, "good\nquestion")];
    truncateSync(fileOf(store, bad), 0);
    mkdirSync(fileOf(store, "folder"));
    const listed = Object.fromEntries((await store.list()).map((summary) => [summary.id, summary]));
    expect(listed[good]).toMatchObject({ preview: "good question", messageCount: 2 });
    expect([listed[bad].problem, listed.folder.problem]).toEqual([
      expect.stringContaining("is empty"),
      expect.stringContaining("not a regular file"),
    ]);
    await expect(store.open(bad)).rejects.toThrow(/^[^\n]*is empty[^\n]*$/);
    expect(statSync(fileOf(store, bad)).size).toBe(0);
  });

  it.for(["../x", "a/b", "", "a.b", "x".repeat(101)])("refuses the id %j", async (id) => {
    const store = new SessionStore(tempFolder());
    for (const attempt of [store.open(id), store.read(id), store.delete(id), store.create({ id })]) {
      await expect(attempt).rejects.toMatchObject({ code: "bad_id" });
    }
  });

  it("refuses a later format without touching it", async () => {
    const store = new SessionStore(tempFolder({ "new.jsonl": '{"format":"gaia-bash-session","version":3}\n{"x' }));
    await expect(store.open("new")).rejects.toMatchObject({ code: "too_new" });
    expect(readFileSync(fileOf(store, "new"), "utf8")).toMatch(/\{"x$/);
  });
});

describe("stored formats, which every later version must open", () => {
  it("opens version 1 whole", async () => {
    const store = new SessionStore(tempFolder({ "session-v1.jsonl": fixture("session-v1.jsonl") }));
    const { log, conversation, messages } = await resumed(store, "session-v1");
    expect([log.warnings, log.entries.length, log.folder]).toEqual([[], 9, "/home/user/project"]);
    expect(messages.map((message) => message.content)).toEqual([
      "Notes: a.sh was read.",
      "It prints hi.",
      "And this one?",
      "It prints größe.",
      "more",
    ]);
    expect(conversation.tools.state.seen.get("/home/user/project/bin/a.sh").size).toBe(8);
  });

  it("opens version 2 on its own machine, and version 1 on this one alone", async () => {
    const names = ["session-v1.jsonl", "session-v2.jsonl"];
    const folder = tempFolder(Object.fromEntries(names.map((name) => [name, fixture(name)])));
    const [here, there] = [new SessionStore(folder), new SessionStore(folder, { machine: "ssh:prod" })];
    expect([await here.list(), await there.list()]).toMatchObject([[{ id: "session-v1" }], [{ id: "session-v2" }]]);
    await expect(here.open("session-v2")).rejects.toMatchObject({ code: "other_target" });
    await expect(there.open("session-v1")).rejects.toMatchObject({ code: "other_target" });
    const { log } = await resumed(there, "session-v2");
    expect([log.warnings, log.entries.length, log.folder, log.machine]).toEqual([[], 2, "/app", "ssh:prod"]);
  });

  it("lists and resumes a C++ session, mending its pairs and leaving its file alone", async () => {
    const id = "session-20260506-143045";
    const store = new SessionStore(tempFolder({ [`${id}.json`]: fixture("cpp-session.json") }));
    expect(await store.list()).toEqual([
      { id, timestamp: "2026-05-06T14:30:45Z", preview: "How full is the disk?", messageCount: 5 },
    ]);
    const { messages } = await resumed(store, id);
    expect(pairsAreValid(messages)).toBe(true);
    expect(messages[1].toolCalls.map((call) => call.arguments)).toEqual(['{"command":"df -h ."}', "{}"]);
    expect(readFileSync(join(store.folder, `${id}.json`))).toEqual(fixture("cpp-session.json"));
    expect(await store.list()).toMatchObject([{ id, messageCount: 7 }]);
  });
});
