import { explainCommand } from "@gaia/bash-agent";
import { decodeText, oneLine, visible } from "@gaia/core";
import { type Args, UsageError } from "../args.ts";
import { Activity } from "../console/activity.ts";
import { Screen } from "../console/screen.ts";
import { EXIT } from "../exit-codes.ts";
import { followTurn } from "../follow-turn.ts";
import { readPipedInput } from "../input/piped-input.ts";
import { askOnce } from "../shell-init/ask-once.ts";

/** `--why STATUS COMMAND`, with the command's output on stdin if it is known. Nothing is run. */
export async function explainFailure(args: Args): Promise<number> {
  const [status = "", command = "", ...extra] = args.paths ?? [];
  if (!/^[1-9]\d{0,2}$/.test(status) || command.trim() === "" || extra.length > 0) {
    throw new UsageError("--why takes an exit status and a command, as in: gaia-bash --why 2 'ls /nowhere'.");
  }
  const screen = new Screen();
  const activity = new Activity(screen);
  const inform = (message: string): void => activity.inform(message);
  const { bytes } = await readPipedInput({ signal: new AbortController().signal, expected: "possible", inform });
  const output = decodeText(bytes);
  inform(`${oneLine(command.trim(), 200)} (exit status ${status}${/\S/.test(output) ? "" : ", no output seen"})`);

  return askOnce(args, async (question) => {
    const events = explainCommand({ command, status: Number(status), output }, question);
    const { outcome } = await followTurn(events, (event) => {
      if (event.type === "text") screen.out(visible(event.text));
      activity.see(event);
    });
    return outcome === "answered" ? EXIT.ok : EXIT.failed;
  });
}
