export { Checkpoints, type CheckpointsOptions, type Coverage, type TurnChanges } from "./checkpoints/checkpoints.ts";
export type { CheckpointLimits } from "./checkpoints/limits.ts";
export { describeUndo, type PathNote, type UndoReport } from "./checkpoints/report.ts";
export { type GitToolsOptions, gitTools } from "./git-tools.ts";
export type { MessageWriter } from "./tools/git-commit.ts";
