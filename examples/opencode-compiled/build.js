// Joins src/ into one file. A real plugin would call its bundler or tsc here.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const at = (path) => new URL(path, import.meta.url);
const redact = readFileSync(at("src/redact.js"), "utf8").replace(/^export /gm, "");
const index = readFileSync(at("src/index.js"), "utf8").replace(/^import .*"\.\/redact\.js";$/m, "");
mkdirSync(at("dist"), { recursive: true });
writeFileSync(at("dist/index.js"), redact + index);
