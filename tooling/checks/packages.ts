// `npm run check:packages`: installs what users would install, outside the checkout, and checks that it works.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pack } from "../bundle/pack.ts";
import { checkApp, checkGitInstall } from "./packages/apps.ts";
import { checkContents } from "./packages/contents.ts";
import { checkLibraries, checkLightLibraries } from "./packages/libraries.ts";

const scratch = mkdtempSync(join(tmpdir(), "gaia-packages-"));
try {
  const tarballs = pack(join(scratch, "tarballs"));
  const libraries = tarballs.filter(({ isApp }) => !isApp);
  for (const tarball of tarballs) await check(`${tarball.name} has the right files`, () => checkContents(tarball));
  for (const app of tarballs.filter(({ isApp }) => isApp)) {
    await check(`${app.name} installs alone and works`, (folder) => checkApp(app, folder));
  }
  await check("core and tools-fs work with no native code", (folder) => checkLightLibraries(libraries, folder));
  await check("the libraries load, and their types are complete", (folder) => checkLibraries(libraries, folder));
  await check("all apps install from a git URL and work", checkGitInstall);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function check(claim: string, work: (emptyFolder: string) => Promise<void>): Promise<void> {
  try {
    await work(mkdtempSync(join(scratch, "install-")));
    console.log(`ok    ${claim}`);
  } catch (error) {
    console.log(`FAIL  ${claim}\n${error instanceof Error ? error.stack : error}\n`);
    process.exitCode = 1;
  }
}
