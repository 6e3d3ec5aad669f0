export type { Frontend, TextKind } from "./command.ts";
