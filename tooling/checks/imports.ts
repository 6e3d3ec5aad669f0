import { fileURLToPath } from "node:url";
import { importFaults } from "./import-rules.ts";

const faults = importFaults(fileURLToPath(new URL("../..", import.meta.url)));
console.log(faults.join("\n") || "All imports point down, and none forms a circle.");
process.exitCode = faults.length > 0 ? 1 : 0;
