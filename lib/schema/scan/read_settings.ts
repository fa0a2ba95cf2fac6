// Finds the definition of the settings in a module, and translates it.
import { asObject, type JsonObject } from "../../base/json.ts";
import { Folder } from "./fold.ts";
import type { Definition, SourceModule } from "./source_module.ts";
import { Translator } from "./translate.ts";
import { Closure, OPEN, orOpen, Schema, Scope, Table, type Value } from "./values.ts";

/** The description of the `$schema` key, in every release seen. */
export const ANCHOR = "JSON Schema reference for Claude Code settings";
const CALLS_TRIED = 20;

export interface Settings {
  /** The draft 2020-12 schema of the settings object, as the source defines it. */
  schema: JsonObject;
  /** The paths of what was left open, such as `hooks.*[].matcher`. */
  untranslated: string[];
  /** The paths that have their type, but which the host also checks with code of its own. */
  unchecked: string[];
}

/** Gives `undefined` unless the anchor at `position` lies in a definition that can be read. */
export function readSettings(module: SourceModule, position: number): Settings | undefined {
  const place = module.outline.placeBefore(position);
  if (!place) return undefined;
  const folder = new Folder();
  let value = folder.valueOf(module.lookUp(place.name));
  if (value instanceof Closure) {
    const args = argumentsFor(folder, value, { ...place, module });
    value = orOpen(() => folder.call(value, args));
  }
  if (value instanceof Table) {
    value = new Schema("object", { shape: value, catchall: new Schema("unknown") });
  }
  const translator = new Translator(folder);
  const { json } = translator.translate(value);
  const properties = asObject(json.properties);
  const isTyped = ([key, schema]: [string, unknown]): boolean =>
    key !== "$schema" && Object.keys(asObject(schema)).some((keyword) => keyword !== "description");
  if (!("$schema" in properties) || !Object.entries(properties).some(isTyped)) return undefined;
  return {
    schema: { $schema: "https://json-schema.org/draft/2020-12/schema", ...json },
    untranslated: [...translator.untranslated].sort(),
    unchecked: [...translator.unchecked].sort(),
  };
}

/** A factory takes the features of the build, so it is given what the host gives it. */
function argumentsFor(folder: Folder, factory: Closure, definition: Definition): Value[] {
  const { params } = factory.node;
  if (params.length === 0) return [];
  const { module } = definition;
  for (const list of module.argumentsTo(definition).take(CALLS_TRIED)) {
    // A bare name is most likely the caller's own parameter, which says nothing.
    if (
      list.type !== "ArrayExpression" || list.elements.some((item) => item?.type === "Identifier")
    ) continue;
    const args = orOpen(() => folder.read(list, new Scope(module)));
    if (Array.isArray(args) && !args.includes(OPEN)) return args;
  }
  return params.map(({ type }) => type === "AssignmentPattern" ? undefined : OPEN);
}
