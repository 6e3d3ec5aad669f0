// Preloaded into an app: writes its memory to $MEMORY_REPORT as it exits, and on SIGUSR2 after collecting garbage.
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");

const file = process.env.MEMORY_REPORT ?? "";

/** @returns {void} */
function report() {
  // On Linux, maxRSS starts at that of the process that forked this one.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  const peak = 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
  const { rss, heapUsed, external } = process.memoryUsage();
  writeFileSync(
    `${file}.new`,
    JSON.stringify({ peak: peak / 1e6, resident: rss / 1e6, held: (heapUsed + external) / 1e6 }),
  );
  renameSync(`${file}.new`, file);
}

process.on("exit", report);
process.on("SIGUSR2", () => {
  globalThis.gc?.();
  // Finalizers free more once the first collection is over.
  setTimeout(() => {
    globalThis.gc?.();
    // Freed pages go back to the system a moment later; read at once, up to 50 MB of them would count as growth.
    setTimeout(report, 1500);
  }, 100);
});
