import { type Answer, oneLine, type PlannedCall, type Steering, type Turn, takeMessages } from "@gaia/core";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import { interjectionOf, onlyStops, withoutStopWord } from "../requests/interjection.ts";
import { amendedTask, currentTask, type Setup, type Task } from "../requests/task.ts";
import { answerWith, inform } from "../workflows/steps.ts";
import { respond } from "./respond.ts";

/** The attached files are in the prompt of every draft, and a small model reads slowly. */
const MAX_ATTACHED_LENGTH = 6000;
const STOPPED = "Stopped. Nothing more was run or changed.";
const TOO_LATE = "Nothing is running now. /undo takes back what the last turn did to files.";

/** Thrown to leave a workflow when the user sends a message. `declined` is the call that they then refused, if any. */
class InterruptedByMessage extends Error {
  readonly declined: PlannedCall | undefined;

  constructor(declined?: PlannedCall) {
    super("The user sent a message.");
    this.declined = declined;
  }
}

/**
 * Leads a small model through a request, and acts on messages that the user sends meanwhile. Such a model cannot be
 * trusted to tell "stop" from an order, so each message is judged by its wording. The work then stops, starts again
 * with the correction, or goes on once the user confirms.
 */
export async function respondAndSteer(turn: Turn, setup: Setup): Promise<Answer> {
  const { steering } = turn;
  let task = await currentTask(turn, { ...setup, maxAttachedLength: MAX_ATTACHED_LENGTH });
  if (!steering) return respond(task);
  if (onlyStops(task.words)) return answerWith(turn, TOO_LATE);
  const stops = (text: string): boolean => interjectionOf(text, task) === "stop";

  for (let amended = false; ; amended = true) {
    turn.beforeAction = beforeActionHook(task, steering, amended);
    try {
      const answer = await respond(task);
      if (!steering.messages.some(stops)) return answer;
      takeMessages(turn);
      answerWith(turn, `Your message came after the last step. ${TOO_LATE}`);
      return answer;
    } catch (error) {
      if (!(error instanceof InterruptedByMessage)) throw error;
      if (error.declined) return answerWith(turn, describeDeclined(error.declined));
    }
    const messages = takeMessages(turn);
    if (messages.some(stops)) return answerWith(turn, STOPPED);
    if (messages.length > 0) {
      inform(turn, "Starting again, with that added to the request.");
      task = await amendedTask(task, messages.map(withoutStopWord).join("\n"));
    }
    turn.steps = 0;
  }
}

/**
 * Makes the hook that checks for new messages before each action. After a correction, the user must confirm each
 * change, since the model may have misread it.
 */
function beforeActionHook(task: Task, steering: Steering, amended: boolean): NonNullable<Turn["beforeAction"]> {
  let confirmed = amended ? undefined : "";
  return async (call) => {
    for (;;) {
      const { messages } = steering;
      if (messages.some((text) => interjectionOf(text, task) !== "separate")) throw new InterruptedByMessage();
      const said = messages.join("\n");
      const changes = call !== undefined && task.turn.tools.find(call.name)?.kind !== "read";
      if (!changes || said === confirmed) return;
      const agreed = await steering.confirm(`You wrote while this was being prepared. ${describeCall(call)}?`);
      task.turn.signal.throwIfAborted();
      if (!agreed) throw new InterruptedByMessage(call);
      confirmed = said;
    }
  };
}

function describeCall({ name, args }: PlannedCall): string {
  if (name.startsWith("mcp__")) return `Use ${name} with ${oneLine(JSON.stringify(args), 1000)}`;
  const { command, path } = args;
  if (typeof command === "string") return `Run \`${oneLine(command, 1000)}\``;
  return `${name === "file_write" ? "Save" : `Use ${name} on`} ${shellWord(String(path))}`;
}

/** Shows what was drafted, so that the work is not lost. */
function describeDeclined({ args: { command, content } }: PlannedCall): string {
  if (typeof command === "string") return `This was not run:\n\n${fenced(command, "bash")}`;
  return typeof content === "string" ? `This was not saved:\n\n${fenced(content)}` : STOPPED;
}
