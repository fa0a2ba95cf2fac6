export { createRequire, isBuiltin, registerHooks } from "node:module";
