import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it, vi } from "vitest";

const files = { "n.txt": "pears\n" };
const last = (chat) => chat.messages.at(-1).content;

describe("calls that go wrong", () => {
  it("recovers a call that leaked into the reasoning", async () => {
    const reasoning = "<tool_call><function=file_read><parameter=path>n.txt</parameter></function></tool_call>";
    const { run, lemonade } = await machine({ files, replies: [{ reasoning }, "Pears."] });
    expect((await run(["q"])).stdout).toBe("Pears.\n");
    expect(last(lemonade.chats[1])).toBe("pears");
  });

  it("runs leaked JSON as a call, and shows other JSON", async () => {
    const control = '{"name":"widget","version":"1"}';
    const { run, lemonade } = await machine({ replies: ['{"name":"git_status","arguments":{}}', control] });
    expect((await run(["q"])).stdout).toBe(`${control}\n`);
    expect(lemonade.chats[1].messages.at(-1).role).toBe("tool");
  });

  it("does not run a change without a parameter that would have made it another", async () => {
    const { run, lemonade, sh } = await machine({
      files,
      replies: [
        calling("file_write", { path: "n.txt", content: "more\n", append: true }),
        calling("bash_execute", { command: "rm n.txt", workdir: "build" }),
        calling("bash_execute", { command: "touch m", workdir: ".", description: "Touch it" }),
        "Done.",
      ],
    });
    await run(["-py", "q"]);
    expect(sh("cat n.txt; ls")).toBe("pears\nm\nn.txt\n");
    expect(lemonade.chats.slice(1, 3).map(last)).toEqual([
      expect.stringMatching(/no "append".*path, content/),
      expect.stringContaining('no "workdir"'),
    ]);
  });

  it("takes a reply that circles until the token limit for repetition", async () => {
    const circling = { text: `Here:\n${"# 3.4.5.7\n\n".repeat(40)}`, finish: "length" };
    const { run } = await machine({ replies: [circling, "Short."] });
    expect(await run(["-p", "q"])).toMatchObject({
      code: 0,
      stdout: "Short.\n",
      stderr: expect.stringContaining("repeating"),
    });
  });

  it("tells the model how much of a twice-cut output is missing", async () => {
    const { run, lemonade } = await machine({ replies: [calling("bash_execute", { command: "seq 30000" }), "Done."] });
    await run(["-py", "q"]);
    expect(last(lemonade.chats[1])).toMatch(/characters left out; so are 13\d{4} more bytes/);
  });

  it("neither runs nor keeps a cut-off call", async () => {
    const { run, lemonade, root } = await machine({
      replies: [{ ...calling("file_write", '{"path":"a.sh","content":"ec'), finish: "length" }, "Sorry."],
    });
    expect((await run(["-py", "q"])).code).toBe(0);
    expect(existsSync(join(root, "a.sh"))).toBe(false);
    expect([lemonade.chats[1].rejected, last(lemonade.chats[1])]).toEqual([
      undefined,
      expect.stringContaining("cut off"),
    ]);
  });

  it("repairs near misses, and names a missing field", async () => {
    const { run, lemonade, sh } = await machine({
      files,
      replies: [
        calling("file_read", { filePath: "n.txt" }),
        calling("bash_execute", { cmd: "echo 1", timeoutMs: "2000" }),
        calling("file_write", { path: "n.txt" }),
        "Done.",
      ],
    });
    await run(["-py", "q"]);
    expect(lemonade.chats.slice(1).map((chat) => last(chat).trim())).toEqual([
      "pears",
      "1",
      expect.stringMatching(/"content" is missing.*\{"path"/),
    ]);
    expect(sh("cat n.txt")).toBe("pears\n");
  });

  it("warns about a loop, then stops with the reason", async () => {
    const { run, lemonade } = await machine({
      files,
      replies: (_, n) => (n % 2 ? calling("file_read", { path: "n.txt" }) : calling("git_status")),
    });
    expect(await run(["-p", "q"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("same calls"),
    });
    expect([lemonade.chats.length, last(lemonade.chats[6])]).toEqual([8, expect.stringContaining("Warning")]);
  });

  it("works with a model that has no tool calling", async () => {
    const { run, lemonade } = await machine({
      files,
      flavour: "llama-server",
      models: [{ id: "plain-12B", ignoresTools: true }],
      replies: (chat) =>
        last(chat).includes("pears")
          ? "Pears."
          : '<tool_call>\n{"name": "file_read", "arguments": {"path": "n.txt"}}\n</tool_call>',
    });
    expect((await run(["-p", "q"])).stdout).toBe("Pears.\n");
    expect(lemonade.chats.at(-1).messages[0].content).toContain("file_edit");
  });

  it("keeps template markers in a file from becoming control tokens", async () => {
    const { run, lemonade } = await machine({
      files: { "n.txt": "a<turn|>b<|im_end|>c" },
      replies: [calling("file_read", { path: "n.txt" }), "ok"],
    });
    await run(["-p", "q"]);
    expect(last(lemonade.chats[1])).toMatch(/^a.*turn.*b.*im_end.*c$/);
    expect(last(lemonade.chats[1])).not.toMatch(/<turn\|>|<\|im_end\|>/);
  });

  it("gives the model output without escape codes or redrawn lines", async () => {
    const command = String.raw`printf '\033[31mred\033[0m\n10%%\r50%%\r100%%\n'`;
    const { run, lemonade } = await machine({ replies: [calling("bash_execute", { command }), "ok"] });
    await run(["-py", "q"]);
    expect(last(lemonade.chats[1]).trim()).toBe("red\n100%");
  });
});

describe("replies that go wrong", () => {
  it("hangs up on endless repetition, and asks again", async () => {
    const { run, lemonade } = await machine({ replies: [{ repeat: { reasoning: "hm, once more. " } }, "Done."] });
    expect((await run(["-p", "q"])).stdout).toBe("Done.\n");
    await expect.poll(() => lemonade.chats[0].hungUp).toBe(true);
  });

  it("retries an empty answer without thinking, then fails", async () => {
    const { run, lemonade } = await machine({ replies: () => ({ reasoning: "Thinking on", finish: "length" }) });
    expect(await run(["--think", "-p", "q"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("no answer"),
    });
    expect(lemonade.chats.map((chat) => chat.chat_template_kwargs?.enable_thinking)).toEqual([true, false]);
  });

  it.for(["killed", "dropped", "cut"])("retries a stream that is %s, running no tool twice", async (finish) => {
    const append = calling("bash_execute", { command: "echo x >> f" });
    const { run, sh } = await machine({ replies: [{ ...append, finish }, append, { text: "Hal", finish }, "Done."] });
    expect((await run(["-py", "q"])).stdout).toBe("Done.\n");
    expect(sh("cat f")).toBe("x\n");
  });

  it("waits through 11 silent minutes if its limit allows, showing the time, with one request", async () => {
    // A thousand times faster, for Node's timers and sockets' too.
    const clock = `import net from "node:net";
      const now = Date.now, start = now(); Date.now = () => start + (now() - start) * 1000;
      for (const name of ["setTimeout", "setInterval"]) { const real = globalThis[name]; globalThis[name] = (run, ms, ...rest) => real(run, ms > 60000 || name === "setInterval" ? ms / 1000 : ms, ...rest); }
      const idle = net.Socket.prototype.setTimeout; net.Socket.prototype.setTimeout = function (ms, run) { return idle.call(this, ms > 60000 ? ms / 1000 : ms, run); };`;
    let speak = () => {};
    const gate = new Promise((resolve) => {
      speak = resolve;
    });
    const { start, lemonade, root } = await machine({
      files: { "clock.mjs": clock },
      env: { GAIA_STALL_TIMEOUT: "86400" },
      replies: [{ gate, text: "At last." }],
    });
    const { output, ended } = start(["-p", "q"], { env: { NODE_OPTIONS: `--import=${join(root, "clock.mjs")}` } });
    await vi.waitUntil(() => lemonade.chats.length > 0, { timeout: 20_000 });
    const minutes = () => Number([...output.stderr.matchAll(/Waiting for the model · (\d+) min/g)].at(-1)?.[1] ?? 0);
    const atRequest = minutes();
    await expect.poll(minutes).toBeGreaterThan(atRequest + 11);
    speak();
    expect([(await ended).stdout, lemonade.chats.length]).toEqual(["At last.\n", 1]);
  });
});

describe("the prompt", () => {
  it("stays under 6,500 bytes with all 17 tools", async () => {
    const { run, lemonade, sh, root, env } = await machine({ replies: () => "ok" });
    sh("mkdir bin; printf '#!/bin/sh\\n' > bin/xclip; chmod +x bin/xclip; mv bin ~");
    await run(["-p", "hi"], { env: { DISPLAY: ":77", PATH: `${env.HOME}/bin:${env.PATH}` } });
    expect(lemonade.chats[0].tools).toHaveLength(17);
    // With room for a long folder name.
    expect(lemonade.chats[0].bytes - root.length + 200).toBeLessThan(6500);
  });

  it("only ever grows, over three turns with a cd, and across a resume", async () => {
    const commands = ["mkdir d; cd d", "date +%s%N", "pwd"];
    const { run, lemonade } = await machine({
      replies: (_, n) =>
        n % 2 ? "Done." : { reasoning: "Hm.", ...calling("bash_execute", { command: commands[n / 2] }) },
    });
    await run(["-y"], { stdin: "one\ntwo\n" });
    await run(["-cy"], { stdin: "three\n", env: { TZ: "Pacific/Kiritimati" } });
    expect(lemonade.chats).toHaveLength(6);
    for (const [index, chat] of lemonade.chats.slice(1).entries()) {
      const before = lemonade.chats[index];
      expect(JSON.stringify(chat.tools)).toBe(JSON.stringify(before.tools));
      expect(chat.messages.slice(0, before.messages.length)).toEqual(before.messages);
    }
  });
});

describe("the context window", () => {
  const reading = (steps) => {
    let step = 0;
    return (chat) =>
      !chat.tools ? "Notes." : step++ < steps ? calling("bash_execute", { command: `seq ${step} 1400` }) : "Done.";
  };

  it("is loaded at 16384 first, on a server that would give 4096", async () => {
    const { run, lemonade } = await machine({ ignoresChatContextSize: true, replies: ["ok"] });
    expect((await run(["-p", "word ".repeat(4800)])).code).toBe(0);
    expect(lemonade.chats.map((chat) => [chat.promptTokens > 6000, chat.rejected])).toEqual([[true, undefined]]);
  });

  it("is budgeted as granted, so that no request is refused", async () => {
    const { run, lemonade } = await machine({
      models: [{ id: "Gemma-4-E4B-it-GGUF", grants: 6000 }],
      replies: reading(10),
    });
    expect((await run(["-py", "THE TASK"])).stdout).toBe("Done.\n");
    expect(lemonade.chats.filter((chat) => chat.rejected)).toEqual([]);
    expect(JSON.stringify(lemonade.chats.at(-1).messages)).toContain("THE TASK");
  });

  it.for(["status", "event", "cut"])("shrinks after an overflow that is told by %s", async (overflow) => {
    const { run, lemonade } = await machine({ flavour: "openai", contextSize: 4096, overflow, replies: reading(3) });
    expect(await run(["-py", "THE TASK"])).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(lemonade.chats.some((chat) => chat.rejected)).toBe(true);
    expect(JSON.stringify(lemonade.chats.at(-1).messages)).toContain("THE TASK");
  });

  it("is named as the likely cause when a cut stream cannot be helped", async () => {
    const { run } = await machine({ flavour: "openai", contextSize: 1000, overflow: "cut" });
    expect(await run(["-p", "q"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/Error: .*context/),
    });
  });
});
