// Runs a command beside a scripted server on a given port: with-server.mjs <flavour> <port> <command...>
import { spawn } from "node:child_process";
import { startScriptedLemonade } from "../../../tooling/scripted-lemonade/index.ts";

const [flavour, port, program, ...args] = process.argv.slice(2);
await startScriptedLemonade({ flavour, port: Number(port), replies: () => `From ${flavour}.` });
spawn(program, args, { cwd: process.env.HOME, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
