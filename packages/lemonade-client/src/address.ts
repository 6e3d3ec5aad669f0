import { ModelError } from "@gaia/core";
import { DEFAULT_BASE_URL } from "./defaults.ts";

/** A server's URL, and the credentials for it. */
export interface Address {
  /** The URL without its API prefix or password, fit to be shown. */
  root: string;
  /** The URLs that the API may be under, likeliest first. */
  apis: [string, ...string[]];
  /** Whether the user spelled the API prefix out. */
  explicit: boolean;
  authorization?: string;
}

/** Reads a base URL as users type it: the scheme and the API prefix are optional. */
export function parseAddress(baseUrl: string, apiKey = ""): Address {
  const typed = baseUrl.trim();
  const text = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `http://${typed.replace(/^:(?=\d)/, "localhost:")}`;
  const url = URL.canParse(text) && !/^(\d+$|https?(:|\/)(?!\/\/)|\/)/i.test(typed) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const shown = JSON.stringify(typed.replace(/[^/]*@/, ""));
    throw new ModelError("server_error", `${shown} is not a server URL. Give one like ${DEFAULT_BASE_URL}.`);
  }
  const given = url.origin + url.pathname.replace(/\/+/g, "/").replace(/(\/chat\/completions|\/models)?\/?$/, "");
  const root = url.origin + given.slice(url.origin.length).replace(/(\/api)?(\/v\d+)?$/, "");
  const explicit = /\/v\d+$/.test(given.slice(url.origin.length));
  const first = explicit ? given : `${root}/api/v1`;
  const others = new Set([`${root}/api/v1`, `${root}/v1`, given]);
  others.delete(first);
  return { root, apis: [first, ...others], explicit, authorization: authorization(url, apiKey.trim()) };
}

export function isOnThisMachine(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

function authorization({ username, password }: URL, apiKey: string): string | undefined {
  if (/[^\x20-\x7e]/.test(apiKey)) {
    throw new ModelError("unauthorized", "The API key holds a line break or a non-ASCII character. Copy it again.");
  }
  if (apiKey) return `Bearer ${apiKey}`;
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${Buffer.from(bytes, "latin1").toString("base64")}`;
}
