export {
  Checkpoints,
  type CheckpointsOptions,
  type Coverage,
  type SavedCall,
  type TurnChanges,
  type TurnRecord,
} from "./checkpoints.ts";
export type { CheckpointLimits } from "./limits.ts";
export type { CallToSave } from "./recorder.ts";
export { describeUndo, isWhole, type PathNote, type UndoReport } from "./report.ts";
