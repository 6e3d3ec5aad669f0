/** A server that is started as a program, and spoken to on its standard input and output. */
export interface StdioServerConfig {
  command: string;
  args?: readonly string[];
  /** Added to a minimal environment. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  /** The milliseconds that its start, and each call, may take. */
  timeout?: number;
}

/** A server that is reached over streamable HTTP. */
export interface HttpServerConfig {
  url: string;
  headers?: Readonly<Record<string, string>>;
  /** The milliseconds that its start, and each call, may take. */
  timeout?: number;
}

export type McpServerConfig = StdioServerConfig | HttpServerConfig;
