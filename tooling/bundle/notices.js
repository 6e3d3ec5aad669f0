import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The package's own licence covers only the wrapper. */
const SHFMT_LICENCE = new URL("shfmt-licence.txt", import.meta.url);

/**
 * The licences of the libraries whose code is in a bundle, which ask to travel with it.
 * @param {import("esbuild").Metafile} metafile
 * @returns {string}
 */
export function thirdPartyNotices({ outputs }) {
  const folders = Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].map(notice).sort();
  return `# Libraries bundled into this program\n\n${notices.join("\n")}`;
}

/**
 * @param {string} folder
 * @returns {string}
 */
function notice(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (name === "@wasm-fmt/shfmt") texts.push(readFileSync(SHFMT_LICENCE, "utf8").trim());
  return `## ${name} ${version}\n\n${texts.join("\n\n")}\n`;
}
