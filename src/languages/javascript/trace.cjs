// Loaded before a Node.js app in a proof. Tells trace.py which of the app's functions have run.
const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { createServer } = require("node:net");
const { isMainThread } = require("node:worker_threads");

/** @type {Record<string, number[]>} */
const ran = {};

/** @param {import("node:inspector").Profiler.ScriptCoverage} script */
function note({ url, functions }) {
  const file = url.replace("file://", "");
  if (!file.startsWith("/app/")) return;
  const source = readFileSync(file, "utf8");
  ran[file] ??= [];
  for (const { ranges } of functions) {
    const { count, startOffset, endOffset } = ranges[0];
    const isWholeScript = startOffset === 0 && endOffset >= source.length;
    if (count > 0 && !isWholeScript) ran[file].push(source.slice(0, startOffset).split("\n").length);
  }
}

if (isMainThread && !process.send) {
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  const server = createServer((asker) => {
    session.post("Profiler.takePreciseCoverage", (_error, coverage) => {
      coverage.result.forEach(note);
      asker.end(JSON.stringify(ran));
    });
  });
  server.listen("/tmp/.ran.sock").unref();
}
