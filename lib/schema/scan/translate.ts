// Writes a Zod schema as JSON Schema. It describes what a file may hold, not what Zod makes of it.
import type { JsonObject } from "../../base/json.ts";
import { applyStep, toData } from "./keywords.ts";
import {
  type Caller,
  Closure,
  giveUp,
  itemsOf,
  OPEN,
  orOpen,
  primitive,
  Schema,
  Table,
  type Value,
} from "./values.ts";
import { enumValues } from "./zod_calls.ts";

const REFERENCE_DEPTH = 8;
/** Ends a loop that passes through no named definition. */
const NESTING_LIMIT = 100;

interface Site {
  path: string;
  /** The definitions that led here. */
  via: Value[];
  nesting: number;
}

interface Translated {
  json: JsonObject;
  /** Whether an object may lack a key of this type. */
  optional?: boolean;
}

export class Translator {
  readonly untranslated = new Set<string>();
  readonly unchecked = new Set<string>();

  constructor(readonly caller: Caller) {}

  translate(value: Value, site: Site = { path: "", via: [], nesting: 0 }): Translated {
    this.caller.spend(10);
    let result: Translated = { json: {}, optional: true };
    const attempt = (work: () => void): void => {
      if (orOpen(() => void work()) === OPEN) this.untranslated.add(site.path || "*");
    };
    attempt(() => {
      if (site.nesting > NESTING_LIMIT) giveUp();
      const inner = { ...site, nesting: site.nesting + 1 };
      // From 2.1.330 on, each key's schema is built by a thunk.
      if (value instanceof Closure) result = this.translate(this.caller.call(value, []), inner);
      else result = this.#bare(value instanceof Schema ? value : giveUp(), inner);
    });
    for (const [name, argument] of value instanceof Schema ? value.steps : []) {
      if (typeof argument === "string") this.caller.spend(argument.length >>> 4);
      if (name === "refine") this.unchecked.add(site.path || "*");
      else attempt(() => applyStep(result.json, name, argument));
    }
    return result;
  }

  #bare({ type, fields }: Schema, site: Site): Translated {
    const same = (value: Value): Translated => this.translate(value, site);
    const below = (value: Value, suffix: string): JsonObject =>
      this.translate(value, { ...site, path: (site.path + suffix).replace(/^\./, "") }).json;
    switch (type) {
      case "string":
      case "number":
      case "boolean":
      case "null":
        return { json: { type } };
      case "any":
      case "unknown":
        return { json: {}, optional: true };
      case "never":
      case "undefined":
      case "void":
        return { json: { not: {} }, optional: type !== "never" };
      case "enum":
        return this.#choice(enumValues(fields.entries), false);
      case "literal":
        return this.#choice(Array.isArray(fields.values) ? fields.values : [fields.values], true);
      case "object":
        return { json: this.#object(fields.shape ?? new Table(), fields.catchall, site) };
      case "record": {
        const propertyNames = below(fields.keyType, ".*");
        const additionalProperties = below(fields.valueType, ".*");
        return { json: { type: "object", propertyNames, additionalProperties } };
      }
      case "array":
        return { json: { type: "array", items: below(fields.element, "[]") } };
      case "tuple": {
        const prefixItems = itemsOf(fields.items).map((item, index) => below(item, `[${index}]`));
        const items = fields.rest instanceof Schema || fields.rest === OPEN
          ? below(fields.rest, "[]")
          : false;
        return { json: { type: "array", ...prefixItems.length > 0 && { prefixItems }, items } };
      }
      case "union": {
        const options = itemsOf(fields.options).map(same);
        const json = options.length > 0 ? { anyOf: options.map(({ json }) => json) } : { not: {} };
        return { json, optional: options.some(({ optional }) => optional) };
      }
      case "intersection":
        return { json: { allOf: [same(fields.left).json, same(fields.right).json] } };
      case "optional":
      case "catch":
        return { json: same(fields.innerType).json, optional: true };
      case "nullable": {
        const { json: { description, ...json }, optional } = same(fields.innerType);
        return {
          json: {
            anyOf: [json, { type: "null" }],
            ...description !== undefined && { description },
          },
          optional,
        };
      }
      case "default":
      case "prefault": {
        const { json } = same(fields.innerType);
        const { defaultValue: given } = fields;
        const stated = orOpen(() => {
          json.default = toData(given instanceof Closure ? this.caller.call(given, []) : given);
        });
        if (stated === OPEN) this.untranslated.add(site.path);
        return { json, optional: true };
      }
      case "readonly":
        return same(fields.innerType);
      case "pipe": {
        const preprocesses = !fields.in ||
          fields.in instanceof Schema && fields.in.type === "transform";
        return same(preprocesses ? fields.out : fields.in);
      }
      case "lazy":
        return same(this.caller.call(fields.getter, []));
      case "reference":
        if (site.via.length >= REFERENCE_DEPTH || site.via.includes(fields.innerType)) giveUp();
        return this.translate(fields.innerType, { ...site, via: [...site.via, fields.innerType] });
      default:
        return giveUp();
    }
  }

  #choice(items: Value[], isLiteral: boolean): Translated {
    this.caller.spend(items.length);
    const values = [...new Set(items.map(primitive))].filter((value) => value !== undefined);
    const optional = items.includes(undefined);
    if (values.length === 0) return { json: { not: {} }, optional };
    const [type, other] = new Set(values.map((value) => value === null ? "null" : typeof value));
    const choice = isLiteral && values.length === 1 ? { const: values[0] } : { enum: values };
    return { json: { ...!other && { type }, ...choice }, optional };
  }

  #object(shape: Value, catchall: Value, site: Site): JsonObject {
    if (!(shape instanceof Table)) giveUp();
    const at = (key: string): Site => ({ ...site, path: site.path ? `${site.path}.${key}` : key });
    const keys = [...shape].filter(([, value]) => value !== undefined)
      .map(([key, value]) => ({ key, ...this.translate(value, at(key)) }));
    const json: JsonObject = {
      type: "object",
      properties: Object.fromEntries(keys.map(({ key, json }) => [key, json])),
    };
    const required = keys.filter(({ optional }) => !optional).map(({ key }) => key);
    if (required.length > 0) json.required = required;
    if (shape.hasGaps) this.untranslated.add(at("*").path);
    else if (catchall instanceof Schema && catchall.type === "never") {
      json.additionalProperties = false;
    } else if (catchall) json.additionalProperties = this.translate(catchall, at("*")).json;
    return json;
  }
}
