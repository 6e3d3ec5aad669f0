export type { McpServerConfig } from "./server-config.ts";
