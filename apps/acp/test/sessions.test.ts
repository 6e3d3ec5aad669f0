import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { calling, machine, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { connect, inEditor, text, until } from "./editor.ts";

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

describe("a session", () => {
  it("streams thoughts and text, and goes on in the CLI and then in the editor again", async () => {
    const replies = [
      calling("file_read", { path: "a.txt" }),
      { reasoning: "Let me see.", text: "It says hi." },
      "Second.",
      "Third.",
    ];
    const first = await inEditor({ replies, files: { "a.txt": "hi\n" } }, { app: "cli" });
    const { user, sessionId } = first;
    expect(await first.prompt("What is in a.txt?")).toBe("end_turn");
    expect([first.said("agent_thought_chunk"), first.said()]).toEqual(["Let me see.", "It says hi."]);
    expect(first.of("agent_message_chunk").length).toBeGreaterThan(1);
    expect(first.calls()).toMatchObject([
      { title: "Read a.txt", kind: "read", status: "completed", locations: [{ path: join(user.root, "a.txt") }] },
    ]);
    await first.request("session/close", { sessionId });
    expect((await user.run(["--resume", sessionId, "-p", "And then?"])).stdout).toBe("Second.\n");

    const second = await connect(user);
    const { sessions } = await second.request("session/list", { cwd: user.root });
    expect(sessions).toMatchObject([{ sessionId, title: "What is in a.txt?" }]);
    await second.request("session/load", { sessionId, cwd: user.root, mcpServers: [] });
    expect(second.updates.slice(0, 6).map((update) => update.title ?? update.content.text)).toEqual([
      "What is in a.txt?",
      "Read a.txt",
      "Let me see.",
      "It says hi.",
      "And then?",
      "Second.",
    ]);
    await second.session(sessionId).prompt("Once more?");
    expect(second.told()).toMatch(/It says hi.*Second.*Once more/s);
  });

  it("has its own folder, with that project's settings", async () => {
    const locked = tempFolder({ ".gaia/gaia-bash.json": '{ "readOnly": true }' });
    const editor = await inEditor();
    const other = await editor.open({ cwd: locked });
    expect([editor.modes.currentModeId, other.modes.currentModeId]).toEqual(["ask", "read-only"]);
    await expect(other.setMode("allow-all")).rejects.toThrow("It has: read-only.");
    await other.prompt("/run pwd");
    await editor.prompt("/run pwd");
    expect(editor.calls().map(({ rawOutput }) => rawOutput.stdout)).toEqual([`${locked}\n`, `${editor.user.root}\n`]);
    expect(
      await editor.request("session/load", { sessionId: editor.sessionId, cwd: locked, mcpServers: [] }),
    ).toMatchObject({
      modes: { currentModeId: "read-only" },
    });
  });

  it("names what is wrong with a request, and goes on", async () => {
    const editor = await inEditor({ replies: ["Fine."] });
    const { root } = editor.user;
    const broken = tempFolder({ ".gaia/gaia-bash.json": '{ "modle": "x" }' });
    await expect(editor.open({ cwd: broken })).rejects.toThrow('"modle" is not a setting');
    await expect(editor.open({ cwd: "here" })).rejects.toThrow("not an absolute path");
    await expect(editor.open({ cwd: join(root, "gone") })).rejects.toThrow("cannot be a session's folder");
    await expect(editor.request("session/load", { sessionId: "nope", cwd: root, mcpServers: [] })).rejects.toThrow(
      "There is no session nope",
    );
    await expect(editor.session("nope").prompt("Hi")).rejects.toThrow("is not open");
    await expect(editor.prompt([{ type: "image", data: "", mimeType: "image/png" }])).rejects.toThrow("no image");
    await expect(editor.prompt("x".repeat(2 ** 20 + 1))).rejects.toThrow("over the limit of 1 MiB");
    expect(await editor.prompt("Hi")).toBe("end_turn");
  });

  it("announces its commands and skills once the editor knows it, and runs them", async () => {
    const skill = "---\nname: tidy\ndescription: Tidies up\n---\nTidy.\n";
    const editor = await inEditor({
      files: { "my a.sh": "#!/bin/bash\nif true;then echo;fi\n", ".agents/skills/tidy/SKILL.md": skill },
    });
    const { availableCommands } = await until(() => editor.of("available_commands_update")[0]);
    expect(availableCommands.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["lint", "undo", "model", "tidy"]),
    );
    const { stdout } = editor.output;
    expect(stdout.indexOf("availableModes")).toBeLessThan(stdout.indexOf("availableCommands"));
    const uri = pathToFileURL(join(editor.user.root, "my a.sh")).href;
    await editor.prompt([text("/fmt "), { type: "resource_link", name: "my a.sh", uri }]);
    expect(editor.buffer("my a.sh")).toContain("if true; then echo; fi");
    await editor.prompt("/nonsense");
    expect(editor.said()).toContain("There is no command /nonsense");
  });

  it("takes links and embedded context, within the deny rules", async () => {
    const files = { "my notes.txt": "linked words\n", "part.txt": "one\ntwo\n", "secret.txt": "hidden words\n" };
    const editor = await inEditor({ files, replies: ["Fine."] }, { args: ["--deny", "read:secret.txt"] });
    const uri = (name) => pathToFileURL(join(editor.user.root, name)).href;
    await editor.prompt([
      text("Compare"),
      { type: "resource_link", name: "notes", uri: uri("my notes.txt") },
      { type: "resource_link", name: "secret", uri: uri("secret.txt") },
      { type: "resource", resource: { uri: `${uri("part.txt")}#L2:2`, text: "two" } },
      { type: "resource", resource: { uri: `${uri("secret.txt")}#L1:1`, text: "hidden words" } },
      { type: "resource", resource: { uri: "untitled:1", text: "scratch words" } },
    ]);
    for (const part of ["linked words", "part.txt (L2:2) holds:\n```\ntwo\n```", "scratch words"])
      expect(editor.told()).toContain(part);
    expect(editor.told()).not.toContain("hidden words");
    expect(editor.reads).not.toContain(join(editor.user.root, "secret.txt"));
  });
});

