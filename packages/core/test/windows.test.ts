import { mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { findGitBash, spawnArguments, windowsEnvironment } from "../src/workspace/host/windows-git-bash.ts";
import { makeWindowsLink } from "../src/workspace/host/windows-links.ts";
import { mixedPaths } from "../src/workspace/host/windows-mixed-paths.ts";
import { fromGitBash, toGitBash } from "../src/workspace/host/windows-paths.ts";
import { NetworkShares } from "../src/workspace/host/windows-shares.ts";

const GIT = "C:\\Program Files\\Git";
const TEMP = "C:\\Users\\me\\AppData\\Local\\Temp";
const SYSTEM = "C:\\Windows\\System32";
const gitBash = { root: GIT, temporary: TEMP };
const having =
  (...paths: string[]) =>
  (path: string) =>
    paths.includes(path);

describe("a path as Git Bash reads it", () => {
  test.each([
    ["/c/p/a.sh", "C:\\p\\a.sh"],
    ["/d", "D:\\"],
    ["/./c//p/", "C:\\p"],
    ["/tmp/tmp.x1", `${TEMP}\\tmp.x1`],
    ["/etc/profile", `${GIT}\\etc\\profile`],
    ["/bin/ls", `${GIT}\\usr\\bin\\ls`],
    ["/work/a", `${GIT}\\work\\a`],
    ["c:/p/a b", "C:\\p\\a b"],
    ["D:\\p\\a", "D:\\p\\a"],
    ["sub/../a", "C:\\work\\a"],
    ["..\\other\\a", "C:\\other\\a"],
    ["", "C:\\work"],
  ])("%s is %s", (text, path) => {
    expect(fromGitBash(gitBash, "C:\\work", text)).toBe(path);
  });

  test.each([
    "../../d/secret",
    "/tmp/../c/secret",
    "/bin/../c/secret",
    "/../c/secret",
    "/proc/cygdrive/c/secret",
    "/dev/clipboard",
    "//server/share/a",
    "\\\\server\\share\\a",
    "\\secret",
    "/c/p\\a",
    "C:secret",
    ".env::$DATA",
    ".env.",
    ".env ",
    ".en?",
    "sub/CON",
  ])("%s is not guessed at", (text) => {
    expect(fromGitBash(gitBash, "C:\\work", text)).toBeUndefined();
  });

  test("a Windows path comes back from bash's spelling unchanged", () => {
    expect(toGitBash("C:\\my work\\a.sh")).toBe("/c/my work/a.sh");
    expect(fromGitBash(gitBash, undefined, toGitBash("C:\\my work\\a.sh"))).toBe("C:\\my work\\a.sh");
  });
});

describe("finding Git Bash", () => {
  const scoop = "C:\\Users\\me\\scoop";
  test.each([
    [{ Path: "D:\\Git\\cmd\\" }, "D:\\Git"],
    [{ PATH: "D:\\Git\\mingw64\\bin" }, "D:\\Git"],
    [{ Path: `${scoop}\\shims` }, `${scoop}\\apps\\git\\current`],
    [{ PROGRAMFILES: "C:\\Program Files" }, GIT],
    [{ LOCALAPPDATA: "C:\\Local" }, "C:\\Local\\Programs\\Git"],
  ])("from %o", (env, root) => {
    expect(findGitBash(env, having(`${root}\\usr\\bin\\bash.exe`))?.root).toBe(root);
  });

  test("neither WSL's bash nor one in a relative folder counts", () => {
    expect(findGitBash({ Path: `${SYSTEM};tools\\bin` }, (path) => path.endsWith("bash.exe"))).toBeUndefined();
  });

  test("from PowerShell, the environment becomes that of a Git Bash window", () => {
    const Path = `${SYSTEM};${SYSTEM}\\OpenSSH\\;${GIT}\\cmd`;
    const exists = having(`${GIT}\\usr\\bin\\bash.exe`, `${GIT}\\mingw64\\bin`);
    const env = windowsEnvironment({ Path, USERPROFILE: "C:\\Users\\me" }, exists);
    expect(env).toEqual({
      PATH: `${SYSTEM}\\OpenSSH\\;${GIT}\\mingw64\\bin;${GIT}\\usr\\bin;${Path}`,
      USERPROFILE: "C:\\Users\\me",
      HOME: "C:\\Users\\me",
      MSYSTEM: "MINGW64",
    });
    expect(windowsEnvironment(env, exists)).toEqual(env);
    expect(windowsEnvironment({ Path }, having())).toEqual({ PATH: Path });
  });
});

test("only Git Bash's own programs get arguments quoted against their expansion", () => {
  const exists = having(`${GIT}\\usr\\bin\\msys-2.0.dll`);
  const given = ["a*", "it's", 'say "\\n"', "C:\\p\\", ""];
  expect(spawnArguments(`${GIT}\\usr\\bin\\sh.exe`, given, exists)).toEqual({
    args: ['"a*"', `"it's"`, '"say \\"\\\\n\\""', '"C:\\p/"', '""'],
    argv0: `"${GIT}\\usr\\bin\\sh.exe"`,
    windowsVerbatimArguments: true,
  });
  expect(spawnArguments(`${GIT}\\cmd\\git.exe`, given, exists)).toEqual({ args: given });
});

test("without the right to make links, one to a folder becomes a junction, and one to a file says what is needed", () => {
  const root = tempFolder({ "a.txt": "" });
  mkdirSync(join(root, "folder"));
  const junctionsOnly: typeof symlinkSync = (target, path, type) => {
    if (type !== "junction") throw Object.assign(new Error("refused"), { code: "EPERM" });
    symlinkSync(target, path, type);
  };
  makeWindowsLink("folder", join(root, "link"), junctionsOnly);
  expect(readlinkSync(join(root, "link"))).toContain(join(root, "folder"));
  expect(() => makeWindowsLink("a.txt", join(root, "other"), junctionsOnly)).toThrow("Developer Mode");
});

test("on Windows, a target's paths stay POSIX paths and this machine's stay its own", () => {
  const { basename, dirname, join, relative, resolve } = mixedPaths;
  expect([join("/srv", "a\\b"), resolve("/srv/app", "../c:d"), dirname("/srv/a\\b"), basename("/srv/a\\b")]).toEqual([
    "/srv/a\\b",
    "/srv/c:d",
    "/srv",
    "a\\b",
  ]);
  expect([join("C:\\work", "a/b"), resolve("C:\\work", "/a")]).toEqual(["C:\\work\\a\\b", "C:\\a"]);
  expect([relative("/srv", "/SRV/a"), relative("C:\\work", "c:\\WORK\\a\\b"), join("", "a", "b")]).toEqual([
    "../SRV/a",
    "a/b",
    "a/b",
  ]);
});

test("of network shares, only those that the user works on are looked at", () => {
  const shares = new NetworkShares();
  shares.allow("\\\\files\\team\\project");
  shares.allow("C:\\Users\\me");
  for (const path of ["D:\\a", "\\\\FILES\\Team\\other", "//files/team/a"])
    expect(() => shares.check(path)).not.toThrow();
  for (const path of [
    "\\\\other\\team\\a",
    "//files/secret/a",
    "\\\\?\\UNC\\other\\a",
    "\\\\.\\pipe\\a",
    "\\/other/a",
  ]) {
    expect(() => shares.check(path), path).toThrow("network share");
  }
});
