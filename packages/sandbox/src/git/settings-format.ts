import type { Setting } from "./harmless-settings.ts";

export interface SettingsFormat {
  /** Undefined for a text that git refuses, and where there is no git. */
  parse(text: string): Setting[] | undefined;
  print(settings: readonly Setting[]): string;
}

/**
 * Git's config format, one byte to a character. Git itself does the reading, so that no odd spelling means one thing
 * to us and another to it. Self-contained: see crash-watch.ts.
 */
export function settingsFormat(git: string | undefined): SettingsFormat {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const parsed = new Map<string, Setting[]>([["", []]]);
  const escapes: Record<string, string> = { "\n": "n", "\t": "t", "\b": "b" };
  const quoted = (text: string, special: RegExp): string => `"${text.replace(special, (c) => `\\${escapes[c] ?? c}`)}"`;

  return {
    parse(text): Setting[] | undefined {
      if (parsed.has(text) || git === undefined) return parsed.get(text);
      const { status, stdout } = spawnSync(git, ["config", "--file", "-", "--no-includes", "--null", "--list"], {
        cwd: "/",
        env: { GIT_CONFIG_NOSYSTEM: "1" },
        input: Buffer.from(text, "latin1"),
        maxBuffer: 2 ** 26,
        timeout: 10_000,
      });
      if (status !== 0) return undefined;
      const entries = stdout.toString("latin1").split("\0").slice(0, -1);
      const settings = entries.map((entry): Setting => {
        const end = entry.indexOf("\n");
        return end < 0 ? [entry, undefined] : [entry.slice(0, end), entry.slice(end + 1)];
      });
      parsed.set(text, settings);
      return settings;
    },
    print(settings): string {
      let text = "";
      let current = "";
      for (const [key, value] of settings) {
        const [first, last] = [key.indexOf("."), key.lastIndexOf(".")];
        const subsection = first === last ? "" : ` ${quoted(key.slice(first + 1, last), /["\\]/g)}`;
        const heading = `[${key.slice(0, first)}${subsection}]\n`;
        if (heading !== current) text += heading;
        current = heading;
        const plain = value === undefined || /^[\w./:@*+-]+$/.test(value);
        const assigned = value === undefined ? "" : ` = ${plain ? value : quoted(value, /["\\\n\t\b]/g)}`;
        text += `\t${key.slice(last + 1)}${assigned}\n`;
      }
      return text;
    },
  };
}
