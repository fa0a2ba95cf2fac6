export { parseArgs, styleText } from "node:util";
