import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { changedPaths, conversation, covers, scan } from "./footprint-kit.ts";

// Every path in these commands stays inside the temporary folder, where HOME is too.
const SETUP = String.raw`
mkdir -p home etc/conf.d up/work && cd up/work && mkdir -p src/lib logs empty
for f in a.txt b.txt 'my file.txt' .env src/m.c src/lib/u.c logs/x.log logs/y.log ~/notes ../../etc/app.conf \
  ../../etc/conf.d/one.conf; do printf 'one\ntwo\none\n' > "$f"; done
ln -s ../../etc/app.conf link; ln -s ../../etc/conf.d dirlink; ln -s ../../etc/later dangling
tar cf pack.tar src; gzip -c a.txt > old.gz; printf 'a.txt\nlogs/x.log\n' > list
printf '%s\n' '--- a/a.txt' '+++ b/a.txt' '@@ -1,3 +1,3 @@' ' one' -two +2 ' one' > fix.patch
cat > tidy.sh <<'END'
#!/usr/bin/env bash
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
suffix=.old
keep() { local file=$1; cp "$file" "$file$suffix"; }
while [ $# -gt 0 ]; do
  case $1 in
    -s) suffix=$2; shift 2 ;;
    *) keep "$1"; rm "$1"; shift ;;
  esac
done
echo done >> "$here/tidy.log"
END
chmod +x tidy.sh`;

const FILES = [
  "a.txt",
  "b.txt",
  "'my file.txt'",
  ".env",
  "src/m.c",
  "link",
  "dirlink/one.conf",
  "~/notes",
  "../../etc/app.conf",
  "new",
];
const FOLDERS = ["src", "logs", "empty", "dirlink", "src/lib/", "~", "../../etc", "made"];
const MANY = [
  "*.txt",
  "logs/*",
  "{a,b}.txt",
  "src/*/*.c",
  "[ab].tx?",
  "dirlink/*",
  "~/n*",
  "a.txt link",
  "n{1..3}",
  "../../etc/*.conf",
];

/** F is a file, D a folder and M several files. */
const SIMPLE = String.raw`echo x > F
echo x >> F 2>&1
ls nothing &> F
: >| F
echo x > dangling
rm F
rm -f M
rm -rf D
rmdir D
mv F F
mv M D
mv D D
mv -b F F
mv -t D F
cp F F
cp M D
cp -r D D
cp -a src/. D
cp --backup=numbered F F
cp --parents src/m.c D
ln -sf ~/notes F
ln -s ~/notes D
ln -sfn logs dirlink
install -m 600 F F
install -D F D/p/q/r
install -d -m 700 D
mkdir -p D/p/q
touch M
truncate -s 0 M
sed -i s/one/1/ M
sed -i.bak -e '/two/d' F
sed -ni 1p F
perl -pi -e 's/one/1/g' M
perl -i.orig -ne 'print unless /two/' F
echo x | tee -a F F
sort -u -o F a.txt
uniq a.txt F
dd if=list of=F
chmod 600 M
chmod -R g+w D
chmod -w F
gzip M
gzip -r logs
gunzip old.gz
gzip -dk old
tar xf pack.tar -C D
tar -czf F src
tar cf out.tar --remove-files logs
shred -u -n 1 F
patch -b -p1 < fix.patch
find D -name '*.c*' -delete
find . -type f -name '*.log' -exec rm {} +
find D -type f ! -name '*.c' -exec cp {} {}.1 \;
find logs -type f -print0 | xargs -0 gzip
find src -name '*.c' | while read -r f; do mv "$f" "$f.x"; done
grep -rl two D | xargs sed -i s/two/2/
ls -t logs/* | tail -n +2 | xargs rm
xargs -I% cp % %.copy < list
rm $(cat list)
for f in M; do mv "$f" "@{f%.*}.md"; done
for f in M; do cp "$f" D/"$(basename "$f")".1; done
v=F; echo x > "$v"
v=(F F); rm -f "@{v[@]}"
v=F; cp list "@{v/t/T}"
t=$(mktemp); sort F > "$t"; mv "$t" F
./tidy.sh F
bash tidy.sh -s .was M
f() { rm -f "$@"; }; f M
if [ -f F ]; then v=F; else v=F; fi; echo x > "$v"`
  .replaceAll("@{", "${")
  .split("\n");

