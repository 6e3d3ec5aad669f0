export { listFindings } from "./findings-text.ts";
export { isLintable, lintFiles } from "./lint-files.ts";
export { jsonReport, printJson, sarifReport } from "./report/data.ts";
export { type NamedReport, remarksOn, summaryOf, textReport } from "./report/text.ts";
