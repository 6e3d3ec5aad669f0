import { createRequire } from "node:module";
import { HostWorkspace, readBytes, type Workspace } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";

const FOLDERS = ["bin", "lib/bats-core", "libexec/bats-core"];
const LIBRARIES = ["bats-support", "bats-assert"];
const TEST_FUNCTIONS = join("lib/bats-core", "test_functions.bash");

/** Replaces BATS's two loaders with ones that turn to our libraries when the tests' own are not there. */
const LOADERS = `
load() {
  local _gaia_path=\${1:?} _gaia_library
  [[ $_gaia_path == /* ]] || _gaia_path=$BATS_TEST_DIRNAME/$_gaia_path
  _gaia_library=\${_gaia_path%.bash}
  _gaia_library=\${_gaia_library%/load}
  _gaia_library=$BATS_ROOT/libraries/\${_gaia_library##*/}
  if [[ ! -f $_gaia_path && ! -f $_gaia_path.bash && -f $_gaia_library ]]; then set -- "$_gaia_library"; fi
  bats_load_safe "$@" || exit 1
}

bats_load_library() {
  BATS_LIB_PATH=\${BATS_LIB_PATH-}:$BATS_ROOT/libraries bats_load_library_safe "$@" || exit 1
}
`;

/** The folder of the `bats` npm package, if it is installed beside this code. */
export function batsPackage(): string | undefined {
  return packageFolder("bats");
}

/** Copies BATS and its libraries into the workspace, since a sandbox or another machine cannot see where they are. */
export async function installBats(workspace: Workspace, from: string, to: string): Promise<void> {
  const host = new HostWorkspace({ root: from });
  const read = async (path: string): Promise<Buffer> => (await readBytes(host, path, 1024 * 1024)).bytes;
  const listings = await Promise.all(FOLDERS.map((folder) => host.list(join(from, folder))));
  const files = FOLDERS.flatMap((folder, index) => (listings[index] ?? []).map(({ name }) => join(folder, name)));
  const copies = files.map(async (file) => {
    const bytes = Buffer.concat([await read(join(from, file)), Buffer.from(file === TEST_FUNCTIONS ? LOADERS : "")]);
    await workspace.write(join(to, file), bytes, { executable: true });
  });
  // Each library goes as one file, which saves writes here and a process for each part in every test.
  const libraries = LIBRARIES.map(async (name) => {
    const folder = packageFolder(name);
    if (folder === undefined) return;
    const parts = await Promise.all(
      (await host.list(join(folder, "src"))).map((part) => read(join(folder, "src", part.name))),
    );
    await workspace.write(join(to, "libraries", name), Buffer.from(parts.join("\n")));
  });
  await Promise.all([...copies, ...libraries]);
}

/** The BATS_LIB_PATH of a run: the user's, then the folders in which the project keeps libraries, then the system's. */
export function libraryPath(given: string | undefined, files: readonly string[]): string {
  const own = files
    .filter((file) => /[\\/]bats-[\w-]+[\\/]load\.bash$/.test(file))
    .map((file) => dirname(dirname(file)));
  return [...new Set([given, ...own, "/usr/lib/bats"])].filter(Boolean).join(":");
}

function packageFolder(name: string): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
