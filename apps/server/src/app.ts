import { Hono } from "hono";
import * as z from "zod";
import type { Access } from "./access/access.ts";
import { guard } from "./access/guard.ts";
import { discardUnread } from "./body.ts";
import type { AppEnv } from "./context.ts";
import { ApiError, toApiError } from "./errors.ts";
import type { Network } from "./network.ts";
import { openApiDocument } from "./openapi.ts";
import { chatRoutes } from "./routes/chat.ts";
import { infoRoutes } from "./routes/info.ts";
import { jsonRoute, type Route } from "./routes/route.ts";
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
  app.use(discardUnread, guard(network, access));
  for (const route of routes) app[route.method](pattern(route), route.handle);
  for (const route of routes) {
    const allow = routes.flatMap(({ path, method }) => (path === route.path ? method.toUpperCase() : [])).join(", ");
    app.all(pattern(route), () => {
      throw new ApiError(405, "method_not_allowed", `${route.path} takes ${allow}.`, { allow });
    });
  }
  app.all("*", (c) => {
    throw new ApiError(
      404,
      "unknown_route",
      `There is no route ${JSON.stringify(c.req.path)}. GET /openapi.json lists them.`,
    );
  });
  app.onError((error, c) => {
    const { body, status, headers } = toApiError(error);
    return c.json(body, status, headers);
  });
  return app;
}
