import * as z from "zod";

/** What every agent is held to. Results are comparable only where all of it is equal. */
export const settingsSchema = z.object({
  /** The window that the server really gives. */
  contextSize: z.number(),
  maxTokens: z.number(),
  /** Requests to the model in one attempt, retries and summaries included. */
  maxSteps: z.number(),
  /** These two are left to each agent unless they are given. */
  temperature: z.number().optional(),
  thinking: z.boolean().optional(),
  /** Whether each attempt starts with nothing in the model's cache. */
  cold: z.boolean(),
  /** Of the first repeat; each further one adds 1. */
  seed: z.number(),
  /** For one attempt, in seconds. */
  timeLimit: z.number(),
});

export type Settings = z.infer<typeof settingsSchema>;
