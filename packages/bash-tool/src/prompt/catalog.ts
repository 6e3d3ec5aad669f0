import { posix } from "node:path";

/** What a command is for. */
export type BashToolCategory =
  | "search"
  | "transform"
  | "view"
  | "organize"
  | "compare"
  | "count-format"
  | "structured-data"
  | "network"
  | "utilities";

/** A command that is worth telling a model about. */
export interface BashToolInfo {
  name: string;
  purpose: string;
  category: BashToolCategory;
}

/** A kind of file for which some commands are better than others. */
export type FileFormat = "json" | "yaml" | "html" | "xml" | "csv" | "toml" | "ini" | "binary" | "text";

/** The commands that discovery looks for. */
export const bashTools: BashToolInfo[] = [
  { name: "grep", purpose: "Print the lines that match a pattern", category: "search" },
  { name: "rg", purpose: "Search a tree of files quickly", category: "search" },
  { name: "find", purpose: "Find files by name, type or age", category: "search" },
  { name: "sed", purpose: "Substitute or select text line by line", category: "transform" },
  { name: "awk", purpose: "Compute over fields and records", category: "transform" },
  { name: "cut", purpose: "Pick fields or character ranges", category: "transform" },
  { name: "tr", purpose: "Swap or delete characters", category: "transform" },
  { name: "rev", purpose: "Reverse each line", category: "transform" },
  { name: "cat", purpose: "Print whole files", category: "view" },
  { name: "head", purpose: "Print the start of a file", category: "view" },
  { name: "tail", purpose: "Print the end of a file", category: "view" },
  { name: "od", purpose: "Show bytes as numbers", category: "view" },
  { name: "xxd", purpose: "Show bytes as hex beside their text", category: "view" },
  { name: "strings", purpose: "Print the readable text in a binary file", category: "view" },
  { name: "sort", purpose: "Put lines in order", category: "organize" },
  { name: "uniq", purpose: "Drop or count repeated lines", category: "organize" },
  { name: "paste", purpose: "Set files side by side", category: "organize" },
  { name: "join", purpose: "Combine two files on a shared field", category: "organize" },
  { name: "split", purpose: "Break a file into pieces", category: "organize" },
  { name: "diff", purpose: "Show how two files differ", category: "compare" },
  { name: "comm", purpose: "Show the lines that two sorted files share or lack", category: "compare" },
  { name: "wc", purpose: "Count lines, words and bytes", category: "count-format" },
  { name: "nl", purpose: "Number lines", category: "count-format" },
  { name: "column", purpose: "Align text as a table", category: "count-format" },
  { name: "fold", purpose: "Wrap long lines", category: "count-format" },
  { name: "expand", purpose: "Turn tabs into spaces", category: "count-format" },
  { name: "unexpand", purpose: "Turn spaces into tabs", category: "count-format" },
  { name: "printf", purpose: "Print values in a format", category: "count-format" },
  { name: "jq", purpose: "Query and reshape JSON", category: "structured-data" },
  { name: "yq", purpose: "Query and convert YAML, XML, TOML and INI", category: "structured-data" },
  { name: "xan", purpose: "Filter and summarise CSV", category: "structured-data" },
  { name: "mlr", purpose: "Process CSV and TSV by column name", category: "structured-data" },
  { name: "html-to-markdown", purpose: "Turn a web page into Markdown", category: "structured-data" },
  { name: "curl", purpose: "Make HTTP requests", category: "network" },
  { name: "xargs", purpose: "Run a command on each item of its input", category: "utilities" },
  { name: "tee", purpose: "Copy a stream into a file", category: "utilities" },
  { name: "iconv", purpose: "Convert between text encodings", category: "utilities" },
  { name: "node", purpose: "Run JavaScript", category: "utilities" },
  { name: "python", purpose: "Run Python", category: "utilities" },
  { name: "python3", purpose: "Run Python, where it has only this name", category: "utilities" },
];

/** The names of the commands that suit each format, best first. */
export const toolsByFormat: Record<FileFormat, string[]> = {
  json: ["jq", "grep", "sed"],
  yaml: ["yq", "grep", "sed"],
  html: ["html-to-markdown", "grep", "sed"],
  xml: ["yq", "grep", "sed"],
  csv: ["xan", "mlr", "awk", "cut", "sort"],
  toml: ["yq", "grep", "sed"],
  ini: ["yq", "grep", "sed"],
  binary: ["strings", "od", "xxd"],
  text: ["grep", "sed", "awk", "head", "tail", "wc"],
};

const EXTENSIONS: readonly (readonly [FileFormat, ...string[]])[] = [
  ["json", "json", "jsonl", "ndjson"],
  ["yaml", "yaml", "yml"],
  ["html", "html", "htm"],
  ["xml", "xml", "svg"],
  ["csv", "csv", "tsv"],
  ["toml", "toml"],
  ["ini", "ini", "cfg", "conf"],
  ["binary", "bin", "exe", "so", "dylib", "a", "o"],
];

/** The known commands of one category. */
export function getToolsByCategory(category: BashToolCategory): BashToolInfo[] {
  return bashTools.filter((tool) => tool.category === category);
}

/** The known commands that suit a format, best first. */
export function getToolsForFormat(format: FileFormat): BashToolInfo[] {
  return toolsByFormat[format].flatMap((name) => bashTools.filter((tool) => tool.name === name));
}

/** The format that a file's last extension stands for, in any case, or null. Never `text`. */
export function detectFormat(filename: string): FileFormat | null {
  const extension = /\.([^.]+)$/.exec(posix.basename(filename))?.[1]?.toLowerCase() ?? "";
  return EXTENSIONS.find(([, ...extensions]) => extensions.includes(extension))?.[0] ?? null;
}
