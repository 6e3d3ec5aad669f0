import {
  type Answer,
  type ChatModel,
  clipToTokens,
  isLinkFailure,
  isSmallWindow,
  type Load,
  type Message,
  type ModelEvent,
  type ModelInfo,
  runLoop,
  type Strategy,
  type Turn,
  type Workspace,
  withinTokens,
} from "@gaia/core";
import { ASK_TO_CHANGE, LONGEST_EXAMPLES, SYSTEM } from "./guided/examples.ts";
import type { Acting } from "./profiles/families.ts";
import { profileOf } from "./profiles/profile.ts";
import { listFolder } from "./prompts/listing.ts";
import { firstItems, SpareRoom, toolsWithin } from "./prompts/small-window.ts";
import { ANSWER_ONLY, GUIDANCE, SHORT_GUIDANCE } from "./prompts/system-prompt.ts";
import { kindFromWording } from "./requests/kind.ts";
import { currentTask, type Setup, type Task, withFiles } from "./requests/task.ts";

const PIPED = "Your reply is piped on. Asked to generate code, do not save it: reply with one fenced block.";
const MIN_WINDOW_FOR_GUIDANCE = 4096;

export interface StrategyOptions {
  setup: Setup;
  /** Overrides the way of acting in the model's profile. */
  acting: Acting | undefined;
  /** With `false` the model only answers. */
  tools?: boolean | undefined;
  workspace: Workspace;
  /** The AGENTS.md files. */
  notes: string;
  /** The user's and the caller's own instructions. */
  instructions: string | undefined;
  /** The warnings about a small window that the user has already seen. */
  shownWarnings: Set<string>;
}

/**
 * Chooses how to drive a model, by its profile. A native model calls the tools itself, in core's `runLoop`. A guided
 * one is led step by step: guided/steer.ts starts the work, and guided/respond.ts picks the steps for the request.
 */
export function strategyFor(model: ChatModel, info: ModelInfo, load: Load, options: StrategyOptions): Strategy {
  const { acting, sampling } = profileOf(model.id, info);
  const withTools = (options.acting ?? acting) === "guided" ? guidedStrategy : nativeStrategy;
  const make = options.tools === false ? answerOnlyStrategy : withTools;
  return { ...make(info.contextSize, load, options), sampling };
}

/** With no tools to explain, the user's instructions can be the whole system prompt. */
function answerOnlyStrategy(window: number, { message }: Load, options: StrategyOptions): Strategy {
  const { setup, instructions } = options;
  const opening: Message[] = [{ role: "system", content: instructions ?? ANSWER_ONLY }];
  const known: Message = { role: "user", content: setup.facts.text };
  const room = isSmallWindow(window) ? new SpareRoom(window, { messages: [...opening, known] }, message) : undefined;
  const skillTokens = room?.reserve(message && setup.skills.invokedBy(message.content) ? 3 / 4 : 0);
  return {
    opening,
    shared: !instructions,
    context: joined([known.content, room ? room.notes(options.notes, 1) : options.notes]),
    offersTools: false,
    respond: async (turn) => {
      warnOnce(turn, room, options);
      const { skill } = await currentTask(turn, { ...setup, skillTokens });
      if (skill) turn.history.addInstructions(`/${skill.name}`, skill.text);
      return runLoop(Object.create(turn, { model: { value: withoutCalls(turn.model) } }));
    },
  };
}

/** A model may call a tool that it was not offered, above all in a session that had tools before. */
function withoutCalls(model: ChatModel): ChatModel {
  return {
    id: model.id,
    prepare: (options) => model.prepare(options),
    async *stream(request, signal): AsyncIterable<ModelEvent> {
      for await (const event of model.stream(request, signal)) {
        if (event.type !== "call" && event.type !== "call_delta") yield event;
      }
    },
  };
}

