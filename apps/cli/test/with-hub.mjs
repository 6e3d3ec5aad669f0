// Runs a command beside a hub that holds one file under the default model's name: with-hub.mjs <file> <command...>
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [file, program, ...args] = process.argv.slice(2);
const content = readFileSync(file);
const oid = createHash("sha256").update(content).digest("hex");
const listing = JSON.stringify([{ type: "file", path: "model-Q4_K_M.gguf", size: content.length, lfs: { oid } }]);

const hub = createServer(({ url }, response) => response.end(url.startsWith("/api/") ? listing : content));
hub.listen(0, "127.0.0.1", () => {
  const env = { ...process.env, HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` };
  spawn(program, args, { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
