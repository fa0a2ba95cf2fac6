export { parseArgs, stripVTControlCharacters, styleText } from "node:util";
