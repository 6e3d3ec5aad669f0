import { type Footprint, gitBashOf, type ToolContext, toGitBash } from "@gaia/core";
import { ConversationShell, shellState } from "../../shell/conversation-shell.ts";
import { runsInCmd } from "../cmd-command.ts";
import { gitBashFiles, nativeFootprint } from "../git-bash-files.ts";
import { Changes } from "./changes.ts";
import { FileCache } from "./file-cache.ts";
import { Interpreter, shortened } from "./interpreter.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import { newShell, type SimulatedState } from "./shell-state.ts";

const MAX_COMMAND_LENGTH = 256 * 1024;
const MAX_ROUND_TRIPS = 24;

/** What a command would change if the conversation's shell ran it now. Nothing is run to find out. */
export async function commandFootprint(command: string, context: ToolContext): Promise<Footprint> {
  const { workspace, signal } = context;
  const { platform } = workspace.system;
  const whole = shortened(command);
  if (command.length > MAX_COMMAND_LENGTH || !isKnown(command) || (await runsInCmd(workspace))) {
    return { paths: [], unknown: [whole], otherEffects: [] };
  }
  const { start, redefined } = await currentShell(context);
  const gitBash = gitBashOf(workspace);
  const files = new FileCache(gitBash ? gitBashFiles(workspace, gitBash) : workspace);
  for (let trips = 0; ; trips++) {
    const changes = new Changes(files);
    const shell = new Interpreter(changes, redefined, platform === "linux");
    let complete = true;
    changes.part = whole;
    try {
      shell.subshell(start, (state) => shell.source(command, state));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      complete = false;
    }
    if (!files.guessed || trips === MAX_ROUND_TRIPS) {
      changes.part = whole;
      if (!complete || files.guessed) changes.unknown();
      return gitBash ? nativeFootprint(changes.footprint(), gitBash, whole) : changes.footprint();
    }
    await files.fetch();
    signal.throwIfAborted();
  }
}

async function currentShell({
  state,
}: ToolContext): Promise<{ start: SimulatedState; redefined: ReadonlySet<string> }> {
  const snapshot = state.use(ConversationShell).session?.snapshot;
  const fresh = snapshot ? undefined : await shellState(state);
  const redefined = snapshot?.redefined() ?? fresh?.redefined ?? new Set<string>();
  // Parsing the variables is most of the cost of a simple command, which uses none.
  let env = fresh?.env;
  let held: Map<string, string | undefined> | undefined;
  const inherited = (name: string, exportedOnly = false): string | undefined => {
    env ??= snapshot?.env() ?? {};
    if (Object.hasOwn(env, name)) return env[name];
    if (exportedOnly) return undefined;
    held ??= snapshot?.values?.();
    return held?.has(name) ? (held.get(name) ?? UNKNOWN) : undefined;
  };
  const options = snapshot?.options?.() ?? [];
  const cwd = gitBashOf(state.workspace) ? toGitBash(state.cwd) : state.cwd;
  return { start: { ...newShell(cwd, inherited, ["bash"]), options, input: "" }, redefined };
}
