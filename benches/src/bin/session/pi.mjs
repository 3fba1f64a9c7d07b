// @ts-check
// Opens a session with Pi, and prints the figures that main.rs reads.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pkg, file, folder] = process.argv.slice(2);
const { SessionManager } = await import(pathToFileURL(`${pkg}/dist/core/session-manager.js`).href);

/**
 * @template T
 * @param {() => T} work
 * @returns {[number, T]}
 */
function timed(work) {
  const start = performance.now();
  const value = work();
  return [performance.now() - start, value];
}

const [opened, session] = timed(() => SessionManager.open(file, folder));
const context = () => timed(() => session.buildSessionContext().messages.length);
const [first, messages] = context();
// Before more contexts, whose garbage would count against it.
const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
const quickest = Math.min(first, ...[1, 2, 3, 4].map(() => context()[0]));
console.log(JSON.stringify([opened, first, quickest, (peak * 1024) / 1e6, messages]));
