import { Console } from "node:console";
import { Readable, Writable } from "node:stream";
import { agent, type ClientCapabilities, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import manifest from "../package.json" with { type: "json" };
import { withProtocolErrors } from "./errors.ts";
import { type Flags, Sessions } from "./sessions.ts";

/** Serves an editor on stdin and stdout, until stdin ends or a signal comes. Then it ends all that it started. */
export async function serve(flags: Flags): Promise<number> {
  // A library's console.log would break the protocol.
  globalThis.console = new Console(process.stderr);
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  let capabilities: ClientCapabilities = {};
  const sessions = new Sessions(flags, () => ({ client: connection.client, capabilities }));

  const app = agent({ name: "gaia-bash" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name: "gaia-bash", version: manifest.version },
        authMethods: [],
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { embeddedContext: true, image: false, audio: false },
          mcpCapabilities: { http: true, sse: false },
          sessionCapabilities: { list: {}, resume: {}, close: {} },
        },
      };
    })
    .onRequest("authenticate", () => ({}))
    .onRequest("session/new", ({ params }) =>
      withProtocolErrors(async () => {
        const { id, modes } = await sessions.open(params);
        return { sessionId: id, modes: modes.state };
      }),
    )
    .onRequest("session/load", ({ params }) =>
      withProtocolErrors(async () => ({
        modes: (await sessions.open(params, { id: params.sessionId, replay: true })).modes.state,
      })),
    )
    .onRequest("session/resume", ({ params }) =>
      withProtocolErrors(async () => ({ modes: (await sessions.open(params, { id: params.sessionId })).modes.state })),
    )
    .onRequest("session/list", ({ params }) =>
      withProtocolErrors(async () => ({ sessions: await sessions.list(params.cwd) })),
    )
    .onRequest("session/close", ({ params }) => withProtocolErrors(() => sessions.close(params.sessionId)))
    .onRequest("session/set_mode", ({ params }) => sessions.get(params.sessionId).setMode(params.modeId))
    .onRequest("session/prompt", ({ params, signal }) =>
      withProtocolErrors(async () => ({
        stopReason: await sessions.get(params.sessionId).prompt(params.prompt, signal),
      })),
    )
    .onNotification("session/cancel", ({ params }) => sessions.cancel(params.sessionId));

  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
  const connection = app.connect(ndJsonStream(Writable.toWeb(process.stdout), input));
  const signalled = new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, resolve);
  });
  await Promise.race([connection.closed, signalled]);
  await sessions.closeAll();
  const { reason } = connection.signal;
  if (reason instanceof Error && reason.name === "MessageTooLargeError") throw reason;
  return 0;
}
