import { Llama, LlamaContextSequence } from "node-llama-cpp";
import { expect, it, onTestFinished, vi } from "vitest";
import { ask, openModel, scriptedFile } from "./scripted.ts";

/** A real engine, on a clock that only the test moves, and a wait to put into one of its calls. */
function setUp() {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  let release = () => {};
  let reached = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const stuck = new Promise<void>((resolve) => (reached = resolve));
  const model = openModel({ model: scriptedFile(["one", " two"]), contextSize: 512 });
  onTestFinished(() => {
    release();
    vi.restoreAllMocks();
    vi.useRealTimers();
  });
  const hang = () => {
    reached();
    return released;
  };
  return { model, stuck, hang, release };
}

it("ends a reply that goes silent, fails what waits behind it, and works again if the engine returns", async () => {
  const { model, stuck, hang, release } = setUp();
  const { evaluate } = LlamaContextSequence.prototype;
  vi.spyOn(LlamaContextSequence.prototype, "evaluate").mockImplementationOnce(async function* (...args) {
    for await (const token of evaluate.apply(this, args)) {
      yield token;
      await hang();
    }
  });
  const replies = Promise.allSettled([ask(model), ask(model)]);
  await stuck;
  vi.advanceTimersByTime(60_000);
  const reason = { code: "stalled", retryable: false, message: expect.stringContaining("mid-reply for 60 s") };
  expect(await replies).toMatchObject([{ reason }, { reason }]);
  await expect(ask(model)).rejects.toMatchObject(reason);
  await model.close();
  release();
  vi.useRealTimers();
  await expect.poll(() => ask(model).then(({ text }) => text)).toBe("one two");
});

it.for([
  ["the prompt", LlamaContextSequence.prototype, "evaluateWithoutGeneratingNewTokens", "did not begin its reply"],
  ["loading", Llama.prototype, "loadModel", "made no progress"],
] as const)("waits five times as long for a step of %s", async ([, owner, method, words]) => {
  const { model, stuck, hang } = setUp();
  vi.spyOn(owner as never, method).mockImplementationOnce(hang as never);
  const reply = ask(model);
  await stuck;
  vi.advanceTimersByTime(300_000);
  await expect(reply).rejects.toMatchObject({
    code: "stalled",
    message: expect.stringContaining(`${words} for 300 s`),
  });
});
