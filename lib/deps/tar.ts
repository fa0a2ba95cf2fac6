export { extract, list, type ReadEntry } from "npm:tar@8.2.0";
