/** A setting that cannot be used. The message names it. */
export class ConfigError extends Error {
  override readonly name: string = "ConfigError";
}

/** Prefixes the error for a wrong rule with the file or flag that gave it. Such an error starts by quoting the rule. */
export function withRuleSource(error: unknown, sources: ReadonlyMap<string, string> = new Map()): unknown {
  if (!(error instanceof ConfigError)) return error;
  const [, source] = [...sources].find(([rule]) => error.message.startsWith(JSON.stringify(rule))) ?? [];
  return source === undefined ? error : new ConfigError(`${source}: ${error.message}`);
}
