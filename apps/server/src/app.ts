import { Hono } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import * as z from "zod";
import type { Access } from "./access/access.ts";
import { accessGuards } from "./access/guard.ts";
import type { Network } from "./access/network.ts";
import { ApiError, toApiError } from "./errors.ts";
import { discardUnread } from "./http/body.ts";
import { openApiDocument } from "./http/openapi.ts";
import type { AppEnv, RequestContext } from "./http/route.ts";
import { jsonRoute, type Route } from "./http/route.ts";
import { chatRoutes } from "./routes/chat.ts";
import { infoRoutes } from "./routes/info.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { toolRoutes } from "./routes/tools.ts";
import type { Services } from "./services.ts";

/** The whole API, as a function from request to response. */
export function createApp(
  services: Services,
  network: Network,
  access: Access,
  log?: (line: string) => void,
): Hono<AppEnv> {
  const routes: Route[] = [
    ...infoRoutes(services),
    ...chatRoutes(services),
    ...toolRoutes(services),
    ...sessionRoutes(services),
    jsonRoute({ method: "get", path: "/openapi.json", summary: "Get this document.", reply: z.looseObject({}) }, () =>
      openApiDocument(routes, services.tools.tools),
    ),
  ];
  const pattern = ({ path }: Route): string =>
    // A model's name can have slashes.
    path.replace("{model}", ":model{.+}").replace(/\{(\w+)\}/g, ":$1");

  const app = new Hono<AppEnv>({ strict: false });
  if (log) {
    app.use(async (c, next) => {
      await next();
      log(`${c.req.method} ${JSON.stringify(c.req.path)} ${c.res.status}`);
    });
  }
  app.use(discardUnread, ...accessGuards(network, access));
  app.use(
    methodNotAllowed({
      app,
      onMethodNotAllowed(c, methods): Response {
        const allow = methods.join(", ");
        const message = `${JSON.stringify(c.req.path)} takes ${allow}.`;
        return errorResponse(new ApiError(405, "method_not_allowed", message, { allow }), c);
      },
    }),
  );
  for (const route of routes) app[route.method](pattern(route), route.handle);
  app.notFound((c) => {
    const message = `There is no route ${JSON.stringify(c.req.path)}. GET /openapi.json lists them.`;
    return errorResponse(new ApiError(404, "unknown_route", message), c);
  });
  return app.onError(errorResponse);
}

function errorResponse(error: unknown, c: RequestContext): Response {
  const { body, status, headers } = toApiError(error);
  return c.json(body, status, headers);
}
