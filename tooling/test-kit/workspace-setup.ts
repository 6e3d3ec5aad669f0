import { beforeEach, inject } from "vitest";
import { needs, needsPrograms } from "./programs.ts";

beforeEach((context) => {
  if (inject("workspace") === "sandbox") needsPrograms(context, "bwrap");
  const missing = inject("machine")?.missing;
  needs(context, missing === undefined, `${missing} is not installed`);
});
