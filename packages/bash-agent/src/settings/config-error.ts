/** A setting that cannot be used. The message names it. */
export class ConfigError extends Error {
  override readonly name: string = "ConfigError";
}

/** Adds to the error for a wrong rule, which starts by quoting it, the file and key or the flag that gave the rule. */
export function withRuleSource(error: unknown, sources: ReadonlyMap<string, string> = new Map()): unknown {
  if (!(error instanceof ConfigError)) return error;
  const [, source] = [...sources].find(([rule]) => error.message.startsWith(JSON.stringify(rule))) ?? [];
  return source === undefined ? error : new ConfigError(`${source}: ${error.message}`);
}
