export { type ChildProcess, spawn, spawnSync, type StdioOptions } from "node:child_process";
