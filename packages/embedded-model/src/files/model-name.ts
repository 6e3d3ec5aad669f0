import { ModelError } from "@gaia/core";

/** The model used when none is named: Qwen3 4B Instruct 2507 at 4 bits, a download of 2.5 GB. */
export const DEFAULT_EMBEDDED_MODEL = "hf:unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M";

/** A model on the Hugging Face hub. */
export type HubName = { repo: string } & ({ file: string } | { quant: string });

const HUB_NAME = /^hf:(?<repo>\w[\w.-]*\/\w[\w.-]*)(?::(?<quant>[\w.-]+)|\/(?<file>.+\.gguf))?$/i;
/** The hub's own ways to write a name, as on a model's page and in the address bar. */
const HUB_ADDRESS = /^(?:https?:\/\/)?(?:hf|huggingface)\.co\//i;
/** The ending of one file of a model that is split over several. */
const PART = /-(\d{5})-of-\d{5}(?=\.gguf$)/i;

/** Whether a model's name is meant for the embedded engine: a `.gguf` path, or a name on the hub. */
export function isEmbeddedModelName(name: string): boolean {
  return /^hf:|\.gguf$/i.test(name) || HUB_ADDRESS.test(name);
}

/** Undefined for a name that is a path. */
export function parseHubName(name: string): HubName | undefined {
  const short = HUB_ADDRESS.test(name) ? shortened(name) : name;
  if (!/^hf:/i.test(short)) return undefined;
  const { repo, quant = "Q4_K_M", file } = HUB_NAME.exec(short)?.groups ?? {};
  if (repo === undefined || (file !== undefined && !staysInside(file))) {
    const message = `"${name}" is not a model's name. Write hf:user/repo:quant or hf:user/repo/file.gguf.`;
    throw new ModelError("model_not_found", message);
  }
  return file === undefined ? { repo, quant } : { repo, file };
}

function shortened(address: string): string {
  return address
    .replace(HUB_ADDRESS, "hf:")
    .replace(/\?.*$|(\/tree\/main)?\/?$/, "")
    .replace(/^([^/]+\/[^/]+)\/(?:blob|resolve)\/main\//, "$1/");
}

/** Whether a repository's file is one that the engine is pointed to: not a vision projector, nor a later part. */
export function isModelFile(path: string): boolean {
  const first = (PART.exec(path)?.[1] ?? "00001") === "00001";
  return /\.gguf$/i.test(path) && !/mmproj/i.test(path) && first && staysInside(path);
}

/** The file that a name means among a repository's. Of `x-Q4_0` and `x-UD-Q4_0`, `Q4_0` means the plainer. */
export function chooseFile(name: HubName, paths: string[]): string | undefined {
  if ("file" in name) return paths.find((path) => path === name.file && isModelFile(path));
  const ending = new RegExp(`(^|[-./])${name.quant.replaceAll(".", "\\.")}\\.gguf$`, "i");
  const matches = paths.filter((path) => isModelFile(path) && ending.test(wholeName(path)));
  return matches.sort((a, b) => a.length - b.length || a.localeCompare(b))[0];
}

/** The name that all the parts of a split model share. */
export function wholeName(path: string): string {
  return path.replace(PART, "");
}

function staysInside(path: string): boolean {
  return path.split("/").every((step) => !/^\.{0,2}$|[\\:\0]/.test(step));
}
