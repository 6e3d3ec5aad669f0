import { keywords } from "@gaia/core";
import { type FoundTool, type McpCatalog, type McpServer, namesServer, rankTools, searchedText } from "@gaia/tools-mcp";
import { IDIOMS } from "../guided/idioms/library.ts";
import { isQuestion, kindFromWording } from "../requests/kind.ts";
import type { Task } from "../requests/task.ts";

const MAX_CANDIDATES = 5;
/** Words of everyday shell work. Like those of the idioms, they do not count as a match with a tool's description. */
const EVERYDAY = `about access add after all any append archive argument available back before branch call change check clean
  clone commit config content copy create current data date delete detail diff disk echo edit entry env environment error every
  execute exist folder format from full get git give group help host info information install item kill last latest line list load
  local log long machine make many memory merge message metadata move much multiple name new node not now number only open
  operation option other output package path ping port process program project pull push put read recent remove rename repo
  repository reset restart result return run save search server service set single size some specific stage start status stop
  string sum system tag test text time today tool tree two type update user value variable version view when where work working`;

export interface Candidates {
  /** The best first. */
  tools: FoundTool[];
  /** The request names an MCP server, so it must not fall back to the shell. */
  addressed: boolean;
  /** Why some servers' tools could not be listed. */
  problems: string[];
}

/**
 * The MCP tools that a request may be meant for. A weak model picks any tool that it is shown, so a request that names
 * no server gets only the tools with which it shares words that are not everyday shell words.
 */
export async function candidatesFor(task: Task, catalog: McpCatalog): Promise<Candidates> {
  const { turn, words } = task;
  const { servers } = catalog;
  const kind = kindFromWording(task);
  const wantsText = kind === "script" || kind === "edit" || kind === "file" || task.setup.delivery === "code";
  const chosen = wantsText ? [] : addressedServers(words, servers);
  if (chosen.length > 0) {
    const { tools, problems } = await catalog.offered(chosen, turn.signal);
    const typed = words.split(/[\s,;`'"()]+/).map((word) => word.replace(/[.:?!]+$/, ""));
    const spelled = tools.filter(
      ({ name, listed }) => typed.includes(name) || (/[_-]/.test(listed.name) && typed.includes(listed.name)),
    );
    const fitting = forQuestion(words, tools);
    // The request may use none of the tools' words, and the model can still tell which is meant.
    const ranked = [...new Set([...rankTools(words, fitting), ...fitting])].slice(0, 2 * MAX_CANDIDATES);
    return { tools: spelled.length > 0 ? spelled : ranked, addressed: true, problems };
  }

  const none = { tools: [], addressed: false, problems: [] };
  const aboutFiles = task.piped !== undefined || task.named.some(({ guessed }) => !guessed);
  if (wantsText || kind === "explain" || aboutFiles || task.skill) return none;
  const shell = keywords(
    `${EVERYDAY} ${IDIOMS.map(([purpose, , synonyms = ""]) => `${purpose} ${synonyms}`).join(" ")}`,
  );
  const isDistinctive = (word: string): boolean => !shell.has(word) && !/^\d+$/.test(word);
  const asked = [...keywords(words)];
  const distinctiveIn = (text: string): number => {
    const known = keywords(text);
    return asked.filter((word) => known.has(word) && isDistinctive(word)).length;
  };
  const fits = (tool: FoundTool): boolean => {
    const [text, name] = [searchedText(tool), searchedText({ ...tool, listed: { ...tool.listed, description: "" } })];
    const shared = [...keywords(`${tool.server.name} ${text}`)].filter((word) => asked.includes(word));
    return shared.length >= 2 && (distinctiveIn(`${tool.server.name} ${name}`) >= 1 || distinctiveIn(text) >= 2);
  };
  // Only a server that the request names is started to learn its tools.
  const wanted = await Promise.all(
    servers.map(async (server) => {
      const known = await server.knownTools();
      if (known) return known.some((listed) => fits({ name: listed.name, server, listed }));
      return server.state !== "failed" && namesServer(words, server) && distinctiveIn(server.name) > 0;
    }),
  );
  const { tools, problems } = await catalog.offered(
    servers.filter((_, index) => wanted[index]),
    turn.signal,
  );
  const ranked = rankTools(words, forQuestion(words, tools).filter(fits));
  return { tools: ranked.slice(0, MAX_CANDIDATES), addressed: false, problems };
}

/** The servers that a request addresses: "memory: ...", "use the memory server to ...", a tool's whole name, or "use MCP to ...". */
function addressedServers(words: string, servers: readonly McpServer[]): readonly McpServer[] {
  const text = words.toLowerCase();
  const addressing = String.raw`(?:^(?:please |now |can you |could you )*(?:use|ask|with)|\b(?:using|via)) (?:the |my |an? )?`;
  const named = servers.filter(({ name, namespace }) => {
    // A server's name holds only letters, digits, - and _.
    const own = name.toLowerCase().replace(/[-_]/g, "[-_ ]");
    const phrases = [
      `^${own}: `,
      `${addressing}${own} (?:mcp|server|tool)`,
      `\\b(?:with|in|on|from|to) (?:the |my )?${own} mcp\\b`,
    ];
    return words.includes(`${namespace}__`) || new RegExp(phrases.join("|")).test(text);
  });
  return named.length === 0 && new RegExp(`^mcp: |${addressing}mcp(?![\\w.-]*\\w)`).test(text) ? servers : named;
}

/** For a question, leaves out the tools that are known to change something. */
function forQuestion(words: string, tools: readonly FoundTool[]): FoundTool[] {
  return tools.filter(({ listed }) => listed.readOnly !== false || !isQuestion(words));
}
