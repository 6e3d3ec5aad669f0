import { isContext, type Message, type SessionSummary } from "@gaia/core";
import * as z from "zod";
import { jsonRoute, type Route } from "../http/route.ts";
import type { Services } from "../services.ts";

const summary = z.object({
  id: z.string(),
  timestamp: z.string(),
  preview: z.string(),
  message_count: z.int(),
  problem: z.string().optional().describe("Why it cannot be opened."),
});

const withMessages = summary.extend({
  messages: z.array(z.looseObject({ role: z.string(), content: z.string() })).describe("In OpenAI's form."),
});

export function sessionRoutes({ store, conversations }: Services): Route[] {
  const path = "/sessions/{id}";
  return [
    jsonRoute(
      { method: "get", path: "/sessions", summary: "List the saved sessions, newest first.", reply: z.array(summary) },
      async () => (await store.list()).map(toSummary),
    ),
    jsonRoute({ method: "get", path, summary: "Get a session with its messages.", reply: withMessages }, async (c) => {
      const session = await store.read(c.req.param("id") ?? "");
      const messages = session.entries.flatMap((entry) =>
        entry.type === "message" && !isContext(entry) ? toOpenAiMessage(entry.message) : [],
      );
      return { ...toSummary(session), messages };
    }),
    jsonRoute(
      {
        method: "delete",
        path,
        summary: "Delete a session, and end its shell.",
        reply: z.object({ deleted: z.literal(true), id: z.string() }),
      },
      async (c) => {
        const id = c.req.param("id") ?? "";
        // Closing a conversation that has no messages deletes its file, so `not_found` is then no error.
        const wasKept = await conversations.closeKept(id);
        await store.delete(id).catch((error: { code?: string }) => {
          if (!wasKept || error.code !== "not_found") throw error;
        });
        return { deleted: true as const, id };
      },
    ),
  ];
}

function toSummary({ id, timestamp, preview, messageCount, problem }: SessionSummary): z.input<typeof summary> {
  return { id, timestamp, preview, message_count: messageCount, problem };
}

function toOpenAiMessage(message: Message): z.input<typeof withMessages>["messages"][number] {
  const { role, content } = message;
  if (message.role === "tool") return { role, content, name: message.name, tool_call_id: message.callId };
  if (message.role !== "assistant" || !message.toolCalls) return { role, content };
  return {
    role,
    content,
    tool_calls: message.toolCalls.map(({ id, ...call }) => ({ id, type: "function", function: call })),
  };
}
