import {
  clipToTokens,
  estimatePrompt,
  estimateTokens,
  type Message,
  type ToolSpec,
  TurnError,
  withinTokens,
} from "@gaia/core";

/** With these, any work can be done. Each has the parameters that it cannot do without. */
const ESSENTIAL_TOOLS: Readonly<Record<string, { description: string; parameters: readonly string[] }>> = {
  bash_execute: { description: "Run a bash command", parameters: ["command"] },
  file_read: { description: "Read a file", parameters: ["path", "start_line"] },
  file_write: { description: "Write a whole file", parameters: ["path", "content"] },
  file_edit: { description: "Replace exact text", parameters: ["path", "old_string", "new_string"] },
};
/** Added in this order while there is room, and then the rest. The first ones spare the user an approval. */
const USEFUL_TOOLS = [
  "file_search",
  "mcp_search",
  "mcp_call",
  "git_status",
  "git_diff",
  "script_test",
  "git_commit",
  "bash_background",
];
/** For the system prompt and tools, which leaves the task, notes and skills their part of the half. */
const SHARE_FOR_OPENING = 0.35;
/** For the marks around facts, notes and skills. */
const FRAMING_TOKENS = 24;

/** The tools that a small window has room to describe. They are the same for every task, unless a long one needs their room. */
export function toolsWithin(
  window: number,
  opening: readonly Message[],
  task: readonly Message[],
  all: readonly ToolSpec[],
): ToolSpec[] {
  const beside = estimatePrompt({ messages: task }) - estimatePrompt({ messages: [] }) + FRAMING_TOKENS;
  const room = Math.min(window * SHARE_FOR_OPENING, Math.floor(window / 2) - beside);
  const chosen = all.flatMap((tool) => essentialForm(tool) ?? []);
  const rank = ({ name }: ToolSpec): number => [...USEFUL_TOOLS, name].indexOf(name);
  const others = all.filter(({ name }) => !(name in ESSENTIAL_TOOLS) && name !== "skill_load");
  for (const tool of others.sort((a, b) => rank(a) - rank(b))) {
    if (estimatePrompt({ messages: opening, tools: [...chosen, tool] }) > room) break;
    chosen.push(tool);
  }
  return chosen;
}

function essentialForm({ name, parameters }: ToolSpec): ToolSpec | undefined {
  const form = ESSENTIAL_TOOLS[name];
  if (!form) return undefined;
  const fields = Object.entries(parameters.properties ?? {}).filter(([field]) => form.parameters.includes(field));
  return { name, description: form.description, parameters: { ...parameters, properties: Object.fromEntries(fields) } };
}

/** What is left of half a small window once the instructions, tools and task are in it, to be shared out. */
export class SpareRoom {
  /** What the user is to be told of the cuts. */
  readonly notices: string[] = [];
  readonly #window: number;
  #tokens: number;

  /** Throws if the task does not fit: half a task would be carried out as if it were the whole. */
  constructor(window: number, fixed: { messages: readonly Message[]; tools?: readonly ToolSpec[] }, task?: Message) {
    const half = Math.floor(window / 2);
    const taken = estimatePrompt(fixed) + FRAMING_TOKENS;
    const asked = task ? estimatePrompt({ messages: [task] }) - estimatePrompt({ messages: [] }) : 0;
    this.#window = window;
    this.#tokens = Math.max(0, half - taken - asked);
    if (!task || taken + asked <= half) return;
    const cause =
      taken >= half
        ? `The instructions alone may take ${taken} tokens, which is more than half of the model's window of ${window}`
        : `The request may take ${asked} tokens, and the model's window of ${window} has room for a request of ${half - taken}`;
    const advice = taken >= half ? "Use" : "Shorten it, put long text in a file and name that, or use";
    throw new TurnError("context_overflow", `${cause}. Nothing was done. ${advice} a model with a larger window.`);
  }

  /** Sets a share of what is left aside, and gives its tokens. */
  reserve(share: number, most: number = Infinity): number {
    const tokens = Math.floor(Math.min(this.#tokens * share, most));
    this.#tokens -= tokens;
    return tokens;
  }

  /** As much of the project's AGENTS.md files as fits in a share of what is left. */
  notes(text: string, share: number): string {
    const kept = this.#take(clipToTokens(text, this.#tokens * share, "see AGENTS.md"));
    if (kept !== text) this.#tell(kept ? "only the start and end of AGENTS.md" : "none of AGENTS.md");
    return kept;
  }

  /** The list of skills, if a share of what is left has room for it and for the tool that loads them. */
  skills(listing: (length?: number) => string, loader: ToolSpec | undefined, share: number): string {
    const whole = listing();
    if (whole === "" || !loader) return "";
    const cost =
      estimatePrompt({ messages: [], tools: [loader, loader] }) - estimatePrompt({ messages: [], tools: [loader] });
    const kept = this.#take(withinTokens(whole, this.#tokens * share - cost, (_, length) => listing(length)));
    if (kept) this.#tokens -= cost;
    if (kept !== whole) this.#tell(`${kept ? "a shortened" : "no"} list of the skills; call for one with /name`);
    return kept;
  }

  #take(text: string): string {
    this.#tokens -= estimateTokens(text);
    return text;
  }

  #tell(what: string): void {
    this.notices.push(`In its window of ${this.#window} tokens the model sees ${what}.`);
  }
}

/** The first items of a list that fit in `length` characters, with a sign that there are more. */
export function firstItems(separator: string, more = ""): (text: string, length: number) => string {
  return (text, length) => {
    const end = text.lastIndexOf(separator, length);
    return end > 0 ? text.slice(0, end) + more : "";
  };
}