describe("a reply", () => {
  it("that breaks off is marked as void, outside its code block, and asked for again", async () => {
    const editor = await inEditor({ replies: [{ text: "Try:\n```bash\nrm -rf", finish: "dropped" }, "Use ls."] });
    await editor.prompt("Hello there");
    expect(editor.said()).toMatch(/rm -rf\n```\n\n> \*\*Disregard the text above:\*\* .*\n\nUse ls\.$/);
    const chunks = editor.of("agent_message_chunk");
    expect(chunks.at(-1).messageId).not.toBe(chunks[0].messageId);
  });

  it("that was rejected is no answer when the session is loaded again", async () => {
    const editor = await inEditor({ replies: ["Let me check the files.", "There are none."] });
    await editor.prompt("Hello there");
    expect(editor.said()).toContain("Disregard the text above");
    editor.updates.length = 0;
    await editor.request("session/load", { sessionId: editor.sessionId, cwd: editor.user.root, mcpServers: [] });
    expect([editor.said("agent_thought_chunk"), editor.said()]).toEqual(["Let me check the files.", "There are none."]);
  });

  it("that is only a draft is shown as a thought", async () => {
    const replies = ["```bash\nif then\n```", "```bash\ntouch made\n```"];
    const editor = await inEditor({ replies, env: { GAIA_ACTING: "guided" } });
    await editor.prompt("Create an empty file named made");
    expect(editor.said("agent_thought_chunk")).toContain("if then");
    expect(editor.said()).not.toContain("if then");
    expect(editor.disk("made")).toBe("");
  });

  it("gives the limit that stopped it", async () => {
    const replies = [{ text: "Half of", finish: "length" }, calling("env_inspect")];
    const editor = await inEditor({ replies, env: { GAIA_MAX_STEPS: "1" } });
    expect([await editor.prompt("Hello"), await editor.prompt("Go on")]).toEqual(["max_tokens", "max_turn_requests"]);
  });

  it("is a clear error without a server", async () => {
    const user = await machine();
    await user.lemonade.close();
    const session = await (await connect(user)).open();
    await expect(session.prompt("Hello")).rejects.toMatchObject({
      message: expect.stringContaining(String(user.lemonade.port)),
      data: { code: "unreachable" },
    });
  });

  it("waits for consent to a download, even in the mode that allows all", async () => {
    const editor = await inEditor({ replies: ["Here."] }, { args: ["--model", "Qwen3-0.6B-GGUF"] });
    await editor.setMode("allow-all");
    editor.answer = () => "reject";
    await expect(editor.prompt("Hello")).rejects.toMatchObject({ data: { code: "download_declined" } });
    expect(editor.asked[0].toolCall.title).toMatch(/Qwen3-0.6B-GGUF is not on this machine yet. Download it/);
    expect(editor.user.lemonade.downloads).toEqual([]);
    editor.answer = ({ options }) => options[0].optionId;
    await editor.prompt("/model Qwen3-0.6B-GGUF");
    expect(editor.user.lemonade.downloads).toEqual(["Qwen3-0.6B-GGUF"]);
    expect(editor.calls().at(-1)).toMatchObject({ title: expect.stringContaining("Download"), status: "completed" });
  });
});

describe("stopping", () => {
  it("works on a reply, an approval and a command, and the next prompt can follow at once", async () => {
    const replies = [
      { text: "Well", finish: "never" },
      calling("bash_execute", { command: "touch made" }),
      calling("bash_execute", { command: "echo started; touch m; sleep 600" }),
      "Fine.",
    ];
    const editor = await inEditor({ replies });
    const cancelled = async (isReady) => {
      const stopped = editor.prompt("Hello");
      await until(isReady);
      await expect(editor.prompt("Me too")).rejects.toThrow("still working");
      await editor.cancel();
      return { stopped };
    };
    editor.answer = () => new Promise(() => {});
    const turns = [await cancelled(() => editor.said()), await cancelled(() => editor.asked.length)];
    editor.answer = () => "once";
    turns.push(await cancelled(() => editor.calls()[1]?.content?.[0].content.text === "```\nstarted\n```"));
    expect(await editor.prompt("Hello")).toBe("end_turn");
    expect(await Promise.all(turns.map(({ stopped }) => stopped))).toEqual(["cancelled", "cancelled", "cancelled"]);
    expect(editor.calls().map(({ status }) => status)).toEqual(["failed", "failed"]);
    expect(existsSync(join(editor.user.root, "made"))).toBe(false);
  });

  it.for(["the end of stdin", "SIGTERM"])("by %s leaves no process", async (how) => {
    const command = "sleep 600 & echo $$ $! > pids; sleep 600";
    const editor = await inEditor({ replies: [calling("bash_execute", { command })] }, { app: "cli" });
    editor.prompt("Go").catch(() => {});
    const file = join(editor.user.root, "pids");
    const pids = await until(
      () => existsSync(file) && /(\d+) (\d+)\n/.exec(readFileSync(file, "utf8"))?.slice(1).map(Number),
    );
    if (how === "SIGTERM") editor.child.kill();
    else editor.child.stdin.end();
    expect(await editor.ended).toMatchObject({ code: 0, stderr: "" });
    await until(() => !pids.some(isAlive));
  });
});
