export * from "./apps.ts";
export * from "./folders.ts";
export * from "./lemonade.ts";
export * from "./programs.ts";
export * from "./toolbelt.ts";
