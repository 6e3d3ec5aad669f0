import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { scriptTools } from "../src/index.ts";
import { conversation } from "./footprint-kit.ts";

const FILES = {
  a: "1\n",
  b: "2\n",
  "d/x.log": "",
  "d/y.log": "",
  "d/.hidden": "",
  "e/keep": "",
  "t.bats": "@test a { :; }\n",
};

/** Commands are only looked at here, unless given to `run`. */
function project(files = {}, change = (workspace) => workspace, tools = undefined) {
  const root = tempFolder({ ...FILES, ...files });
  const workspace = new HostWorkspace({ root, env: { ...cleanEnvironment(), HOME: join(root, "e") } });
  onTestFinished(() => workspace.close());
  const talk = conversation(change(workspace), tools);
  const paths = async (command: string) => {
    const found = await talk.footprint(command);
    const names = found.paths.map(({ path, tree }) => `${relative(root, path) || "."}${tree ? "/**" : ""}`);
    return [...names.sort(), ...(found.unknown.length > 0 ? ["?"] : [])].join(" ");
  };
  return { ...talk, root, paths };
}

const replacing = (members) => (workspace) =>
  new Proxy(workspace, {
    get(target, key) {
      const value = members(target)[key] ?? target[key];
      return typeof value === "function" ? value.bind(target) : value;
    },
  });

describe("the paths of a command", () => {
  it.for([
    ["cat a | grep -c x > /dev/null 2>&1; ls -l $(pwd); echo hi >&2; git status; sed -n 1p a", ""],
    ["sudo -u www env X=1 tee -a ~/rc < a", "e/rc"],
    ["cd d && rm *", "d/x.log d/y.log"],
    ["cd missing; rm a", "a"],
    ["cd d || exit; rm a", "d/a"],
    ["shopt -s dotglob; rm d/*", "d/.hidden d/x.log d/y.log"],
    ["rm -r d", "d/**"],
    ["mkdir -p d n/o", "n/**"],
    ["cp -r d/. e", "e e/.hidden e/x.log e/y.log"],
    ["rsync -a --delete d/ e/", "e/**"],
    ["rsync -a d e", "e/d/**"],
    ["find . -name '*.log' -mtime +3 -delete", "d/x.log d/y.log"],
    ["touch d/z.log; xz -k d/z*", "d/z* d/z*.xz d/z.log d/z.log.xz"],
    ["ln -s a l; echo x > l", "a l"],
    ["zstd --rm a; bunzip2 c.bz2", "a a.zst c c.bz2"],
    ["unzip -o p.zip -d e; chmod +x e/*.sh", "e/**"],
    ["tar xf p.tar -C e; mv e/* d", "d/*/** d/keep/** e/** ?"],
    ["curl -fsSLo a https://example.invalid/x; wget -q https://example.invalid/b", "a b b.1"],
    ["chown -R me: d; chgrp staff a", "a d/**"],
    ["gawk -i inplace '{print $1}' a", "a"],
    ["trap 'rm -f \"$f\"' EXIT; f=a", "a"],
    ["if [ -f x ]; then f() { rm a; }; else f() { rm b; }; fi; f", "a b"],
    ["f=a; bash -c 'rm \"b$f\"'; export f; bash -c 'rm \"c$f\"'", "b ca"],
    ["git restore a; git clean -fd d", "a/** d/**"],
    ["git reset --hard", "./**"],
    ["make; rm a", "a ?"],
    ['rm "$(hostname)"', "?"],
    ["cp a a.$(date +%s)", "?"],
    ['read -r f; rm "$f"', "?"],
    ['for f in d/*; do rm -f "$last"; last=$f; done', "?"],
    ["sed 'w b' a", "?"],
    ["sed $(hostname) s/a/b/ a", "?"],
    ["awk '{print > \"b\"}' a", "?"],
    ["perl -pi -e 'unlink \"b\"' a", "a ?"],
    ["echo 'rm a' > s.sh; bash s.sh", "s.sh ?"],
    ["f() { f; f; f; }; f", "?"],
    ["rm a; if", "a ?"],
  ])("%s: %s", async ([command, expected]) => {
    expect(await project().paths(command)).toBe(expected);
  });

  it("names the parts that cannot be told, and those that change other things", async () => {
    const { footprint } = project({ "deploy.sh": "make\n" });
    const command =
      "systemctl status x && sudo systemctl restart x; sh deploy.sh; git push; echo 1 > /proc/sys/a; sleep 1 &";
    expect(await footprint(command)).toEqual({
      paths: [],
      unknown: ["sh deploy.sh"],
      otherEffects: ["sudo systemctl restart x", "git push", "echo 1 > /proc/sys/a"],
      background: true,
    });
  });

  it("goes by the shell's folder, variables, options and functions", async () => {
    const { run, paths, footprintOf, root } = project();
    await run("cd d; f='p q'; list=(1 2); shopt -s dotglob; ls() { :; }");
    expect(await paths("rm $f .h* *den")).toBe("d/.hidden d/p d/q");
    expect(await paths('rm "${list[1]}"')).toBe("?");
    expect(await paths("ls")).toBe("?");
    expect((await footprintOf("bash_background", { command: 'rm "$f"' })).paths).toEqual([{ path: `${root}/d/p q` }]);
  });

  it("names a link and what it leads to for a write, and only the link for a removal", async () => {
    const { root, paths } = project();
    execFileSync("ln", ["-s", "e/keep", join(root, "l")]);
    expect([await paths("echo > l"), await paths("rm l")]).toEqual(["e/keep l", "l"]);
  });

  it("runs nothing", async () => {
    const { root, footprint } = project({ "s.sh": "touch ran" });
    const before = readdirSync(root);
    await footprint("rm $(touch ran; echo a); sh s.sh");
    expect(readdirSync(root)).toEqual(before);
  });
});

describe("on another machine", () => {
  it("reads sed's -i as that machine's sed does", async () => {
    const { paths } = project(
      {},
      replacing(({ system }) => ({ system: { ...system, platform: "darwin" } })),
    );
    expect(await paths("sed -i .bak s/1/2/ a; sed -i '' s/1/2/ b")).toBe("a a.bak b");
  });

  it("asks about 300 files in as few batches as about 3", async () => {
    const batches = async (count: number) => {
      let made = 0;
      const counting = replacing((target) => ({
        statMany(paths) {
          made++;
          return target.statMany(paths);
        },
      }));
      const files = Object.fromEntries(Array.from({ length: count }, (_, index) => [`m/${index}.txt`, ""]));
      const found = await project(files, counting).footprint('cd m; for f in *.txt; do mv "$f" "${f%.txt}.md"; done');
      expect([found.paths.length >= 2 * count, found.unknown]).toEqual([true, []]);
      return made;
    };
    const few = await batches(3);
    expect(await batches(300)).toBe(few);
    expect(few).toBeLessThanOrEqual(4);
  });

  it("does not take a lost connection for an empty folder", async () => {
    const lost = Object.assign(new Error("The link dropped."), { code: "dropped" });
    const { footprint } = project(
      {},
      replacing(() => ({ realPath: () => Promise.reject(lost) })),
    );
    await expect(footprint("rm d/*")).rejects.toBe(lost);
  });
});

it("counts a test run as unknown unless it has a sandbox of its own", async () => {
  const unknown = async (isolate) =>
    (await project({}, undefined, scriptTools({ isolate })).footprintOf("script_test", { path: "t.bats" })).unknown;
  expect(await unknown(async () => undefined)).toEqual(["the tests in t.bats"]);
  expect(await unknown(async (root) => new HostWorkspace({ root }))).toEqual([]);
});
