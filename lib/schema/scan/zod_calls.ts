// What Zod's constructors and methods mean. Minifiers keep the names of methods and of a
// namespace's members, and the `type` in each definition.
import {
  entriesOf,
  giveUp,
  itemsOf,
  Namespace,
  OPEN,
  orOpen,
  Schema,
  Table,
  type Value,
  ZodClass,
} from "./values.ts";

/** For each member of the namespace: its type, then the field that each argument fills. */
const CONSTRUCTORS = new Map<string, string[]>(Object.entries({
  ...Object.fromEntries(
    "string number boolean null undefined void any unknown never".split(" ").map((
      type,
    ) => [type, [type]]),
  ),
  object: ["object", "shape"],
  array: ["array", "element"],
  tuple: ["tuple", "items", "rest"],
  union: ["union", "options"],
  discriminatedUnion: ["union", "discriminator", "options"],
  intersection: ["intersection", "left", "right"],
  enum: ["enum", "entries"],
  nativeEnum: ["enum", "entries"],
  literal: ["literal", "values"],
  optional: ["optional", "innerType"],
  nullable: ["nullable", "innerType"],
  preprocess: ["pipe", "transform", "out"],
  lazy: ["lazy", "getter"],
}));

const FORMATS = new Set(["url", "email", "uuid", "datetime"]);
const CHECKS = new Set(
  "min max length gt gte lt lte multipleOf regex startsWith endsWith includes describe meta".split(
    " ",
  ),
);
const BARE_CHECKS = new Set("int positive nonnegative negative nonpositive nonempty".split(" "));
const CUSTOM_CHECKS = new Set(["refine", "superRefine", "check"]);
/** These change the parsed value, or only its TypeScript type. */
const NEUTRAL = new Set("transform readonly brand finite trim toLowerCase toUpperCase".split(" "));

export const ZOD: Namespace = new Namespace((name) =>
  name === "coerce" || name === "iso" ? ZOD : giveUp()
);

/** A call on the namespace, such as `z.array(…)`. */
export function construct(name: string, args: Value[]): Schema {
  const [first, second] = args;
  if (FORMATS.has(name)) return new Schema("string").step("format", name);
  if (name === "int") return new Schema("number").step("int");
  if (name === "looseObject" || name === "strictObject") {
    const catchall = new Schema(name === "looseObject" ? "unknown" : "never");
    return new Schema("object", { shape: first, catchall });
  }
  if (name === "record" || name === "partialRecord") {
    const hasKey = second instanceof Schema || second === OPEN;
    const [keyType, valueType]: Value[] = hasKey ? args : [new Schema("string"), first];
    return new Schema("record", { keyType, valueType });
  }
  const [type, ...fields] = CONSTRUCTORS.get(name) ?? giveUp();
  return new Schema(type!, Object.fromEntries(fields.map((field, index) => [field, args[index]])));
}

/** `new ZodX({ type, … })`, which is what every helper comes down to. */
export function instantiate({ label }: ZodClass, definition: Table, firstArgument: Value): Schema {
  const { type, format, ...fields } = Object.fromEntries(definition);
  if (typeof type !== "string") giveUp();
  // Zod 4.0 hides the shape behind a getter that copies the helper's argument.
  if (type === "object" && fields.shape === OPEN) fields.shape = firstArgument;
  const schema = new Schema(type, fields);
  if (format === "safeint") return schema.step("int");
  if (format !== undefined) return schema.step("format", format);
  // Claude Code 2.1.330 has a class of its own, which is lazy and optional at once.
  const optional = type !== "optional" && /(?<!Non)Optional$/.test(label);
  return optional ? new Schema("optional", { innerType: schema }) : schema;
}

