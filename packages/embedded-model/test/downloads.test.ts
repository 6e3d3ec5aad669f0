import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { PrepareOptions, ProgressEvent } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it, vi } from "vitest";
import { obtainModel } from "../src/files/model-files.ts";
import { DEFAULT_EMBEDDED_MODEL, isEmbeddedModelName } from "../src/index.ts";
import { loopbackHub } from "./loopback-hub.ts";
import { ask, openModel, scriptedFile } from "./scripted.ts";

const NAME = "hf:acme/tiny:Q4_K_M";
const FILE = "tiny-Q4_K_M.gguf";
const gguf = (seed: string) => Buffer.from(`GGUF${Array.from({ length: 2000 }, (_, i) => seed + i).join()}`);
const CONTENT = gguf("a");

async function setUp(files: Record<string, Buffer> = { [FILE]: CONTENT }) {
  const hub = await loopbackHub(files);
  const folder = tempFolder();
  const env: NodeJS.ProcessEnv = { HF_ENDPOINT: `${hub.url}/` };
  const obtain = (name = NAME, options: PrepareOptions & { stallTimeoutMs?: number } = {}) =>
    obtainModel(name, folder, env, {
      confirmDownload: async () => true,
      signal: new AbortController().signal,
      stallTimeoutMs: 60_000,
      ...options,
    });
  const saved = () =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => statSync(join(folder, path)).isFile());
  /** Leaves the first 1000 bytes on disk. */
  const interrupt = async () => {
    const stop = new AbortController();
    hub.mishaps.push((body, response) => response.write(body.subarray(0, 1000)));
    const download = obtain(NAME, { signal: stop.signal });
    await expect.poll(() => saved().map((path) => statSync(join(folder, path)).size)).toEqual([1000]);
    stop.abort(new Error("cancelled"));
    await expect(download).rejects.toThrow("cancelled");
  };
  return { hub, folder, env, obtain, saved, interrupt };
}

