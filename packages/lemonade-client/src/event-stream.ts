import { createParser, type EventSourceMessage } from "eventsource-parser";
import { at, parseJson } from "./json.ts";
import { MAX_BODY_CHARACTERS, type Transport } from "./transport.ts";

const DONE = "[DONE]";
const CONTROL_CHARACTER = /[\x00-\x09\x0b-\x1f]/g;

/** A server-sent event with its JSON parsed. */
export interface ServerEvent {
  name: string | undefined;
  data: unknown;
}

/** The server refused a streamed request: with an HTTP status, or with an error event, which has none. */
export class Refusal extends Error {
  readonly answer: { status?: number; body: unknown };

  constructor(answer: Refusal["answer"]) {
    super("The server refused the request.");
    this.answer = answer;
  }
}

/** Posts a request and yields the events of its reply. Leaving the loop hangs up, which stops the server's work. */
export async function* postForEvents(transport: Transport, url: string, body: object): AsyncGenerator<ServerEvent> {
  const response = await transport.open(url, JSON.stringify(body));
  if ((response.statusCode ?? 0) >= 300) throw new Refusal(await transport.read(response));
  let done = false;
  for await (const { event, data: text } of messagesIn(response)) {
    // The stream is still read to its end, so that the server does not take a finished reply for a cancelled one.
    done ||= text.startsWith(DONE);
    if (done) continue;
    // RyzenAI leaves tabs unescaped in its JSON.
    const data: unknown = parseJson(text) ?? JSON.parse(text.replace(CONTROL_CHARACTER, escapeForJson));
    if (at(data, "error")) throw new Refusal({ body: at(data, "error") });
    yield { name: event, data };
  }
}

/**
 * FastFlowLM's errors, and the whole reply of a server that ignores `stream`, come as bare JSON instead of an event.
 * Such JSON may span lines and always ends the stream, so it is collected and yielded as the last message.
 */
async function* messagesIn(response: AsyncIterable<Buffer>): AsyncGenerator<EventSourceMessage> {
  const messages: EventSourceMessage[] = [];
  let bareJson = "";
  const parser = createParser({
    maxBufferSize: MAX_BODY_CHARACTERS,
    onEvent: (message) => messages.push(message),
    onError: ({ type, line = "" }) => {
      if (bareJson || line.trimStart().startsWith("{")) bareJson += `${line} `;
      if (type === "max-buffer-size-exceeded" || bareJson.length > MAX_BODY_CHARACTERS) {
        throw new RangeError("An event of the stream is too long.");
      }
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of response) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    yield* messages.splice(0);
  }
  // Not every server ends its last event with an empty line.
  parser.feed("\n\n");
  yield* messages;
  // Lemonade adds its closing event on the same line as the JSON.
  if (bareJson) yield { data: bareJson.replace(/data: ?\[DONE\]\s*$/, "") };
}

function escapeForJson(character: string): string {
  return JSON.stringify(character).slice(1, -1);
}
