// The start of every built app: runs the bundle's chunks, and keeps their compiled form between runs. Compiling is
// about half of the start-up time, and Node 20 has no cache of its own.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

/** A smaller chunk compiles in about the time that its cache takes to read. */
const WORTH_CACHING = 512;
/** Node's modules that take a while to load, and that many runs import without using. */
const DEFERRED = /^node:(child_process|crypto|http2|module|zlib)$/;

/** @typedef {{ file: string, script: Script, cachedBytes: number }} Compiled */

/**
 * Runs the chunk `main.js` in `folder`.
 * @param {{ folder: string, name: string, build: string }} app `build` is a digest of all chunks.
 * @returns {void}
 */
export function launch({ folder, name, build }) {
  /** @type {Map<string, { exports: object }>} */
  const modules = new Map();
  /** @type {Compiled[]} */
  const compiled = [];
  // V8 itself tells two sources apart only by their length.
  const cache = cacheFolder(folder, name, `${build}-${process.version}-${process.arch}`);

  /** @type {(id: string) => unknown} */
  const load = (id) => {
    if (!id.startsWith("./")) return DEFERRED.test(id) ? deferred(id) : require(id);
    const known = modules.get(id);
    if (known) return known.exports;
    const filename = `${folder}/chunks${id.slice(1)}`;
    // Given an encoding, Node 20 reads 8 KB at a time.
    const source = readFileSync(filename).toString();
    const file = cache && source.length >= WORTH_CACHING ? cache + id.slice(1) : undefined;
    const cachedData = file === undefined ? undefined : readCache(file);
    const script = new Script(source, { filename, cachedData });
    if (file) compiled.push({ file, script, cachedBytes: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0) });
    const module = { exports: {} };
    modules.set(id, module);
    const importExternal = (/** @type {string} */ external) => import(external);
    script.runInThisContext()(module, load, filename, dirname(filename), importExternal);
    return module.exports;
  };

  process.once("exit", () => {
    // A chunk that is new to the cache means a new kind of run, which has compiled more of the old ones too.
    if (cache && compiled.some(({ cachedBytes }) => cachedBytes === 0)) writeCache(cache, compiled);
  });
  load("./main.js");
}

/**
 * Stands in for a module, which is loaded when one of its exports is first used, or when they are listed.
 * @param {string} id
 * @returns {object}
 */
function deferred(id) {
  return new Proxy(
    {},
    { get: (_, key) => require(id)[key], ownKeys: (target) => Reflect.ownKeys(Object.assign(target, require(id))) },
  );
}

/**
 * Beside the code if that is the user's own; else in their data folder, which a sandbox hides. Either way, whoever
 * could change the cache could already act as the user. So under `sudo`, which may keep their HOME, there is none.
 * @param {string} folder
 * @param {string} name
 * @param {string} key
 * @returns {string | undefined}
 */
function cacheFolder(folder, name, key) {
  const { NODE_DISABLE_COMPILE_CACHE, HOME } = process.env;
  if (NODE_DISABLE_COMPILE_CACHE) return undefined;
  const user = process.geteuid?.();
  if (user === undefined || statSync(folder).uid === user) return `${folder}/cache/${key}`;
  return user !== 0 && HOME?.startsWith("/") ? join(HOME, ".gaia", "cache", name, key) : undefined;
}

/**
 * @param {string} file
 * @returns {Buffer | undefined}
 */
function readCache(file) {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} cache
 * @param {Compiled[]} compiled
 * @returns {void}
 */
function writeCache(cache, compiled) {
  const temporary = join(cache, `${process.pid}.tmp`);
  try {
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    for (const other of readdirSync(dirname(cache))) {
      if (other !== basename(cache)) rmSync(join(dirname(cache), other), { recursive: true, force: true });
    }
    for (const { file, script, cachedBytes } of compiled) {
      const data = script.createCachedData();
      if (data.length <= cachedBytes) continue;
      // V8 does not check what it is given, so a file must be whole before it has its name.
      writeFileSync(temporary, data, { flush: true, mode: 0o600 });
      renameSync(temporary, file);
    }
  } catch {
    // A full disk, say. The next start is merely slower.
  }
}
