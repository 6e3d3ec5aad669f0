export { type CatalogOptions, type Listing, McpCatalog, namesServer, rankTools, searchedText } from "./catalog.ts";
export { McpServer, type McpServerOptions, serverId } from "./server.ts";
export { type McpServerConfig, parseServerConfig, variablesOf } from "./server-config.ts";
export { type FoundTool, serverTool } from "./server-tool.ts";
export { mcpTools } from "./tools.ts";