function guidedStrategy(window: number, { message }: Load, options: StrategyOptions): Strategy {
  const { setup, instructions } = options;
  // These messages are never sent. They stand for a draft's fixed text, to measure what a small window has left.
  const preamble = joined([setup.facts.text, instructions, ASK_TO_CHANGE]);
  const messages: Message[] = [SYSTEM, ...LONGEST_EXAMPLES, { role: "user", content: preamble }];
  const room = isSmallWindow(window) ? new SpareRoom(window, { messages }, message) : undefined;
  const notes = room ? room.notes(options.notes, 1 / 3) : options.notes;
  const fittedSetup = { ...setup, notes: joined([notes, instructions]), skillTokens: room?.reserve(1 / 2) };
  return {
    opening: [SYSTEM],
    shared: true,
    context: joined([setup.facts.text, notes, instructions]),
    offersTools: false,
    respond: async (turn) => {
      warnOnce(turn, room, options);
      return (await import("./guided/steer.ts")).respondAndSteer(turn, fittedSetup);
    },
  };
}

function nativeStrategy(window: number, { tools: all, message }: Load, options: StrategyOptions): Strategy {
  const { setup, workspace, instructions } = options;
  const { facts, readAccess, skills, folderNotes } = setup;
  const guidance = window < MIN_WINDOW_FOR_GUIDANCE ? SHORT_GUIDANCE : GUIDANCE;
  const opening: Message[] = [{ role: "system", content: joined([guidance, instructions]) }];
  const location = `${facts.text} Folder: ${JSON.stringify(workspace.root)}.`;
  const piped = setup.delivery === "file" ? undefined : PIPED;
  const files = async (): Promise<string> => `Files here: ${await listFolder(readAccess, workspace.root)}`;
  const usual: Strategy = {
    opening,
    shared: !instructions,
    introduction: files,
    context: joined([location, options.notes, skills.listing(), piped]),
    // A lost connection must not lose the result. Notes that could not be read come with the next one.
    notesFor: async (turn, call) => {
      try {
        return await folderNotes.forResult(turn, call);
      } catch (error) {
        if (!isLinkFailure(error)) throw error;
        return "";
      }
    },
    afterMessage: async (turn, text) => void (await withFiles(turn, setup, text)),
    offersTools: true,
    respond: async (turn) => respondNatively(await currentTask(turn, setup)),
  };
  if (!isSmallWindow(window)) return usual;

  const known: Message = { role: "user", content: joined([location, piped]) };
  // Room for AGENTS.md is set aside before the tools are chosen, since a command can replace most tools.
  const rules: Message = { role: "user", content: clipToTokens(options.notes, window / 8) };
  const tools = toolsWithin(
    window,
    opening,
    [known, ...(options.notes ? [rules] : []), ...(message ? [message] : [])],
    all,
  );
  const room = new SpareRoom(window, { messages: [...opening, known], tools }, message);
  const invokes = message !== undefined && skills.invokedBy(message.content) !== undefined;
  const skillTokens = room.reserve(invokes ? 3 / 4 : 0);
  const filesTokens = room.reserve(1 / 5, window / 16);
  const loader = invokes ? undefined : all.find(({ name }) => name === "skill_load");
  const listing = room.skills((length) => skills.listing(length), loader, options.notes ? 1 / 2 : 1);
  const notes = room.notes(options.notes, 1);
  return {
    ...usual,
    tools: listing && loader ? [...tools, loader] : tools,
    introduction: async () => withinTokens(await files(), filesTokens, firstItems(", ", ", ...")),
    context: joined([location, notes, listing, piped]),
    respond: async (turn) => {
      warnOnce(turn, room, options);
      return respondNatively(await currentTask(turn, { ...setup, skillTokens }));
    },
  };
}

function warnOnce(turn: Turn, room: SpareRoom | undefined, { shownWarnings }: StrategyOptions): void {
  for (const message of room?.notices ?? []) {
    if (!shownWarnings.has(message)) turn.emit({ type: "notice", level: "warning", message });
    shownWarnings.add(message);
  }
}

function joined(parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Only a turn that asks for code pays for loading the checks. */
async function respondNatively(task: Task): Promise<Answer> {
  const { delivery } = task.setup;
  if (task.skill) task.turn.history.addInstructions(`/${task.skill.name}`, task.skill.text);
  const kind = kindFromWording(task);
  const wantsCode = kind === "script" || delivery === "code" || (delivery === "answer" && kind === "file");
  return wantsCode ? (await import("./native.ts")).respondWithCheckedCode(task, kind) : runLoop(task.turn);
}
