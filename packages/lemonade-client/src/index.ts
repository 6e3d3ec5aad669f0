export { DEFAULT_CONTEXT_SIZE, DEFAULT_MODEL } from "./defaults.ts";
export { type Candidate, defaultCandidates } from "./discover.ts";
export { LemonadeModel, type LemonadeModelOptions } from "./model.ts";
