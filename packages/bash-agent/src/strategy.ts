import {
  type Answer,
  type ChatModel,
  isLinkFailure,
  type ModelInfo,
  runLoop,
  type Strategy,
  type Turn,
  type Workspace,
} from "@gaia/core";
import { SYSTEM } from "./guided/examples.ts";
import type { Acting } from "./profiles/families.ts";
import { profileOf } from "./profiles/profile.ts";
import { listFolder } from "./prompts/listing.ts";
import { GUIDANCE } from "./prompts/system-prompt.ts";
import { kindFromWording } from "./requests/kind.ts";
import { currentTask, type Setup, type Task } from "./requests/task.ts";

export interface StrategyOptions {
  setup: Setup;
  /** In place of the profile's. */
  acting: Acting | undefined;
  workspace: Workspace;
  /** The project's AGENTS.md files, and the caller's own instructions. */
  notes: string;
  instructions: string | undefined;
}

/** How gaia-bash drives a model: by its profile, either letting it call the tools or leading it step by step. */
export function strategyFor(
  model: ChatModel,
  info: ModelInfo,
  { setup, acting, workspace, notes, instructions }: StrategyOptions,
): Strategy {
  const profile = profileOf(model.id, info);
  const { facts, reading, skills, folderNotes } = setup;
  const joined = (parts: readonly (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");
  if ((acting ?? profile.acting) === "guided") {
    return {
      opening: [SYSTEM],
      shared: true,
      context: joined([facts.text, notes, instructions]),
      offersTools: false,
      sampling: profile.sampling,
      respond: async (turn: Turn) => (await import("./guided/respond.ts")).respond(await currentTask(turn, setup)),
    };
  }
  const piped =
    setup.delivery === "file"
      ? undefined
      : "Your reply is piped on. Asked to generate code, do not save it: reply with one fenced block.";
  return {
    opening: [{ role: "system", content: joined([GUIDANCE, instructions]) }],
    shared: !instructions,
    introduction: async () => `Files here: ${await listFolder(reading, workspace.root)}`,
    context: joined([`${facts.text} Folder: ${JSON.stringify(workspace.root)}.`, notes, skills.listing, piped]),
    // A link that is down must not cost the result. Notes that were not given come with the next one.
    notesFor: async (turn, call) => {
      try {
        return await folderNotes.forResult(turn, call);
      } catch (error) {
        if (!isLinkFailure(error)) throw error;
        return "";
      }
    },
    offersTools: true,
    sampling: profile.sampling,
    respond: async (turn: Turn) => respondNatively(await currentTask(turn, setup)),
  };
}

/** Only a turn that asks for code pays for loading the checks. */
async function respondNatively(task: Task): Promise<Answer> {
  const { delivery } = task.setup;
  if (task.skill) task.turn.history.addInstructions(`/${task.skill.name}`, task.skill.text);
  const kind = kindFromWording(task);
  const wantsCode = kind === "script" || delivery === "code" || (delivery === "answer" && kind === "file");
  return wantsCode ? (await import("./native.ts")).respondWithCheckedCode(task, kind) : runLoop(task.turn);
}
