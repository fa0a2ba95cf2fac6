import { decodeText } from "../base/decode_text.ts";
import { readAtMost } from "../base/files.ts";
import { isObject, type JsonObject, parseJson } from "../base/json.ts";
import { LabError, messageOf } from "../base/lab_error.ts";
import { MAX_BODY_BYTES } from "../base/limits.ts";
import type { Dialect } from "../wire/dialect.ts";
import { dialectOf } from "../wire/dialects.ts";

/** A request body from a file. */
export interface StoredRequest {
  file: string;
  body: JsonObject;
  dialect: Dialect;
}

export function readStoredRequest(file: string): StoredRequest {
  const refuse = (why: string): LabError =>
    new LabError(`Cannot size "${file}": ${why}`, "Give a request-N.jsonl that lab capture wrote");
  let body: unknown;
  try {
    body = parseJson(decodeText(readAtMost(file, MAX_BODY_BYTES)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw refuse(messageOf(error));
  }
  if (!isObject(body)) throw refuse("it is not one JSON object");
  const dialect = dialectOf(body);
  if (!dialect) throw refuse('it has neither "messages" nor "input"');
  return { file, body, dialect };
}
