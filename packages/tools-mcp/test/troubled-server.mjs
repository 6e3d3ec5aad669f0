// A stdio server with a tool for each way of going wrong. It adds its process id to the file in STARTS.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { STARTS, FILLER = "0", STUBBORN } = process.env;
const note = (text) => STARTS && appendFileSync(STARTS, `${text}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const repeat = (stream, text) => stream.write(text, () => setImmediate(repeat, stream, text));
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

note(process.pid);
if (STUBBORN) {
  process.on("SIGTERM", () => {});
  note(spawn("sleep", ["600"], { stdio: "ignore" }).pid);
  setInterval(() => {}, 1000);
}

const tools = {
  "Echo.v2": (args) => text(args),
  environment: () => text(process.env),
  hang: () => void note("hanging"),
  spin: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  crash: () => void process.stderr.write(`bad key ${process.env.TOKEN}\n`, () => process.exit(3)),
  refuse: () => ({ ...text("no such ticket"), isError: true }),
  long_line: () => void repeat(process.stdout, "x".repeat(65_536)),
  junk: () => void repeat(process.stdout, "y\n".repeat(1000)),
  log: () => void repeat(process.stderr, "x".repeat(65_536)),
  grow: () => {
    tools.grown = () => text("here");
    send({ method: "notifications/tools/list_changed" });
    return text("done");
  },
};
const inputSchema = { type: "object", properties: { a: { type: ["string", "null"], "x-own": 1 } } };
const filler = Array.from({ length: Number(FILLER) }, (_, index) => ({
  name: `get_widget_${index}`,
  description: index === 77 ? "Gives the weather forecast for a city" : `Gives the properties of widget ${index}`,
  inputSchema,
}));
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "troubled", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [...Object.keys(tools).map((name) => ({ name, inputSchema })), ...filler] }),
  "tools/call": ({ name, arguments: args }) => (tools[name] ?? (() => text(name)))(args),
  "notifications/cancelled": () => void note("cancelled"),
};

console.log('Starting up\n{"level":"info"}');
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = methods[method]?.(params);
  if (result) send({ id, result });
});
