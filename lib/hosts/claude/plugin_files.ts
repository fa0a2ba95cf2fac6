export { readConfig } from "../plugin_files.ts";

export const MANIFEST = ".claude-plugin/plugin.json";
