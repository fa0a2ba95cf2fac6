// The package's main file is CommonJS, and Deno's loader for that adds 30 ms to every command.
export { distance } from "npm:fastest-levenshtein@1.0.16/esm/mod.js";
