import { type Answer, askAside, type Message } from "@gaia/core";
import { relative } from "@gaia/core/path";
import { canSave } from "../checks/deliver.ts";
import { isQuestion, kindFromWording, type RequestKind, scriptToEdit } from "../requests/kind.ts";
import { pathsIn } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";
import { testScript } from "../workflows/generate-tests.ts";
import { review } from "../workflows/review.ts";
import { ignoreUnusableReply, inform } from "../workflows/steps.ts";
import { change } from "./change.ts";
import { SYSTEM } from "./examples.ts";
import { explain } from "./explain.ts";
import { look } from "./look.ts";
import { writeOtherFile } from "./write-file.ts";
import { canRewrite, editScript, writeScript } from "./write-script.ts";

const LABELS: readonly (readonly [request: string, label: RequestKind])[] = [
  ["what kernel is this?", "look"],
  ["why do people quote variables?", "explain"],
  ["the photos belong in an album folder", "change"],
  ["something I can run nightly to save my notes", "script"],
  ["what is taking up the space in data?", "look"],
];
const LABEL_EXAMPLES: readonly Message[] = LABELS.flatMap(([request, label], index): Message[] => [
  {
    role: "user",
    content: `${index === 0 ? "Label each request: look (facts about this machine or its files), change (alter them), script (write one) or explain (general knowledge).\n" : ""}Request: ${request}`,
  },
  { role: "assistant", content: label },
]);

/**
 * Leads a small model through a request. This code chooses the steps, and the model only writes commands and scripts.
 */
export async function respond(given: Task): Promise<Answer> {
  const task = given.setup.delivery === "file" && !canSave(given.turn) ? withoutSaving(given) : given;
  const { turn, setup, words } = task;
  const mcpAnswer = setup.mcp && (await (await import("../mcp/guided.ts")).respondWithMcp(task, setup.mcp));
  if (mcpAnswer) return mcpAnswer;
  const askedKind = kindFromWording(task) ?? (setup.delivery === "code" ? "script" : await kindFromModel(task));
  // A user who asks for code wants to run it themselves, so nothing is run for them.
  const kind = setup.delivery === "code" && askedKind !== "edit" && askedKind !== "file" ? "script" : askedKind;
  const script = scriptToEdit(task);
  // The review and test workflows cannot follow a skill's instructions, so they are not used with one.
  const fitsWorkflow = script !== undefined && !task.skill;
  const reviews = fitsWorkflow && kind === "explain" && /\breview\b/i.test(words);
  const tests = fitsWorkflow && kind === "file" && setup.delivery === "file" && /\bbats\b/i.test(words);
  if (reviews || tests) {
    await setup.readAccess.requireApproval(turn, script);
    const path = relative(turn.tools.state.cwd, script);
    if (reviews) return addToHistory(task, await review(turn, path, "review-script"));
    return addToHistory(task, await testScript(turn, path));
  }
  if (kind === "explain") return explain(task);

  if (task !== given && kind !== "look" && kind !== "change")
    inform(turn, "This run is read-only, so nothing is saved.");
  const withNotes = await withFolderNotes(task, script);
  switch (kind) {
    case "look":
      return look(withNotes);
    case "change":
      return change(withNotes);
    case "script":
      return writeScript(withNotes);
    case "edit":
      return script !== undefined && (await canRewrite(task, script))
        ? editScript(withNotes, script)
        : change(withNotes);
    case "file":
      return writeOtherFile(withNotes);
  }
}

function withoutSaving(task: Task): Task {
  return { ...task, setup: { ...task.setup, delivery: "answer" } };
}

/**
 * Adds the notes of the folders that a request is about. Draft prompts leave out the history, where those usually are.
 */
async function withFolderNotes(task: Task, script: string | undefined): Promise<Task> {
  const { turn, setup, words, named } = task;
  const paths = [...named.map(({ path }) => path), ...pathsIn(words), ...(script === undefined ? [] : [script])];
  const notes = [setup.notes, await setup.folderNotes.forPaths(turn, paths)].filter(Boolean).join("\n\n");
  return { ...task, setup: { ...setup, notes } };
}

function addToHistory({ turn }: Task, answer: Answer): Answer {
  turn.history.add({ role: "assistant", content: answer.text });
  return answer;
}

async function kindFromModel({ turn, words, piped, named }: Task): Promise<RequestKind> {
  if (piped !== undefined && !named.some(({ guessed }) => !guessed)) return "explain";
  const messages: Message[] = [SYSTEM, ...LABEL_EXAMPLES, { role: "user", content: `Request: ${words.slice(0, 600)}` }];
  const request = { messages, sharedMessages: messages.length - 1, temperature: 0, thinking: false, maxTokens: 4 };
  const reply = await askAside(turn, request, { draft: "a plan" }).catch(ignoreUnusableReply);
  const label = /look|change|script|explain/.exec(reply?.text.toLowerCase() ?? "")?.[0] as RequestKind | undefined;
  if (label === undefined) return named.length > 0 ? "look" : "explain";
  return label === "change" && isQuestion(words) ? "look" : label;
}
