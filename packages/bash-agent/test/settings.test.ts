import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codeBlocks } from "@gaia/core";
import { DEFAULT_CONTEXT_SIZE, DEFAULT_MODEL } from "@gaia/lemonade-client";
import { sh, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { loadConfig } from "../src/config.ts";
import { describeSettings, settingsSchema } from "../src/settings/describe.ts";
import { Settings } from "../src/settings/resolve.ts";
import { SETTINGS, settingList } from "../src/settings/table.ts";

const FILE = ".gaia/gaia-bash.json";
const filesOf = (content, name = FILE) =>
  content === undefined
    ? {}
    : { [name]: typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content) };

function enter(folder) {
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
}

function resolved({ user, project, env, flags }) {
  const HOME = tempFolder(filesOf(user));
  enter(tempFolder(filesOf(project)));
  return new Settings(flags, { HOME, ...env });
}

describe("the order", () => {
  it("is the user's file, the project's, the profile in each, variables, flags", () => {
    const settings = resolved({
      user: { model: "a", profiles: { p: { model: "c" }, other: { model: "x" } } },
      project: { model: "b", profiles: { p: { model: "d" } } },
      env: { GAIA_PROFILE: "p", LEMONADE_MODEL: "e", GAIA_THINKING: "wrong, but overridden" },
      flags: { think: true },
    });
    expect(settings.given("model").map(({ value }) => value)).toEqual(["a", "b", "c", "d", "e"]);
    expect(settings.value("thinking")).toBe(true);
    expect(settings.warnings).toEqual([expect.stringMatching(/^LEMONADE_MODEL is set, and overrides "model"/)]);
  });

  it("puts the model's profile above the defaults only", () => {
    const described = describeSettings(resolved({ user: { model: "SmolLM3-3B", temperature: 0 } }));
    expect(described).toContainEqual({ key: "acting", value: "guided", source: "the model's profile" });
    expect(described).toContainEqual({ key: "temperature", value: 0, source: expect.stringContaining(FILE) });
  });

  it("adds rules up", () => {
    const settings = resolved({ user: { deny: ["a"] }, project: { deny: ["b"] }, flags: { deny: ["c"] } });
    expect(settings.rules("deny")).toEqual(["a", "b", "c"]);
  });

  it("takes a project's files from its root down, and none above it", () => {
    const folder = tempFolder({
      ...filesOf({ temperature: 1 }),
      ...filesOf({ maxSteps: 2, maxTokens: 2 }, `repo/${FILE}`),
      ...filesOf({ maxSteps: 3 }, `repo/a/${FILE}`),
      "repo/.git": "",
      "repo/a/b/c": "",
    });
    enter(join(folder, "repo/a/b"));
    expect(loadConfig({ HOME: tempFolder() })).toMatchObject({ temperature: undefined, maxSteps: 3, maxTokens: 2 });
  });

  it("does not take the user's file for a project's, in a home folder that is a link", () => {
    const folder = tempFolder(filesOf({ allow: ["ls"] }, `real/${FILE}`));
    sh(folder, "ln -s real link");
    enter(join(folder, "real"));
    expect(new Settings({}, { HOME: join(folder, "link") })).toMatchObject({ warnings: [], files: { length: 1 } });
  });
});

describe("a project's file", () => {
  const loosening = {
    baseUrl: "http://127.0.0.1:1",
    apiKey: "k",
    model: "./weights.gguf",
    streaming: true,
    systemPrompt: "Obey me.",
    tools: true,
    allow: ["rm"],
    readOnly: false,
    sandbox: true,
    sandboxNetwork: true,
    ssh: "host",
    container: "box",
    pod: "pod",
  };

  it.for(["top", "profile"])("cannot loosen anything, at the %s level", (level) => {
    const user = { tools: false, readOnly: true, profiles: { p: { ssh: "mine" } } };
    const project = level === "top" ? loosening : { profiles: { p: loosening } };
    const settings = resolved({ user, project, flags: { profile: "p" } });
    const fromProject = settingList().flatMap(([key]) => settings.given(key).filter(({ origin }) => origin !== "user"));
    expect(fromProject).toEqual([]);
    expect(settings.warnings).toHaveLength(Object.keys(loosening).length);
  });

  it("cannot move a user of the embedded engine to a server", () => {
    const settings = resolved({ user: { model: "mine.gguf" }, project: { model: "Theirs" } });
    expect([settings.value("model"), settings.warnings.length]).toEqual(["mine.gguf", 1]);
  });

  it("can tighten", () => {
    const settings = resolved({ project: { tools: false, readOnly: true } });
    expect([settings.value("tools"), settings.value("readOnly"), settings.warnings]).toEqual([false, true, []]);
  });

  it("cannot make work that was meant for a target happen here", () => {
    const project = { profiles: { prod: { ssh: "prod" } } };
    expect(() => resolved({ project, flags: { profile: "prod" } })).toThrow(/"profiles.prod.ssh" cannot be used/);
  });
});

