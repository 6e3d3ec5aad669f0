import { join } from "node:path";
import { sh, tempFolder } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { HostWorkspace, installedPrograms } from "../src/index.ts";

function machine() {
  const names = ["home/bin", "home/app/bin", "home/app/part/bin", "other/node_modules/.bin", "other/bin", "spare"];
  const top = tempFolder(Object.fromEntries(names.map((folder) => [`${folder}/tool`, ""])));
  sh(top, "chmod -R +x .; mkdir home/app/.git home/app/part/.git links; ln -s ../../spare home/app/out");
  sh(top, "ln -s ../home/app/bin/tool links/tool; ln -s home/app/bin linked-bin; ln -s home linked-home");
  const open = (root: string, folders: string[], env = {}, confined = false) => {
    const PATH = folders.map((folder) => join(top, folder)).join(":");
    const workspace = new HostWorkspace({
      root: join(top, root),
      env: { HOME: join(top, "linked-home"), PATH, ...env },
    });
    return installedPrograms(Object.assign(workspace, { confined }));
  };
  return { top, open };
}

test.for(["home/app/part/bin", "home/app/bin", "home/app/out", "links", "linked-bin", "other/node_modules/.bin"])(
  "from a repository inside another, a program in %s is passed over",
  async (folder) => {
    const { top, open } = machine();
    const programs = await open("home/app/part", [folder, "other/bin"]);
    expect(await programs.find("tool")).toBe(join(top, "other/bin/tool"));
  },
);

test("the home folder's programs come last, and not at all if confined commands can replace them", async () => {
  const { top, open } = machine();
  expect(await (await open("home", ["home/bin", "other/bin"])).find("tool")).toBe(join(top, "other/bin/tool"));
  expect(await (await open("home", ["home/bin"])).find("tool")).toBe(join(top, "home/bin/tool"));
  expect(await (await open("home", ["home/bin"], {}, true)).find("tool")).toBeUndefined();
});

test("no variable makes a program load the project's code", async () => {
  const { top, open } = machine();
  const own = join(top, "home/app/bin");
  const given = { LD_LIBRARY_PATH: `${own}:/usr/lib:.:`, LD_PRELOAD: `${own}/tool`, PYTHONPATH: "src", KEPT: own };
  const { env } = await open("home/app", [], { ...given, NODE_OPTIONS: "-r ./x", BASH_ENV: "x" });
  expect(env).toEqual({ HOME: join(top, "linked-home"), PATH: "/nonexistent", LD_LIBRARY_PATH: "/usr/lib", KEPT: own });
});

test("callers at the same moment share one look at the PATH, and a later caller looks again", async () => {
  const { top } = machine();
  const env = { HOME: join(top, "home"), PATH: join(top, "moved") };
  const workspace = new HostWorkspace({ root: join(top, "home/app"), env });
  sh(top, "ln -s other/bin moved");
  const [first, second] = await Promise.all([installedPrograms(workspace), installedPrograms(workspace)]);
  expect(second).toBe(first);
  expect(first.env.PATH).toBe(env.PATH);
  sh(top, "ln -sfn home/app/bin moved");
  expect((await installedPrograms(workspace)).env.PATH).toBe("/nonexistent");
});
