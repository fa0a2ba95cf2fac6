import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "../deps/jsonc.ts";
import { decodeText } from "./decode_text.ts";
import type { JsonPath } from "./json.ts";
import { LabError, messageOf } from "./lab_error.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** A JSON file that may hold comments and trailing commas, and knows where each value stands. */
export interface JsoncFile {
  value: unknown;
  /** `file:line:column` of the value at `path`, or of the nearest one around it. */
  locate(path: JsonPath): string;
}

/** Reads a JSONC file. `what` names its role in errors, such as "scenario". */
export function readJsoncFile(file: string, what: string): JsoncFile {
  const text = readUserText(file, what);
  const place = (offset: number): string => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  };
  const refuse = (offset: number, detail: string, next: string): LabError =>
    new LabError(`Cannot read the ${what}: ${place(offset)}: ${detail}`, next);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) {
    const detail = error && text.trim()
      ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&").toLowerCase()
      : "the file is empty";
    throw refuse(
      error?.offset ?? 0,
      detail,
      "Mend the JSON. Comments and trailing commas are fine",
    );
  }
  const repeated = repeatedKey(tree);
  if (repeated) {
    throw refuse(repeated.offset, `"${repeated.value}" is given twice`, "Keep one of the two");
  }
  return {
    value: structuredClone(getNodeValue(tree)),
    locate(path: JsonPath): string {
      for (let length = path.length; length > 0; length--) {
        const node = findNodeAtLocation(tree, path.slice(0, length));
        if (node) return place((node.parent?.type === "property" ? node.parent : node).offset);
      }
      return place(tree.offset);
    },
  };
}

function readUserText(file: string, what: string): string {
  try {
    if (Deno.statSync(file).size > MAX_BYTES) throw new Error("it is larger than 16 MiB");
    return decodeText(Deno.readFileSync(file));
  } catch (cause) {
    throw new LabError(`Cannot read the ${what} "${file}": ${messageOf(cause)}`, "Check the path", {
      cause,
    });
  }
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = node.type === "object" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}
