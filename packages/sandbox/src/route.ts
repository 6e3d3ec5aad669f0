import { readlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { peek } from "./host-paths.ts";

const MAX_LINKS = 40;

/** Where a path really leads, and the symbolic links on the way there. */
export interface Route {
  end: string;
  links: { path: string; target: string }[];
}

/** Follows an absolute path as the kernel would, whether or not its end exists. Undefined for a loop of links. */
export function routeTo(path: string): Route | undefined {
  const route: Route = { end: "/", links: [] };
  const ahead = path.split("/");
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const next = join(route.end, name);
    if (!peek(next)?.isSymbolicLink()) {
      route.end = next;
      continue;
    }
    const target = readlinkSync(next);
    if (route.links.push({ path: next, target }) > MAX_LINKS) return undefined;
    if (isAbsolute(target)) route.end = "/";
    ahead.unshift(...target.split("/"));
  }
  return route;
}
