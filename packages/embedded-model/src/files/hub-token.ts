import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText, describeError, ModelError } from "@gaia/core";

const MAX_FILE_BYTES = 4096;

export interface HubToken {
  value: string;
  /** For messages: the variable or the file. */
  source: string;
}

/** The user's token: `HF_TOKEN`, else the one that the hub's own tools have saved. */
export function hubToken(env: NodeJS.ProcessEnv): HubToken | undefined {
  const given = env.HF_TOKEN?.trim();
  const token = given ? { value: given, source: "HF_TOKEN" } : savedToken(env);
  // Checked here because fetch would quote the token in its complaint.
  if (!token || /^[!-~]+$/.test(token.value)) return token;
  throw new ModelError(
    "unauthorized",
    `${token.source} holds a space or a character that no token has. Copy it again.`,
  );
}

function savedToken(env: NodeJS.ProcessEnv): HubToken | undefined {
  const home = env.HOME || env.USERPROFILE;
  const cache = env.XDG_CACHE_HOME || (home && join(home, ".cache"));
  const folder = env.HF_HOME || (cache && join(cache, "huggingface"));
  const path = env.HF_TOKEN_PATH || (folder && join(folder, "token"));
  if (!path || /^(1|true|on|yes)$/i.test(env.HF_HUB_DISABLE_IMPLICIT_TOKEN ?? "")) return undefined;
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile()) return undefined;
    if (found.size > MAX_FILE_BYTES) throw new Error("it is too long to be a token");
    const value = decodeText(readFileSync(path)).trim();
    return value === "" ? undefined : { value, source: path };
  } catch (cause) {
    const message = `Cannot read the hub's token in ${path}: ${describeError(cause)}. Fix the file, or set HF_TOKEN.`;
    throw new ModelError("unauthorized", message, { cause });
  }
}