describe("a download", () => {
  it("is asked for with its size, shows progress, and is then used without the network", async () => {
    const content = readFileSync(scriptedFile(["downloaded"]));
    const { hub, folder, env } = await setUp({ [FILE]: content });
    const confirmDownload = vi.fn(async () => true);
    const events: unknown[] = [];
    const model = openModel({ model: NAME, modelsFolder: folder, env });
    await model.prepare({ confirmDownload, onEvent: (event) => events.push(event) });
    expect(confirmDownload.mock.calls).toEqual([[{ model: NAME, sizeBytes: content.length }]]);
    const progress = (events as ProgressEvent[]).filter(({ phase }) => phase === "download");
    expect([progress[0]?.done, progress.at(-1)?.done, progress[0]?.total]).toEqual([0, content.length, content.length]);

    hub.requests.length = 0;
    const later = openModel({ model: `hf:acme/tiny/${FILE}`, modelsFolder: folder, env });
    expect((await ask(later)).text).toBe("downloaded");
    expect(hub.requests).toEqual([]);
  });

  it("does not start without a yes", async () => {
    const { hub, obtain, saved } = await setUp();
    await expect(obtain(NAME, { confirmDownload: undefined })).rejects.toMatchObject({ code: "download_declined" });
    expect(hub.requests).toEqual([]);
    await expect(obtain(NAME, { confirmDownload: async () => false })).rejects.toMatchObject({
      code: "download_declined",
    });
    expect([hub.transfers, saved()]).toEqual([[], []]);
  });

  it("can be cancelled while the question is open", async () => {
    const stop = new AbortController();
    const confirmDownload = () => new Promise<boolean>(() => stop.abort(new Error("cancelled")));
    await expect((await setUp()).obtain(NAME, { confirmDownload, signal: stop.signal })).rejects.toThrow("cancelled");
  });

  it.for([true, false])("goes on after an interruption (the server honours ranges: %s)", async (honoursRanges) => {
    const { hub, obtain, saved, interrupt } = await setUp();
    hub.honoursRanges = honoursRanges;
    await interrupt();
    const confirmDownload = vi.fn(async () => true);
    expect(readFileSync(await obtain(NAME, { confirmDownload }))).toEqual(CONTENT);
    expect(confirmDownload).toHaveBeenCalledWith({ model: NAME, sizeBytes: CONTENT.length - 1000 });
    expect(hub.transfers.map(({ headers }) => headers.range)).toEqual([undefined, "bytes=1000-"]);
    expect(saved()).toEqual([`acme/tiny/${FILE}`]);
  });

  it("does not continue an older upload with a newer one", async () => {
    const files = { [FILE]: CONTENT };
    const { obtain, interrupt } = await setUp(files);
    await interrupt();
    files[FILE] = gguf("b");
    expect(readFileSync(await obtain())).toEqual(gguf("b"));
  });

  it("gets past a dropped line and a busy server by itself, but not for ever", async () => {
    const { hub, obtain } = await setUp({ [FILE]: CONTENT, "tiny-Q8_0.gguf": CONTENT });
    const busy = (_: Buffer, response: import("node:http").ServerResponse) => response.writeHead(503).end();
    hub.mishaps.push((body, response) => response.write(body.subarray(0, 500), () => response.destroy()), busy);
    expect(readFileSync(await obtain())).toEqual(CONTENT);
    hub.mishaps.push(busy, busy, busy);
    await expect(obtain("hf:acme/tiny:Q8_0")).rejects.toThrow(/broke off at 0%.*503/);
  });

  it("is given up when the line stays silent", async () => {
    const { hub, obtain } = await setUp();
    hub.mishaps.push(
      (body, response) => response.write(body.subarray(0, 500)),
      () => {},
      () => {},
      () => {},
    );
    await expect(obtain(NAME, { stallTimeoutMs: 1000 })).rejects.toThrow(/broke off.*nothing came for 0.5 s/);
  });

  it("is thrown away if it arrives damaged", async () => {
    const { hub, obtain, saved } = await setUp();
    hub.mishaps.push((_, response) => response.end(gguf("b")));
    await expect(obtain()).rejects.toThrow("checksum is wrong");
    expect(saved()).toEqual([]);
  });

  it("may run twice at once", async () => {
    const { obtain, saved } = await setUp();
    const paths = await Promise.all([obtain(), obtain()]);
    expect(paths.map((path) => readFileSync(path))).toEqual([CONTENT, CONTENT]);
    expect(saved()).toHaveLength(1);
  });

  it("shows the token to the hub alone, and never in a message", async () => {
    const { hub, env, obtain } = await setUp();
    hub.token = "hf_right";
    await expect(obtain()).rejects.toMatchObject({
      code: "unauthorized",
      message: expect.stringContaining("HF_TOKEN"),
    });
    env.HF_TOKEN = "hf_two\nlines";
    await expect(obtain()).rejects.toMatchObject({
      code: "unauthorized",
      message: expect.not.stringContaining("hf_two"),
    });
    env.HF_TOKEN = "hf_right\r\n";
    await obtain();
    expect(hub.transfers.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it.for([
    ["HOME", ".cache/huggingface/token"],
    ["XDG_CACHE_HOME", "huggingface/token"],
    ["HF_HOME", "token"],
  ])("uses the token that the hub's tools saved under %s, unless HF_TOKEN is set", async ([variable, path]) => {
    const { hub, env, obtain } = await setUp();
    hub.token = "hf_saved";
    Object.assign(env, { [variable]: tempFolder({ [path]: "\uFEFFhf_saved\r\n" }), HF_TOKEN: "hf_wrong" });
    await expect(obtain()).rejects.toThrow("The token in HF_TOKEN was sent");
    delete env.HF_TOKEN;
    expect(readFileSync(await obtain())).toEqual(CONTENT);
  });

  it.for([
    "hf.co/acme/tiny",
    "hf.co/acme/tiny:q4_k_m",
    "https://huggingface.co/acme/tiny/tree/main",
    `https://huggingface.co/acme/tiny/resolve/main/${FILE}?download=true`,
  ])("takes the name %s", async (name) => {
    const { obtain } = await setUp();
    expect([isEmbeddedModelName(name), readFileSync(await obtain(name))]).toEqual([true, CONTENT]);
  });

  it.for([
    ["<html>Sign in</html>", "not JSON"],
    ['{"error":"Sign in"}', "not a list of files"],
    ['[{"type":"file","size":1}]', "not a list of files"],
  ])("says so when the hub's listing is %s", async ([listing, reason]) => {
    const { hub, obtain } = await setUp();
    hub.listing = listing;
    await expect(obtain()).rejects.toThrow(`Cannot list acme/tiny at ${hub.url}: its answer is ${reason}.`);
  });

  it("names an endpoint or a folder that cannot be used", async () => {
    const { env, obtain } = await setUp();
    const blocked = join(tempFolder({ file: "" }), "file");
    const model = openModel({ model: NAME, modelsFolder: blocked, env });
    await expect(model.prepare({ confirmDownload: async () => true })).rejects.toThrow(/Cannot save.*not a directory/);
    env.HF_ENDPOINT = "mirror";
    await expect(obtain()).rejects.toThrow("HF_ENDPOINT must be");
  });
});

describe("a model's name", () => {
  const paths = [
    "README.md",
    "mmproj-F16.gguf",
    "../../outside-Q2_K.gguf",
    "tiny-UD-Q4_K_M.gguf",
    FILE,
    "tiny-BF16.gguf",
    "tiny-model.f16.gguf",
    "odd name #1.gguf",
    "big/tiny-Q8_0-00001-of-00002.gguf",
    "big/tiny-Q8_0-00002-of-00002.gguf",
  ];
  const repository = () => setUp(Object.fromEntries(paths.map((path) => [path, CONTENT])));

  it.for([
    ["hf:acme/tiny", [FILE]],
    ["hf:acme/tiny:q4_k_m", [FILE]],
    ["hf:acme/tiny:UD-Q4_K_M", ["tiny-UD-Q4_K_M.gguf"]],
    ["hf:acme/tiny:F16", ["tiny-model.f16.gguf"]],
    ["hf:acme/tiny/odd name #1.gguf", ["odd name #1.gguf"]],
    ["hf:acme/tiny:Q8_0", paths.slice(-2)],
  ] as const)("%s means %s", async ([name, files]) => {
    const { obtain, saved, folder } = await repository();
    expect(await obtain(name)).toBe(join(folder, "acme/tiny", files[0] ?? ""));
    expect(saved().sort()).toEqual(files.map((file) => `acme/tiny/${file}`));
  });

  it.for([
    ["hf:acme/tiny:Q2_K", FILE],
    ["hf:acme/other", "404"],
    ["hf:acme", "hf:user/repo:quant"],
    ["hf:acme/tiny/../../outside-Q2_K.gguf", "hf:user/repo:quant"],
  ] as const)("%s is refused with a hint", async ([name, hint]) => {
    const failure = { code: "model_not_found", message: expect.stringContaining(hint) };
    await expect((await repository()).obtain(name)).rejects.toMatchObject(failure);
  });

  it("is told from a Lemonade model's", () => {
    const names = [DEFAULT_EMBEDDED_MODEL, "./a b.GGUF", "Gemma-4-E4B-it-GGUF", "qwen3:4b"];
    expect(names.map(isEmbeddedModelName)).toEqual([true, true, false, false]);
  });

  it("is listed for each model on disk", async () => {
    const modelsFolder = tempFolder({
      [`acme/tiny/${FILE}`]: "12345",
      "acme/tiny/tiny-Q8_0-00001-of-00002.gguf": "12",
      "acme/tiny/tiny-Q8_0-00002-of-00002.gguf": "34",
      "acme/tiny/tiny-F16.gguf.abc.part": "1",
      "own.gguf": "123",
    });
    expect(await openModel({ model: NAME, modelsFolder }).list()).toEqual([
      { id: NAME, downloaded: true, sizeBytes: 5 },
      { id: "hf:acme/tiny/tiny-Q8_0-00001-of-00002.gguf", downloaded: true, sizeBytes: 4 },
      { id: join(modelsFolder, "own.gguf"), downloaded: true, sizeBytes: 3 },
    ]);
    expect(await openModel({}).list()).toEqual([{ id: DEFAULT_EMBEDDED_MODEL, downloaded: false }]);
  });
});
