import { asArray, asNumber, asObject, asStrings, type JsonObject, valueAt } from "../base/json.ts";

/** Of one server's read-only tools, no more than these are called with made-up arguments. */
export const MAX_SAMPLE_CALLS = 20;

const FORMATS: Record<string, string> = {
  "uri": "https://example.invalid/",
  "email": "someone@example.invalid",
  "date": "2026-01-01",
  "date-time": "2026-01-01T00:00:00Z",
  "uuid": "00000000-0000-4000-8000-000000000000",
};

/** The smallest arguments that a tool's JSON Schema plausibly accepts. */
export function sampleInput(schema: JsonObject): JsonObject {
  function sample(node: JsonObject, depth: number): unknown {
    if (depth > 8) return null;
    if (typeof node.$ref === "string") {
      return sample(asObject(valueAt(schema, node.$ref.split("/").slice(1))), depth + 1);
    }
    const stated = node.const ?? node.default ?? asArray(node.examples ?? node.enum)[0];
    if (stated !== undefined) return stated;
    const [choice] = asArray(node.anyOf ?? node.oneOf ?? node.allOf);
    if (choice && !node.properties) return sample(asObject(choice), depth + 1);
    switch (asStrings(node.type)[0] ?? (node.properties ? "object" : "string")) {
      case "object":
        return Object.fromEntries(
          asStrings(node.required).map((name) => [
            name,
            sample(asObject(asObject(node.properties)[name]), depth + 1),
          ]),
        );
      case "array":
        return Array.from(
          { length: Math.min(asNumber(node.minItems) ?? 0, 10) },
          () => sample(asObject(node.items), depth + 1),
        );
      case "integer":
      case "number":
        return asNumber(node.minimum) ?? Math.min(1, asNumber(node.maximum) ?? 1);
      case "boolean":
        return false;
      case "null":
        return null;
      default:
        return FORMATS[String(node.format)] ??
          "example".padEnd(Math.min(asNumber(node.minLength) ?? 0, 1000), "x")
            .slice(0, asNumber(node.maxLength));
    }
  }
  return asObject(sample(schema, 0));
}
