export { type GitToolsOptions, gitTools } from "./git-tools.ts";
export type { MessageWriter } from "./tools/git-commit.ts";
