import { type Reporter, reporterFor } from "../line-check.ts";
import type { Diagnostic } from "../script-file.ts";
import { checkValue } from "./check-values.ts";
import { keyFault } from "./keys.ts";

const UNIT_NAME = /\.(service|timer|socket|path|mount|automount|swap|slice|target)(\.d[\\/][^\\/]+\.conf)?$/;
const UNIT_LINE = /^\s*(\[(unit|install|service|timer|socket|path|mount|automount|swap|slice)\]|ExecStart=)/im;
/** D-Bus and Avahi have .service files of their own. */
const OTHER_FORMAT = /^#!|^\s*(\[D-BUS Service\]|<\?xml|<service-group)/m;

interface Entry {
  section: string;
  key: string;
  value: string;
  report: Reporter;
}

/** Whether a file is a systemd unit or drop-in: `certain` if its lines agree with its name, else `named`. */
export function unitKind(path: string, text: string): "certain" | "named" | undefined {
  if (!UNIT_NAME.test(path) || OTHER_FORMAT.test(text)) return undefined;
  return UNIT_LINE.test(text) ? "certain" : "named";
}

/** Finds what makes systemd refuse a unit, ignore a line of it, or run something other than was meant. */
export function checkUnit(path: string, text: string): Diagnostic[] {
  const [, type = "", dropIn] = UNIT_NAME.exec(path) ?? [];
  const own = type.replace(/^./, (letter) => letter.toUpperCase());
  const sections = ["Unit", ...(type === "target" ? [] : [own]), "Install"];
  const found: Diagnostic[] = [];
  const entries: Entry[] = [];
  let section: string | undefined;
  for (const { line, content, report } of logicalLines(text, found)) {
    const start = line.search(/\S/);
    const heading = /^\[(.*)\]$/.exec(content)?.[1];
    const [assignment, key = "", value = ""] = /^([\w.-]+)\s*=\s*(.*)$/s.exec(content) ?? [];
    if (heading !== undefined) {
      section = heading;
      if (sections.includes(heading) || heading.startsWith("X-") || heading === own) continue;
      const known = sections.map((name) => `[${name}]`).join(", ");
      report(
        start,
        "error",
        "unit-section",
        `A .${type} unit has the sections ${known}. systemd ignores [${heading}].`,
      );
    } else if (section !== undefined && !sections.includes(section)) continue;
    else if (assignment === undefined) {
      report(start, "error", "unit-syntax", "This is neither [Section] nor Key=value. Does the line above need a \\?");
    } else if (section === undefined) {
      report(start, "error", "unit-section", `${key}= comes before any section, so systemd ignores it.`);
    } else {
      const fault = keyFault(section, key);
      const offset = start + content.length - value.length;
      if (fault) report(start, "error", ...fault);
      else checkValue(section, key, value, (at, ...finding) => report(offset + at, ...finding));
      entries.push({ section, key, value, report });
    }
  }
  // Missing keys are not reported after a wrong section or key, which is the real cause, or for an empty file, which
  // masks a unit.
  const isWhole = !dropIn && entries.length > 0 && !found.some(({ code }) => /^unit-(section|\w+-key)$/.test(code));
  const settings = entries.filter((entry) => entry.section === own || entry.key === "SuccessAction");
  const reportOnFile = reporterFor(found, 1, "");
  if (type === "service") checkService(settings, dropIn !== undefined, isWhole ? reportOnFile : () => {});
  if (type === "timer" && isWhole && !settings.some(({ key }) => key.startsWith("On"))) {
    reportOnFile(
      0,
      "error",
      "unit-missing-key",
      "The timer never fires: it needs OnCalendar=, OnBootSec= or the like.",
    );
  }
  return found;
}

function checkService(settings: readonly Entry[], isDropIn: boolean, reportMissing: Reporter): void {
  const last = (name: string): Entry | undefined => settings.findLast(({ key }) => key === name);
  const all = settings.filter(({ key }) => key === "ExecStart");
  // An empty value clears the list.
  const starts = all.slice(all.findLastIndex(({ value }) => value === "") + 1);
  const isOneshot = last("Type")?.value === "oneshot";
  if (starts.length === 0 && !last("ExecStop") && !last("SuccessAction")) {
    reportMissing(0, "error", "unit-missing-key", "The service has no ExecStart=, so systemd refuses it.");
  }
  if (!isOneshot && !isDropIn) {
    starts[1]?.report(0, "error", "unit-exec-start", "Only Type=oneshot may have more than one ExecStart=.");
  } else if (!isOneshot && starts.length === all.length) {
    const message =
      "This adds a command, which only Type=oneshot allows. To replace it, put an empty ExecStart= first.";
    starts[0]?.report(0, "warning", "unit-exec-start", message);
  }
  const restart = last("Restart");
  if (isOneshot && restart && /^(always|on-success)$/.test(restart.value)) {
    restart.report(
      0,
      "error",
      "unit-value",
      `systemd refuses Restart=${restart.value} with Type=oneshot. Use a timer.`,
    );
  }
}

/** The lines that are not comments, with continued ones joined. `flag` takes an index into `line`. */
function logicalLines(text: string, found: Diagnostic[]): { line: string; content: string; report: Reporter }[] {
  const groups: { start: number; text: string; number: number }[][] = [];
  let continued = false;
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*[#;]/.test(line)) continue;
    if (!continued) groups.push([]);
    const previous = groups.at(-1)?.at(-1);
    continued = (/\\+$/.exec(line.slice(-100))?.[0].length ?? 0) % 2 === 1;
    const start = previous ? previous.start + previous.text.length : 0;
    groups.at(-1)?.push({ start, text: continued ? `${line.slice(0, -1)} ` : line, number: index + 1 });
  }
  return groups.flatMap((parts) => {
    const line = parts.map((part) => part.text).join("");
    const report: Reporter = (at, ...finding) => {
      const part = parts.findLast(({ start }) => start <= at);
      if (part) reporterFor(found, part.number, part.text)(at - part.start, ...finding);
    };
    return line.trim() === "" ? [] : { line, content: line.trim(), report };
  });
}
