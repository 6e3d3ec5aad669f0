import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

type Send = (body: Buffer, response: ServerResponse) => void;
const PAGE = 2;

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A hub with one repository, `acme/tiny`. Like the real one, it pages its listings and redirects to a file server. */
export async function loopbackHub(files: Record<string, Buffer>) {
  const hub = {
    url: "",
    token: undefined as string | undefined,
    honoursRanges: true,
    /** Sent in place of the list of files. */
    listing: undefined as string | undefined,
    /** How the next transfers go; once these are used up, they go well. */
    mishaps: [] as Send[],
    requests: [] as IncomingMessage[],
    transfers: [] as IncomingMessage[],
  };
  const storage = await listen((request, response) => {
    hub.transfers.push(request);
    const content = files[decodeURIComponent(request.url?.slice(1) ?? "")] ?? Buffer.alloc(0);
    const start = hub.honoursRanges ? Number(/\d+/.exec(request.headers.range ?? "0")) : 0;
    response.statusCode = start > 0 ? 206 : 200;
    response.setHeader("content-length", content.length - start);
    (hub.mishaps.shift() ?? ((body) => response.end(body)))(content.subarray(start), response);
  });
  hub.url = await listen((request, response) => {
    hub.requests.push(request);
    const { pathname, searchParams } = new URL(request.url ?? "", hub.url);
    const file = /^\/acme\/tiny\/resolve\/main\/(.+)/.exec(pathname)?.[1];
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`) return response.writeHead(401).end();
    if (file) return response.writeHead(302, { location: `${storage}/${file}` }).end();
    if (pathname !== "/api/models/acme/tiny/tree/main") return response.writeHead(404).end();
    if (hub.listing) return response.end(hub.listing);
    const entries = Object.entries(files).map(([path, content]) => {
      const oid = createHash("sha256").update(content).digest("hex");
      return { type: "file", path, size: content.length, lfs: { oid } };
    });
    const next = Number(searchParams.get("cursor")) + PAGE;
    if (next < entries.length) response.setHeader("link", `<${hub.url}${pathname}?cursor=${next}>; rel="next"`);
    return response.end(JSON.stringify(entries.slice(next - PAGE, next)));
  });
  return hub;
}