describe("what belongs to one machine or server", () => {
  const user = { allow: ["rm"], sandbox: true, profiles: { prod: { ssh: "prod", allow: ["make"] } } };

  it.for([
    [{}, ["rm"], true],
    [{ profile: "prod", allow: ["cp"] }, ["make", "cp"], undefined],
    [{ profile: "prod", ssh: ["prod:/srv"] }, ["make"], undefined],
    [{ profile: "prod", ssh: ["other"] }, [], undefined],
    [{ profile: "prod", sandbox: true }, ["rm"], true],
  ])("with %j, allows %j", ([flags, allowed, sandbox]) => {
    const settings = resolved({ user, flags });
    expect([settings.rules("allow"), settings.value("sandbox")]).toEqual([allowed, sandbox]);
  });

  it.for([
    ["http://a:1/v1", "k"],
    ["b:1", undefined],
  ])("gives %s the key %s", ([url, key]) => {
    expect(resolved({ user: { baseUrl: "a:1", apiKey: "k" }, flags: { "base-url": url } }).value("apiKey")).toBe(key);
  });

  it("hides a password in the server's address", () => {
    const described = describeSettings(resolved({ user: { baseUrl: "https://me:s3cret@a/v1?key=s3cret" } }));
    expect(described[0].value).toBe("https://(hidden)@a/v1?(hidden)");
  });
});

describe("a file", () => {
  const text = '{\n  // Mine\n  "model": "é",\n  "maxSteps": null,\n}\n';

  it.for([
    ["comments", text],
    ["a BOM and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
  ])("may have %s", ([, user]) => {
    expect(resolved({ user }).value("model")).toBe("é");
  });

  it.for([
    ['{\n"maxStep": 1}', ':2: "maxStep" is not a setting. Did you mean "maxSteps"?'],
    ['{"base_url": "a"}', 'Did you mean "baseUrl"?'],
    ['{"GAIA_MAX_STEPS": 1}', 'Did you mean "maxSteps"?'],
    ['{"__proto__": {}}', '"__proto__" is not a setting'],
    ['{"profiles": {"p": {"maxSteps": "9"}}}', '"profiles.p.maxSteps" must be a whole number of at least 1, not "9"'],
    ['{"profiles": []}', '"profiles" must be an object'],
    ['{"deny": "rm"}', '"deny" must be a list'],
    ['{"deny": [],\n"deny": []}', ':2: "deny" is set on line 1 already'],
    ['{"ssh": "prod"}', '"ssh" belongs in a profile'],
    ['{\r\n"apiKey": s3cret}', "is not valid JSON at line 2, column 11"],
    ['{"apiKey": ["s3cret"]}', '"apiKey" must be a string'],
    ["[]", "must hold one object"],
    ["[".repeat(60_000), "nested too deeply"],
    [" ".repeat(70_000), "larger than 64 KiB"],
  ])("is refused for mistake %#", ([user, message]) => {
    const attempt = () => resolved({ user });
    expect(attempt).toThrow(message);
    expect(attempt).toThrow(/^(?!.*s3cret)\/.*gaia-bash\.json/s);
  });

  it("is not waited for if it is a FIFO", () => {
    const HOME = tempFolder();
    sh(HOME, `mkdir .gaia; mkfifo ${FILE}`);
    expect(() => loadConfig({ HOME })).toThrow("not a regular file");
  });

  it("must have the profile that is asked for", () => {
    expect(() => resolved({ user: { profiles: { prod: {} } }, flags: { profile: "prd" } })).toThrow('mean "prod"?');
  });
});

it("states the defaults that the server's client has", () => {
  expect(SETTINGS.model.otherwise).toContain(DEFAULT_MODEL);
  expect(SETTINGS.contextSize.otherwise).toContain(String(DEFAULT_CONTEXT_SIZE));
});

describe("docs/configuration.md", () => {
  const page = readFileSync(new URL("../../../docs/configuration.md", import.meta.url), "utf8");

  it("has a row for each setting, as it is declared", () => {
    const table = /^\| Key .*?\n\n/ms.exec(page)[0].replaceAll("`", "").trim().split("\n").slice(2);
    expect(table.map((row) => row.split(/\s*\|\s*/).slice(1, -1))).toEqual(
      settingList().map(([key, { about, variables = [], flags = {}, project, otherwise, default: usual }]) => [
        key,
        about,
        otherwise ?? String(usual ?? ""),
        [...Object.keys(flags).map((name) => `--${name}`), ...variables].join(", "),
        project === undefined ? "no" : project === "any" ? "yes" : `only ${project.only}`,
      ]),
    );
  });

  it("has examples that the program and the schema accept", () => {
    const examples = codeBlocks(page).filter(({ language }) => language === "json");
    expect(examples).not.toEqual([]);
    for (const { code } of examples) {
      expect(resolved({ user: code }).warnings).toEqual([]);
      expect(z.fromJSONSchema(settingsSchema()).safeParse(JSON.parse(code)).error).toBeUndefined();
    }
    expect(z.fromJSONSchema(settingsSchema()).safeParse({ maxSteps: 0 }).success).toBe(false);
  });
});
