export * from "./folders.ts";
export * from "./programs.ts";
export * from "./toolbelt.ts";
