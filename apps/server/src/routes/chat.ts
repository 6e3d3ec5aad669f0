import { chatRequest, parseChat } from "../chat/request.ts";
import { chatCompletion } from "../chat/response.ts";
import { ChatRunner } from "../chat/runner.ts";
import { textFitsWindow } from "../chat/size-check.ts";
import { readJson } from "../http/body.ts";
import type { RequestContext, Route } from "../http/route.ts";
import { sendEvents } from "../http/server-sent-events.ts";
import { LIMITS } from "../limits.ts";
import { ResponseReply, responseObject } from "../responses/reply.ts";
import { parseResponseRequest, responseRequest } from "../responses/request.ts";
import { StoredResponses } from "../responses/stored.ts";
import { SESSION_HEADER, type Services } from "../services.ts";

/** OpenAI's two ways to ask for a turn. */
export function chatRoutes(services: Services): Route[] {
  const runner = new ChatRunner(services);
  const stored = new StoredResponses();
  const readBody = (c: RequestContext): Promise<unknown> =>
    readJson(
      c.env,
      services.bodyBudget,
      textFitsWindow(() => services.windowSize(c.req.raw.signal)),
    );
  const common = { method: "post", streams: true, session: true } as const;
  return [
    {
      ...common,
      path: "/v1/chat/completions",
      summary: "Run a turn of the agent. With stream, the reply is server-sent events of chat.completion.chunk.",
      body: chatRequest,
      reply: chatCompletion,
      async handle(c): Promise<Response> {
        const chat = parseChat(await readBody(c));
        const reply = await runner.reply(chat, c.req.header(SESSION_HEADER), c.req.raw.signal);
        return chat.body.stream ? sendEvents(c, reply.chunks(), LIMITS.keepAliveMs) : c.json(await reply.completion());
      },
    },
    {
      ...common,
      path: "/v1/responses",
      summary: "Run a turn of the agent, in the form of the Responses API.",
      body: responseRequest,
      reply: responseObject,
      async handle(c): Promise<Response> {
        const { body, chat } = parseResponseRequest(await readBody(c), stored);
        const chatReply = await runner.reply(chat, c.req.header(SESSION_HEADER), c.req.raw.signal);
        const reply = new ResponseReply(body, (id, answer) => {
          if (body.store !== false) stored.add(id, chat, answer);
        });
        return body.stream
          ? sendEvents(c, reply.events(chatReply.chunks()), LIMITS.keepAliveMs, reply.streamFormat)
          : c.json(reply.fromCompletion(await chatReply.completion()));
      },
    },
  ];
}
