import { calling, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { inSession, serving, streamOf } from "./serving.ts";

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const WRITE = calling("file_write", { path: "x.sh", content: "echo hi\n" });

describe.for([false, true])("with stream: %s", (stream) => {
  /** A server whose `ask` gives the same view of both forms of response. */
  async function asking(options) {
    const server = await serving(options);
    const ask = async (request, headers) => {
      const response = await server.chat(request, { stream }, headers);
      const { status, json } = response;
      if (json)
        return { status, content: json.choices?.[0].message.content, end: json.choices?.[0].finish_reason, ...json };
      const { content, end, last } = streamOf(response);
      return { status, content, end, ...last };
    };
    return { ...server, ask };
  }
  const guided = (reply, options) =>
    asking({ flavour: "openai", env: { GAIA_ACTING: "guided" }, replies: () => reply, ...options });

  it("a denied write is named after the model's claim, and in a field", async () => {
    const { ask, sh } = await asking({ replies: [WRITE, "I have created x.sh.", "Hello."] });
    expect(await ask("go", inSession("s"))).toMatchObject({
      status: 200,
      end: "stop",
      content: expect.stringMatching(/^I have created x\.sh\.\n\nNot done: .*denied.*`Create x\.sh`.*--allow/s),
      gaia_denied: [{ tool: "file_write", action: "Create x.sh" }],
    });
    expect(sh("ls")).toBe("");
    const next = await ask("hi", inSession("s"));
    expect([next.content, next.gaia_denied]).toEqual(["Hello.", undefined]);
  });

  it("each denied command is named once, as text, and an allowed one is not", async () => {
    const calls = ["touch ok", "rm `ls` *a*", "mkdir b", "mkdir b"].flatMap(
      (command) => calling("bash_execute", { command }).calls,
    );
    const { ask, sh } = await asking({ args: ["--allow", "touch"], replies: [{ calls }, "Done."] });
    const { content, gaia_denied } = await ask("go");
    expect(gaia_denied.map(({ action }) => action)).toEqual(["Run a command: rm `ls` *a*", "Run a command: mkdir b"]);
    expect(content).toContain("- `` Run a command: rm `ls` *a* ``\n- `Run a command: mkdir b`");
    expect(sh("ls")).toBe("ok\n");
  });

  it("a turn that fails after a denial names it in its error", async () => {
    const { ask } = await asking({ env: { GAIA_MAX_STEPS: "2" }, replies: () => WRITE });
    expect((await ask("go")).error).toMatchObject({
      code: "step_limit",
      message: expect.stringContaining("Create x.sh"),
      gaia_denied: [{ tool: "file_write" }],
    });
  });

  it("a guided chore is shown and named as denied, or is done", async () => {
    const [reply, files] = [block("mv a.txt b.txt"), { "a.txt": "a" }];
    const denied = await guided(reply, { files });
    expect(await denied.ask("rename a.txt to b.txt")).toMatchObject({
      status: 200,
      end: "stop",
      content: expect.stringMatching(/^This was not run:\n\n```bash\nmv a.txt b.txt\n```\n\nNot done/),
      gaia_denied: [{ tool: "bash_execute", action: "Run a command: mv a.txt b.txt" }],
    });
    const allowed = await guided(reply, { files, args: ["-y"] });
    expect((await allowed.ask("rename a.txt to b.txt")).content).toMatch(/^Ran:/);
    expect([denied.sh("ls"), allowed.sh("ls")]).toEqual(["a.txt\n", "b.txt\n"]);
  });

  it("a guided script that may not be saved is still given", async () => {
    const code = '#!/usr/bin/env bash\n# Usage: e.sh DIR\nfind "$1" -type f -empty';
    const { ask, sh } = await guided(block(code));
    const { status, content, gaia_denied } = await ask("write a script e.sh that lists the empty files in a folder");
    expect([status, gaia_denied.at(-1), sh("ls")]).toEqual([
      200,
      { tool: "file_write", action: expect.stringMatching(/^Create .*e\.sh$/) },
      "",
    ]);
    expect(content).toMatch(/^```bash\n#!.*-empty\n```\n\nNot done/s);
  });

  it("a guided answer comes without its drafts, with its command, and with any doubt", async (context) => {
    needsPrograms(context, "bwrap");
    const [reply, files] = [block("grep -c ERROR app.log"), { "app.log": "ERROR a\nok\nERROR b\n" }];
    const sure = await guided(reply, {
      files,
      replies: (_, n) => (n === 0 ? { text: "```bash\nrm", finish: "cut" } : reply),
    });
    expect(await sure.ask("how many errors are in app.log?")).toMatchObject({
      content: "2",
      gaia_notices: [{ level: "info", message: expect.stringContaining("grep -c ERROR app.log") }],
    });
    const unsure = await guided(reply, { files, env: { GAIA_ACTING: "guided", GAIA_MAX_STEPS: "1" } });
    expect((await unsure.ask("how many errors are in app.log?")).content).toMatch(
      /^2\n\nWarning: .*grep.*Check the command\.$/,
    );
  });

  it("a guided explanation follows the client's history, and a guided failure is an error", async () => {
    const { ask, chat, lemonade } = await guided("It keeps words whole.");
    expect(await ask("explain why people quote variables")).toMatchObject({
      content: "It keeps words whole.",
      end: "stop",
    });
    const messages = [
      { role: "system", content: "Speak German." },
      { role: "user", content: "I use dash." },
      { role: "assistant", content: "Noted." },
      { role: "user", content: "explain why people quote variables" },
    ];
    await chat("", { messages, stream });
    expect(JSON.stringify(lemonade.chats.at(-1).messages)).toMatch(/Speak German.*I use dash.*Noted/);
    expect((await ask("how many files are here?")).error.status).toBe(502);
  });
});
