import { appendFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { previewable, showPreview } from "@gaia/bash-agent";
import { homeFolder, isInside, visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { tuiUser } from "../asking/tui-user.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, resumeCommand, type Started, startAgent } from "../start-agent.ts";
import { describeDenial, describeDownload } from "../text/describe.ts";
import { Controller } from "./controller.ts";
import { TuiFrontend } from "./frontend.ts";
import { HistoryFile } from "./input/history-file.ts";
import { tuiSettings } from "./settings.ts";
import { openSurface } from "./terminal/blessed-screen.ts";
import { Terminal } from "./terminal/terminal.ts";
import { welcome } from "./welcome.ts";

/** The full-screen mode. What can fail at the start does so before the screen is taken. */
export async function runTui(args: Args): Promise<number> {
  const settings = tuiSettings(process.env);
  const frontend = new TuiFrontend();
  const { view } = frontend;
  view.transcript.add(welcome());
  const debugFile = args.debug ? join(mkdtempSync(join(tmpdir(), "gaia-bash-")), "debug.log") : undefined;
  const started: Started = await startAgent(
    args,
    hooks(frontend, () => started, debugFile),
  );
  const { agent, config } = started;
  try {
    view.status.target = agent.tools.workspace.target;
    view.recorder.replay(agent.conversation.entries);
    if (debugFile) frontend.show(`The debug log is ${debugFile}`, "info");
    const controller = new Controller(
      frontend,
      started,
      new HistoryFile(join(config.dataFolder, "input-history.jsonl")),
    );

    const surface = await openSurface({ ...settings, write: (text) => process.stdout.write(text) });
    const terminal: Terminal = new Terminal(surface, {
      key: (key) => controller.press(key),
      refused: () => controller.refuse(),
      exposed: () => frontend.dialogs.holdOff(),
      ended: () => (process.stdin.isTTY ? controller.quit(1) : controller.endInput()),
    });
    frontend.terminal = terminal;
    frontend.beforeDraw = () => {
      view.status.model = agent.conversation.model.id;
      view.status.folder = shortFolder(agent.tools.state.cwd, homeFolder(agent.tools.workspace));
    };
    // While an editor has the terminal, its ctrl-c reaches us too.
    const shutdown = watchForShutdown(() => terminal.lent);
    shutdown.signal.addEventListener("abort", () => controller.quit(shutdown.exitCode ?? 1));
    terminal.open();
    if (args.query) controller.submit(args.query);
    const exitCode = await controller.run();
    if (controller.refusal) throw new Error(controller.refusal);
    return shutdown.exitCode ?? exitCode;
  } finally {
    frontend.terminal?.close();
    for (const denial of frontend.denied) process.stderr.write(`Error: ${visible(describeDenial(denial))}\n`);
    const saved = resumeCommand(agent);
    if (saved) process.stderr.write(`To go on later: ${visible(saved)}\n`);
    if (debugFile) process.stderr.write(`The debug log is ${visible(debugFile)}\n`);
    await started.close();
  }
}

function hooks(frontend: TuiFrontend, started: () => Started, debugFile: string | undefined): Hooks {
  return {
    onWarning: (message) => frontend.show(message, "warning"),
    terminal: (sequence) => void process.stdout.write(sequence),
    user: tuiUser(frontend),
    confirmDownload: (download) => frontend.confirm(describeDownload(download)),
    ask: (request, signal) => {
      const command = previewable(request);
      if (command === undefined) return frontend.approve(request, signal);
      return frontend.approve(request, signal, (into, stop) => showPreview(started().agent, command, into, stop));
    },
    debug: (line) => {
      try {
        if (debugFile) appendFileSync(debugFile, `${line}\n`, { mode: 0o600 });
      } catch {
        // A full disk must not end the turn that is being looked into.
      }
    },
  };
}

function shortFolder(path: string, home: string): string {
  return home.length > 1 && isInside(home, path) ? `~${path.slice(home.length)}` : path;
}