const WRAPPED = [
  (c) => c,
  (c) => `(${c})`,
  (c) => `{ ${c}; } > /dev/null`,
  (c) => `true && ${c}`,
  (c) => `bash -c '${c.replaceAll("'", "'\\''")}'`,
  (c) => `timeout 20 env A=1 nice -n 1 bash -c '${c.replaceAll("'", "'\\''")}'`,
  (c) => `cd src; cd ..; ${c}`,
  (c) => `cd nowhere; ${c}`,
  (c) => `x=$(${c})`,
  (c) => `bash <<'END'\n${c}\nEND\n:`,
];

function generator(seed: number) {
  let state = seed;
  const pick = (items) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return items[(state >>> 8) % items.length];
  };
  const fill = (template: string) =>
    template.replace(/(?<![-\w])[FDM]\b/g, (letter) => pick({ F: FILES, D: FOLDERS, M: MANY }[letter]));
  return { pick, fill };
}

function bench() {
  // A relative link that is moved up leads further up, so there is room above.
  const [top, pristine] = [join(tempFolder({ "room/above/.keep": "" }), "room/above"), tempFolder()];
  const cwd = join(top, "up/work");
  const env = { ...cleanEnvironment(), HOME: join(top, "home"), TMPDIR: tempFolder() };
  execFileSync("bash", ["-ec", SETUP], { cwd: top, env });
  cpSync(top, pristine, { recursive: true, verbatimSymlinks: true });
  const before = scan(top);
  const workspace = new HostWorkspace({ root: cwd, env });
  onTestFinished(() => workspace.close());
  const { footprint } = conversation(workspace);
  return async (command: string) => {
    const found = await footprint(command);
    spawnSync("bash", ["-c", command], { cwd, env, stdio: "ignore" });
    const changed = changedPaths(before, scan(top));
    if (changed.length > 0) {
      for (const name of ["home", "etc", "up"]) rmSync(join(top, name), { recursive: true, force: true });
      cpSync(pristine, top, { recursive: true, verbatimSymlinks: true });
    }
    return { command, changed, missed: changed.filter((path) => !covers(found, path)), unknown: found.unknown };
  };
}

/** Set FOOTPRINT_SEED to try other commands. */
const SEED = Number(process.env.FOOTPRINT_SEED ?? 1);

describe.runIf(process.platform === "linux")("a footprint, against what bash really changes", () => {
  it("covers an ordinary command, with nothing unknown", { timeout: 300_000 }, async () => {
    const { pick, fill } = generator(SEED);
    const attempt = bench();
    const results = [];
    for (const template of [...SIMPLE, ...SIMPLE]) results.push(await attempt(pick(WRAPPED)(fill(template))));
    expect(results.filter(({ missed, unknown }) => missed.length + unknown.length > 0)).toEqual([]);
    expect(results.filter(({ changed }) => changed.length > 0).length).toBeGreaterThan(SIMPLE.length);
  });

  it("covers commands that work on each other's results, or says that it cannot", { timeout: 300_000 }, async () => {
    const { pick, fill } = generator(SEED + 1);
    const attempt = bench();
    const results = [];
    for (let round = 0; round < 100; round++) {
      results.push(await attempt(Array.from({ length: 4 }, () => fill(pick(SIMPLE))).join(pick(["; ", "\n", " && "]))));
    }
    const told = results.filter(({ unknown }) => unknown.length === 0);
    expect(told.filter(({ missed }) => missed.length > 0)).toEqual([]);
    expect(told.length).toBeGreaterThan(70);
  });
});