/** `argument` is called only where the value matters, so messages and callbacks cost nothing. */
export function callOnSchema(schema: Schema, name: string, argument: () => Value): Schema {
  if (CHECKS.has(name)) return schema.step(name, argument());
  if (BARE_CHECKS.has(name)) return schema.step(name);
  if (FORMATS.has(name)) return schema.step("format", name);
  if (CUSTOM_CHECKS.has(name)) return schema.step("refine");
  if (NEUTRAL.has(name)) return schema;
  switch (name) {
    case "optional":
    case "nullable":
    case "catch":
      return new Schema(name, { innerType: schema });
    case "nullish":
      return new Schema("optional", { innerType: new Schema("nullable", { innerType: schema }) });
    case "default":
    case "prefault":
      return new Schema("default", { innerType: schema, defaultValue: argument() });
    case "array":
      return new Schema("array", { element: schema });
    case "or":
      return new Schema("union", { options: [schema, argument()] });
    case "and":
      return new Schema("intersection", { left: schema, right: argument() });
    case "pipe":
      return new Schema("pipe", { in: schema, out: argument() });
  }
  const reshaped = orOpen(() => reshape(target(schema), name, argument));
  // An unknown method may widen the type, so nothing is kept but what is said after it.
  return reshaped instanceof Schema ? reshaped : new Schema("open");
}

export function memberOfSchema(schema: Schema, key: string): Value {
  const { type, fields } = target(schema);
  // Enough for Zod's own copy of a schema, `new schema._zod.constr(schema._zod.def)`.
  if (key === "_zod") return new Table([["def", schema], ["constr", new ZodClass("ZodType")]]);
  if (key === "options" && type === "enum") return enumValues(fields.entries);
  return ["shape", "options", "element"].includes(key) && fields[key] || giveUp();
}

export function enumValues(entries: Value): Value[] {
  return entries instanceof Table ? entriesOf(entries).map(([, value]) => value) : itemsOf(entries);
}

/** The schema behind any references, with the steps added on the way. */
export function target(schema: Schema): Schema {
  if (schema.type !== "reference") return schema;
  const { type, fields, steps } = target(schema.fields.innerType as Schema);
  return new Schema(type, fields, [...steps, ...schema.steps]);
}

function reshape(schema: Schema, name: string, argument: () => Value): Value {
  const { type, fields, steps } = schema;
  if (name === "unwrap") return fields.innerType ?? fields.element;
  if (type === "enum" && (name === "extract" || name === "exclude")) {
    const named = itemsOf(argument());
    const kept = enumValues(fields.entries).filter((item) =>
      named.includes(item) === (name === "extract")
    );
    return new Schema("enum", { entries: kept });
  }
  const shape = type === "object" ? table(fields.shape) : giveUp();
  const changed = (changes: Record<string, Value>): Schema =>
    new Schema(type, { ...fields, ...changes }, steps.filter(([step]) => step === "refine"));
  const withEntries = (entries: [string, Value][]): Schema =>
    changed({ shape: Object.assign(new Table(entries), { hasGaps: shape.hasGaps }) });
  switch (name) {
    case "passthrough":
    case "loose":
      return changed({ catchall: new Schema("unknown") });
    case "strict":
      return changed({ catchall: new Schema("never") });
    case "strip":
      return changed({ catchall: undefined });
    case "catchall":
      return changed({ catchall: argument() });
    case "extend":
    case "safeExtend":
      return changed({ shape: new Table().include(shape).include(table(argument())) });
    case "merge": {
      const other = argument();
      const { shape: added, catchall } = other instanceof Schema ? target(other).fields : giveUp();
      return changed({ shape: new Table().include(shape).include(table(added)), catchall });
    }
    case "pick":
    case "omit": {
      const mask = table(argument());
      return withEntries([...shape].filter(([key]) => mask.has(key) === (name === "pick")));
    }
    case "partial": {
      const mask = table(argument() ?? shape);
      return withEntries(
        [...shape].map((
          [key, innerType],
        ) => [key, mask.has(key) ? new Schema("optional", { innerType }) : innerType]),
      );
    }
    default:
      return giveUp();
  }
}

function table(value: Value): Table {
  return value instanceof Table ? value : giveUp();
}
