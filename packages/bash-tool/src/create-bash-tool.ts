import { posix } from "node:path";
import { inTime, unlessAborted } from "./deadline.ts";
import { once } from "./once.ts";
import { type CreateBashToolOptions, type Settings, settingsFrom } from "./options.ts";
import { bashDescription } from "./prompt/bash-description.ts";
import { createToolPrompt } from "./prompt/tool-prompt.ts";
import { createJustBash } from "./sandboxes/just-bash.ts";
import type { Sandbox } from "./sandboxes/sandbox.ts";
import { Session } from "./session.ts";
import { type BashTool, bashTool } from "./tools/bash.ts";
import { type EditFileTool, editFileTool } from "./tools/edit.ts";
import { FileAccess } from "./tools/file-access.ts";
import { type ReadFileTool, readFileTool, type WriteFileTool, writeFileTool } from "./tools/read-write.ts";
import { collectUploads } from "./upload/collect.ts";
import type { DirectoryFiles } from "./upload/directory.ts";

const PROJECT_MOUNT = "/home/user/project";

/** What `createBashTool` gives. */
export interface BashToolkit {
  /** The same tool as `tools.bash`. */
  bash: BashTool;
  tools: { bash: BashTool; readFile: ReadFileTool; writeFile: WriteFileTool };
  /** A custom sandbox as it was given; any other kind behind the same interface. */
  sandbox: Sandbox & { mountPoint?: string };
}

/** Makes AI SDK tools that run bash, read files and write files in a sandbox. */
export function createBashTool(
  options: CreateBashToolOptions & { editFile: true },
): Promise<BashToolkit & { tools: { editFile: EditFileTool } }>;
export function createBashTool(options?: CreateBashToolOptions): Promise<BashToolkit>;
export async function createBashTool(options: CreateBashToolOptions = {}): Promise<BashToolkit> {
  const settings = settingsFrom(options);
  const { uploads, withheld } = await collectUploads(settings);
  const filenames = uploads.map(({ path }) => path);
  const session = opener(settings, { uploads, withheld });
  const opened = typeof settings.sandbox === "function" ? undefined : await session();

  const description = bashDescription({
    directory: opened?.destination ?? (settings.destination?.startsWith("/") ? settings.destination : undefined),
    keepsState: opened?.keepsState,
    filenames,
    withheld,
    toolPrompt: settings.promptOptions?.toolPrompt ?? (opened ? await discover(opened, filenames, settings) : ""),
    tee: settings.experimentalTeeTransform ?? false,
    extraInstructions: settings.extraInstructions,
  });
  const files = new FileAccess(session, settings.timeoutMs);
  const tools = {
    bash: bashTool(session, settings, description),
    readFile: readFileTool(files, settings.maxReadLength),
    writeFile: writeFileTool(files, settings.editFile ?? false),
    ...(settings.editFile && { editFile: editFileTool(files) }),
  };
  return { bash: tools.bash, tools, sandbox: opened?.sandbox ?? onFirstUse(session) };
}

function opener(settings: Settings, { uploads, withheld }: DirectoryFiles): () => Promise<Session> {
  const { sandbox, destination, timeoutMs } = settings;
  if (!sandbox) return once(() => openJustBash(settings, { uploads, withheld }));
  // Kept apart from the session, so that a failed upload is tried again on the same machine.
  const given = once(() => (typeof sandbox === "function" ? sandbox() : sandbox));
  return once(async () => {
    const made = await inTime({ timeoutMs }, "Creating the sandbox", given);
    return Session.open(made, { destination, uploads, timeoutMs });
  });
}

async function openJustBash(settings: Settings, { uploads, withheld }: DirectoryFiles): Promise<Session> {
  const project = settings.files ? undefined : settings.uploadDirectory;
  const destination = posix.resolve("/", settings.destination ?? (project ? PROJECT_MOUNT : "workspace"));
  // An overlay copies nothing, but cannot follow a glob or ignore rules.
  const overlay = project && project.include === undefined && !project.gitignore ? project.source : undefined;
  const bash = await createJustBash(destination, overlay, project?.showCredentials ? undefined : withheld);
  const session = await Session.open(bash, { ...settings, destination, uploads: overlay ? [] : uploads });
  if (project) Object.assign(session.sandbox, { mountPoint: destination });
  return session;
}

function discover({ sandbox, isJustBash }: Session, filenames: string[], { timeoutMs }: Settings): Promise<string> {
  return inTime({ timeoutMs }, "Listing the sandbox's commands", (signal) => {
    const bounded = { executeCommand: (command: string) => sandbox.executeCommand(command, { signal }) };
    return createToolPrompt({ sandbox: bounded, filenames, isJustBash });
  });
}

function onFirstUse(session: () => Promise<Session>): Sandbox {
  return {
    executeCommand: async (command, options) =>
      (await unlessAborted(options?.signal, session)).sandbox.executeCommand(command, options),
    readFile: async (path) => (await session()).sandbox.readFile(path),
    writeFiles: async (files) => (await session()).sandbox.writeFiles(files),
  };
}
