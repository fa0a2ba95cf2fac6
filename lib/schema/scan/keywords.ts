// Turns one of Zod's checks or notes into JSON Schema keywords.
import { asArray, type JsonObject } from "../../base/json.ts";
import { entriesOf, giveUp, Pattern, primitive, type Value } from "./values.ts";

const FORMATS = new Map([["url", "uri"], ["email", "email"], ["uuid", "uuid"], [
  "datetime",
  "date-time",
]]);
/** Checks that are another check with a fixed argument. */
const SHORTHANDS = new Map<string, [string, number]>([
  ["positive", ["gt", 0]],
  ["nonnegative", ["min", 0]],
  ["negative", ["lt", 0]],
  ["nonpositive", ["max", 0]],
  ["nonempty", ["min", 1]],
]);
const LIMITED = new Map([["string", "Length"], ["array", "Items"]]);
const DATA_DEPTH = 16;

/** Changes `json`, or gives up if the step has no equal in JSON Schema. */
export function applyStep(json: JsonObject, name: string, value: Value): void {
  [name, value] = SHORTHANDS.get(name) ?? [name, value];
  switch (name) {
    case "describe":
      json.description = text(value);
      return;
    case "meta":
      for (const [key, item] of entriesOf(value)) {
        if (item === undefined) delete json[key];
        else if (key !== "id" && key !== "__proto__") json[key] = toData(item);
      }
      return;
    case "format":
      json.format = FORMATS.get(text(value)) ?? giveUp();
      return;
    case "int":
      json.type = "integer";
      limit(json, "min", Number.MIN_SAFE_INTEGER);
      return limit(json, "max", Number.MAX_SAFE_INTEGER);
    case "regex":
      // JSON Schema has no flags, and without these a pattern would refuse what the host takes.
      return addPattern(
        json,
        value instanceof Pattern && !/[ims]/.test(value.flags) ? value.source : giveUp(),
      );
    case "startsWith":
      return addPattern(json, `^${escaped(value)}.*`);
    case "endsWith":
      return addPattern(json, `.*${escaped(value)}$`);
    case "includes":
      return addPattern(json, escaped(value));
  }
  if (typeof value !== "number" || !Number.isFinite(value)) giveUp();
  if (name === "multipleOf") json.multipleOf = value;
  else if (name === "length") ["min", "max"].forEach((end) => limit(json, end, value));
  else limit(json, name, value);
}

/** Keeps the tighter of the new bound and the one that is there. */
function limit(json: JsonObject, name: string, value: number): void {
  const isLower = name === "min" || name.startsWith("gt");
  const end = isLower ? "min" : "max";
  const unit = LIMITED.get(String(json.type));
  if (!unit && json.type !== "number" && json.type !== "integer") giveUp();
  const inclusive = end + (unit ?? "imum");
  const exclusive = isLower ? "exclusiveMinimum" : "exclusiveMaximum";
  const isExclusive = name === "gt" || name === "lt";
  const old = json[inclusive] ?? json[exclusive];
  if (typeof old === "number" && (old === value ? !isExclusive : old > value === isLower)) return;
  delete json[inclusive];
  delete json[exclusive];
  json[isExclusive ? exclusive : inclusive] = value;
}

function addPattern(json: JsonObject, pattern: string): void {
  try {
    // Validators compile patterns in this mode, and one that fails would spoil the whole schema.
    new RegExp(pattern, "u");
  } catch {
    giveUp();
  }
  if (json.pattern === undefined) json.pattern = pattern;
  else json.allOf = [...asArray(json.allOf), { pattern }];
}

function text(value: Value): string {
  return typeof value === "string" ? value : giveUp();
}

function escaped(value: Value): string {
  return text(value).replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

/** The value as JSON. `budget` bounds a value that holds itself. */
export function toData(value: Value, budget = { left: 1000 }, depth = 0): unknown {
  if (--budget.left < 0 || depth > DATA_DEPTH) giveUp();
  const inner = (item: Value): unknown => toData(item, budget, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (typeof value !== "object" || value === null) return primitive(value);
  return Object.fromEntries(entriesOf(value).map(([key, item]) => [key, inner(item)]));
}
