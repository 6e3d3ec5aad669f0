import { expect, test } from "vitest";
import { ask, connect, GEMMA } from "./ask.ts";

const prefill = "```bash\n";

test.for([
  ["whole", "ls\n", "ls\n"],
  ["whole", "\nls", "\nls"],
  ["whole", "", ""],
  ["trimmed", "\nls\n", "ls\n"],
  ["trimmed", "ls\n", "ls\n"],
  ["none", "ls\n", "ls\n"],
  ["none", "\nls\n", "ls\n"],
  ["none", "``", "``"],
  ["none", "<think>\n\n</think>\n```bash\nls", "ls"],
] as const)("with the echo %s and then %j, a reply holds its prefill once", async ([prefillEcho, written, rest]) => {
  const { model } = await connect({ prefillEcho, replies: [written, { text: [...written] }] });
  expect((await ask(model, { prefill })).text).toBe(prefill + rest);
  expect((await ask(model, { prefill })).text).toBe(prefill + rest);
});

test("a prefill is the last message, and turns thinking off", async () => {
  const { server, model } = await connect({ flavour: "llama-server", replies: ["ls"] });
  await ask(model, { prefill, thinking: true, minP: 0.1 });
  expect(server.chats[0]).toMatchObject({
    messages: [{ role: "user" }, { role: "assistant", content: prefill }],
    chat_template_kwargs: { enable_thinking: false },
    min_p: 0.1,
  });
});

test("a backend that cannot continue a reply is sent no prefill", async () => {
  const { server, model } = await connect({ models: [{ id: GEMMA, recipe: "flm" }], replies: ["Hi."] });
  expect((await ask(model, { prefill })).text).toBe("Hi.");
  expect(server.chats[0].messages).toHaveLength(1);
});
