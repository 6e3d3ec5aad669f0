import { McpCatalog, McpServer } from "@gaia/tools-mcp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { EVERYTHING, MEMORY, memoryServer } from "../../tools-mcp/test/servers.ts";
import { candidatesFor } from "../src/mcp/candidates.ts";

/** A server whose list is known, with tools that are worded much like work at a shell. */
const listing = (name, tools) => ({
  name,
  namespace: `mcp__${name}`,
  state: "running",
  knownTools: async () => Object.entries(tools).map(([name, description]) => ({ name, description, inputSchema: {} })),
});
const LISTED = [
  listing("files", {
    list_directory: "List all files and directories in a path, with their sizes",
    move_file: "Move or rename files and directories",
    search_files: "Search recursively for files that match a pattern",
  }),
  listing("git", { git_status: "Shows the working tree status", git_log: "Shows the commit logs of a repository" }),
  listing("postgres", { query: "Run a read-only SQL query" }),
  listing("tickets", { create_issue: "Open an issue in the tracker", list_issues: "List the open issues" }),
];
let real = [];

beforeAll(async () => {
  real = Object.entries({ memory: MEMORY, everything: EVERYTHING }).map(
    ([name, script]) => new McpServer(name, { command: process.execPath, args: [script] }),
  );
  await Promise.all(real.map((server) => server.start()));
});
afterAll(() => Promise.all(real.map((server) => server.close())));

async function candidates(words, servers = [...real, ...LISTED]) {
  const setup = { delivery: "file", lastScript: () => undefined };
  const task = { words, named: [], setup, turn: { signal: new AbortController().signal } };
  const { tools, addressed } = await candidatesFor(task, new McpCatalog({ servers: () => servers }));
  return { names: tools.map(({ name }) => name), addressed };
}

it.for([
  "how much memory is free?",
  "which processes use the most memory?",
  "list everything in this directory",
  "delete everything older than a week",
  "get the sum of the numbers in the second column",
  "print all environment variables",
  "echo hello into a new file",
  "compress the logs with gzip",
  "move the pdf files into a directory",
  "search for files that contain TODO",
  "show the git status",
  "show the last five commits in the git log",
  "restart the postgres server",
  "delete the node modules",
  "what is MCP?",
  "write a script that uses the memory server to create entities",
])("leaves %j to the shell", async (words) => {
  expect(await candidates(words)).toEqual({ names: [], addressed: false });
});

it.for([
  ["use the memory server to create an entity for Ada", "mcp__memory__create_entities", true],
  ["memory: search for Ada", "mcp__memory__search_nodes", true],
  ["use MCP to get the sum of 2 and 40", "mcp__everything__get-sum", true],
  ["call mcp__git__git_log.", "mcp__git__git_log", true],
  ["show the status using the git tool", "mcp__git__git_status", true],
  ["search the knowledge graph for Ada", "mcp__memory__search_nodes", false],
  ["list the open issues", "mcp__tickets__list_issues", false],
])("gives %j the tool %s first", async ([words, name, addressed]) => {
  const found = await candidates(words);
  expect([found.names[0], found.addressed]).toEqual([name, addressed]);
});

it("offers a question no tool that is known to change things", async () => {
  const { names } = await candidates("which entities are in the knowledge graph?");
  expect(names).toContain("mcp__memory__read_graph");
  expect(names.join()).not.toMatch(/delete|create/);
});

it("starts no server for an ordinary request", async () => {
  const server = new McpServer("memory", memoryServer().entry);
  await candidates("how much memory is free?", [server]);
  expect(server.state).toBe("not started");
});
