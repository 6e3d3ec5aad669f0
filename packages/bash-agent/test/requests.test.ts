import { createHash } from "node:crypto";
import { HostWorkspace, ToolState } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { unrequestedChange } from "../src/checks/changes.ts";
import { mayChangeSomething } from "../src/checks/programs.ts";
import { profileOf } from "../src/profiles/profile.ts";
import { ReadAccess } from "../src/read-access.ts";
import { kindFromWording } from "../src/requests/kind.ts";
import { findNamedPaths } from "../src/requests/named-paths.ts";

const FILES = { "deploy.sh": "", "mail server.log": "", "old/a b.txt": "", "people.csv": "" };
function namedIn(words) {
  const workspace = new HostWorkspace({ root: tempFolder(FILES) });
  return findNamedPaths(new ReadAccess(workspace, { permitted: async () => false }), new ToolState(workspace), words);
}

describe("the kind of a request", () => {
  it.for([
    ["how many people are listed?", "look"],
    ["Could you list the biggest files", "look"],
    ["Which files would `rm *.log` remove? Don't do it.", "look"],
    ["find out what the script wrote", "look"],
    ["how do I delete everything in old?", "explain"],
    ["What would `rm -rf old` do?", "explain"],
    ["is it safe to remove old?", "explain"],
    ["review deploy.sh for security issues", "explain"],
    ["thanks!", "explain"],
    ["rm -rf old, is that safe?", "explain"],
    ["rm -rf vs rm -r", "explain"],
    ["have a look at deploy.sh", "explain"],
    ["let me see deploy.sh", "look"],
    ["add up the ages in people.csv", "look"],
    ["hey list the files", "look"],
    ["count insert and update statements in people.csv", "look"],
    ["have I changed deploy.sh today?", undefined],
    ["I need to know if the script works", "look"],
    ["thanks, now delete them", "change"],
    ["get rid of people.csv", "change"],
    ["Delete the tmp files. Show me what is left.", "change"],
    ["make the script executable", "change"],
    ["make a backup of the Makefile", "change"],
    ["add deploy.sh to git", "change"],
    ["fix the line endings of deploy.sh", "change"],
    ["give me my crontab", "look"],
    ["can you delete the old folder?", "change"],
    ["find the empty files and remove them", "change"],
    ["make deploy.sh executable", "change"],
    ["run deploy.sh", "change"],
    ["rename deploy.sh to ship.sh", "change"],
    ["I'd like a small bash script to rotate logs", "script"],
    ["tidy.sh DIR: it should sort photos by year", "script"],
    ["write a script like deploy.sh for staging", "script"],
    ["fix deploy.sh", "edit"],
    ["generate a BATS test for deploy.sh", "file"],
    ["write a python script that adds numbers", "file"],
    ["wie viele Zeilen hat people.csv?", undefined],
  ])("of %j is %s", async ([words, kind]) => {
    const task = { words, named: await namedIn(words), setup: { lastScript: () => undefined } };
    expect(kindFromWording(task)).toBe(kind);
  });
});

describe("the files that a request names", () => {
  it.for([
    ["errors in mail server.log?", ["mail server.log"]],
    ["errors in the mail log", ["mail server.log"]],
    ["what is in a b.txt, or in old/", ["old", "old/a b.txt"]],
    ["the oldest of my-people.csv", ["people.csv"]],
    ["what time is it", []],
  ])("in %j are %j", async ([words, names]) => {
    expect((await namedIn(words)).map(({ name }) => name)).toEqual(names);
  });
});

