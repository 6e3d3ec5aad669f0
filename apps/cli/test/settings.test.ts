// The settings of docs/configuration.md that command-line.test.ts, print.test.ts and the terminal tests leave out.
import { calling, machine } from "@gaia/test-kit";
import { expect, it } from "vitest";

it("prefers GAIA_BASE_URL to its other names, and takes an empty variable for an unset one", async () => {
  const [first, other] = [await machine({ replies: () => "first" }), await machine({ replies: () => "other" })];
  const ask = async (GAIA_BASE_URL) =>
    (await other.run(["-p", "q"], { env: { GAIA_BASE_URL, GAIA_CPP_BASE_URL: other.lemonade.url } })).stdout;
  expect([await ask(`127.0.0.1:${first.lemonade.port}`), await ask("")]).toEqual(["first\n", "other\n"]);
});

it("lets variables override the profile's sampling, and a flag the variable", async () => {
  const { run, lemonade } = await machine({ replies: () => "ok" });
  const env = { GAIA_TEMPERATURE: "0.25", GAIA_THINKING: "1" };
  await run(["-p", "q"]);
  await run(["-p", "q"], { env });
  await run(["-p", "q", "--no-think"], { env });
  expect(lemonade.chats.map((chat) => [chat.temperature, chat.chat_template_kwargs?.enable_thinking])).toEqual([
    [1, false],
    [0.25, true],
    [0.25, false],
  ]);
});

it.for([
  ["SmolLM3-3B", "", false],
  ["SmolLM3-3B", "native", true],
  ["Gemma-4-E4B-it-GGUF", "", true],
  ["Gemma-4-E4B-it-GGUF", "guided", false],
])("%s with GAIA_ACTING=%j is offered tools: %j", async ([id, GAIA_ACTING, offered]) => {
  const env = { GAIA_MODEL_ID: id, GAIA_ACTING };
  const { run, lemonade } = await machine({ models: [{ id }], replies: () => "A hook.", env });
  expect((await run(["-p", "explain trap"])).stdout).toBe("A hook.\n");
  expect(JSON.stringify(lemonade.chats).includes("file_search")).toBe(offered);
});

it("ends a turn after GAIA_MAX_STEPS replies", async () => {
  const replies = (_, index) => calling("file_read", { path: `f${index}` });
  const { run, lemonade } = await machine({ replies, env: { GAIA_MAX_STEPS: "3" } });
  expect(await run(["-p", "q"])).toMatchObject({ code: 1, stderr: expect.stringContaining("GAIA_MAX_STEPS") });
  expect(lemonade.chats).toHaveLength(3);
});

it("sends LEMONADE_API_KEY to the server, and not to commands", async () => {
  const replies = [calling("bash_execute", { command: 'echo "key=$LEMONADE_API_KEY."' }), "ok"];
  const { run, lemonade } = await machine({ replies, apiKey: "k1", env: { LEMONADE_API_KEY: "k1" } });
  await run(["-p", "--yes", "q"]);
  expect(lemonade.chats[1].messages.at(-1).content).toContain("key=.");
});

it.for(["GAIA_TEMPERATURE=3", "GAIA_THINKING=2", "GAIA_ACTING=auto", "GAIA_MAX_TOKENS=-1"])(
  "refuses %s",
  async (setting) => {
    const [name, value] = setting.split("=");
    const { run } = await machine({ env: { [name]: value } });
    expect(await run(["-p", "q"])).toMatchObject({ code: 2, stderr: expect.stringContaining(`${name} must be`) });
  },
);
