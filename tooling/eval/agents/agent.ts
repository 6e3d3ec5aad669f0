import type { Meter } from "../meter.ts";
import type { Settings } from "../settings.ts";
import type { TaskFence } from "../tasks/index.ts";

/** All that an agent is given for one attempt. Of the task, that is the prompt and the folder. */
export interface Assignment {
  prompt: string;
  fence: TaskFence;
  /** An empty folder outside the fence, for the agent's own files. */
  dataFolder: string;
  /** The meter's address, and the model as the user named it. */
  server: { baseUrl: string; model: string | undefined };
  meter: Meter;
  settings: Settings;
  /** Aborted at the limit of time or steps. */
  signal: AbortSignal;
}

/** How an agent's turn ended: with its last reply, or with why it gave up. */
export type Outcome = { answer: string } | { error: string };

export interface Agent {
  name: string;
  /** Changes whenever its behaviour may have, so that results of two versions are never mixed. */
  version: string;
  /** Once it settles, nothing that it started is running. It rejects only if aborted, or if it could not be run. */
  attempt: (assignment: Assignment) => Promise<Outcome>;
}