describe("a change", () => {
  const gone = (path) => ({ path, change: "deleted", kind: "file", before: path });
  const made = (path, after = "new") => ({ path, change: "created", kind: "file", after });
  const edited = (path, after = "new") => ({ path, change: "changed", kind: "file", before: "old", after });

  it.for([
    ["delete the .tmp files", [gone("a/b.tmp")], undefined],
    ["delete the .tmp files", [gone("a/b.txt")], "no .tmp file"],
    ["list the .tmp files, but don't delete them", [gone("b.tmp")], "not asked for"],
    ["remove the logs except keep.log", [gone("keep.log")], "to be left alone"],
    ["remove the logs older than a week", [gone("today.log")], "not old"],
    ["rename a to b", [gone("a"), made("b", "a")], undefined],
    ["rename a to b", [gone("a"), edited("b", "a")], "it deleted a"],
    [
      "rename a to b",
      [
        { ...gone("a"), kind: "directory", before: undefined },
        { ...made("b"), kind: "directory" },
      ],
      undefined,
    ],
    ["copy a to b", [gone("a"), made("b", "a")], "it moved a"],
    ["delete the .log files in logs", [gone("logs/keep.txt")], "no .log file"],
    ["delete the .log files in logs", [gone("other/b.log")], "not about"],
    ["delete logs and the .tmp files", [gone("logs/keep.txt"), gone("b.tmp")], undefined],
    ["delete the .tmp files in logs, except those in logs/keep/", [gone("logs/a.tmp")], undefined],
    ["delete the .tmp files in logs, except those in logs/keep/", [gone("logs/keep/a.tmp")], "left alone"],
    ["delete the old files", [gone(".git/HEAD")], "git's own"],
    ["remove the blank lines from notes.txt", [gone("notes.txt")], "as a whole"],
    ["remove repeated lines from notes.txt", [edited("notes.txt", createHash("sha256").digest("hex"))], "it emptied"],
    ["sort the lines in n.txt", [edited("n.txt")], undefined],
    ["replace .com with .org in all files", [edited("a.txt")], undefined],
    ["Dateien umbenennen", [gone("a"), made("b", "a")], undefined],
    ["Dateien umbenennen", [gone("a")], "it deleted a"],
    ["compress a.log", [gone("a.log"), made("a.log.gz")], undefined],
    ["back up a.log", [edited("a.log")], "it rewrote a.log"],
    ["make x executable", [edited("x", "old")], undefined],
    ["write a script that counts words", [made("words.tmp")], "it created words.tmp"],
  ])("for %j: %j is objected to as %j", async ([words, changes, objection]) => {
    const named = /logs (and|, ex)|in logs/.test(words) ? ["logs"] : [];
    const found = await unrequestedChange(changes, {
      words,
      named,
      folders: named,
      isFresh: async (path) => path === "today.log",
    });
    expect(found).toEqual(objection && expect.stringContaining(objection));
  });

  it.for([
    ["delete old/r2.tmp", "old/r2.tmp", false],
    ["delete ./old/r2.tmp", "old/r2.tmp", false],
    ["delete old/r2.tmp", "old/r1.tmp", true],
    ["delete old/r2.tmp", "r2.tmp", true],
    ["delete r2.tmp in old", "old/r1.tmp", true],
    ["delete old/r2.tmp and r2.tmp", "r2.tmp", false],
    ["delete old/r2.tmp and r2.tmp", "old/r1.tmp", true],
    ["delete old/r2.tmp and its backup", "old/r2.tmp~", false],
    ["delete everything in old except old/r2.tmp", "old/r1.tmp", false],
    ["delete the copies of r2.tmp in old", "old/r1.tmp", false],
  ])("for %j, which names a file: is deleting %s too much? %s", async ([words, path, tooMuch]) => {
    const scope = { words, named: ["old/r2.tmp", "r2.tmp", "old"], folders: ["old"], isFresh: async () => false };
    expect(await unrequestedChange([gone(path)], scope)).toBe(
      tooMuch ? `it deleted ${path}, which the request is not about` : undefined,
    );
  });
});

describe("a command that no trial has watched", () => {
  it.for([
    ["df -h 2>/dev/null | awk '$5 > 80'", "df awk", true],
    ["git branch --merged", "git", true],
    ["node --version", "node", true],
    ["systemctl status nginx", "systemctl", true],
    ["git branch --merged | xargs git branch -d", "git xargs", false],
    ["gunzip x.gz && wc -l x", "gunzip wc", false],
    ["./clean.sh", "./clean.sh", false],
    ["ps aux > list", "ps", false],
    ["journalctl --vacuum-time=1d", "journalctl", false],
    ["find / -name core -delete", "find", false],
  ])("%j, of %s, only reads: %j", ([command, programs, reads]) => {
    expect(mayChangeSomething(command, programs.split(" ")) === undefined).toBe(reads);
  });
});

describe("a model's way of acting", () => {
  it.for([
    ["Gemma-4-E4B-it-GGUF", {}, "native"],
    ["/models/30B/renamed.gguf", { name: "SmolLM3 3B" }, "guided"],
    ["Qwen3-0.6B-GGUF", {}, "guided"],
    ["Qwen3-Coder-30B-A3B", {}, "native"],
    ["unheard-of", {}, "native"],
    ["unheard-of", { parameters: 2e9 }, "guided"],
    ["unheard-of", { supports: { callsInHistory: false } }, "guided"],
    ["unheard-of", { parameters: 27e9, supports: { tools: false } }, "native"],
  ])("for %s with %j is %s", ([id, info, acting]) => {
    expect(profileOf(id, { contextSize: 4096, engine: "", ...info }).acting).toBe(acting);
  });
});
