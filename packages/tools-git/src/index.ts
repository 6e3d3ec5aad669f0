export { type GitToolsOptions, gitTools } from "./git-tools.ts";
export { gitVersionProblem } from "./inert-git.ts";
export type { MessageWriter } from "./tools/git-commit.ts";
