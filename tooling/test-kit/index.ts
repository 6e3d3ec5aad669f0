export * from "./apps.ts";
export * from "./container.ts";
export * from "./folders.ts";
export * from "./lemonade.ts";
export * from "./programs.ts";
export * from "./round-trips.ts";
export * from "./sshd.ts";
export * from "./toolbelt.ts";
