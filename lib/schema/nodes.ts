// Moving about in a JSON Schema.
import { asObject, asObjects, isObject, type JsonObject } from "../base/json.ts";

export function isSettingsSchema(value: unknown): value is JsonObject {
  return isObject(value) && Object.keys(asObject(value.properties)).length > 0;
}

/** The alternatives of a union, however deeply they nest. Any other node is its only one. */
export function branchesOf(node: JsonObject): JsonObject[] {
  const branches = asObjects(node.anyOf ?? node.oneOf);
  return branches.length > 0 ? branches.flatMap(branchesOf) : [node];
}

export function propertiesOf(node: JsonObject): [string, JsonObject][] {
  return Object.entries(asObject(node.properties)).map(([key, child]) => [key, asObject(child)]);
}

/** The key and fixed value that tell an object from the others in a union, such as a hook's type. */
export function tagOf(node: JsonObject): [key: string, value: unknown] | undefined {
  const required = Array.isArray(node.required) ? node.required : [];
  const tag = propertiesOf(node).find(([key, child]) => "const" in child && required.includes(key));
  return tag && [tag[0], tag[1].const];
}

/** The nodes at a dotted path, in which `*` is a list's item or a map's value. */
export function nodesAt(root: JsonObject, path: string): JsonObject[] {
  return path.split(".").reduce(
    (nodes, key) =>
      nodes.flatMap(branchesOf).map((node) =>
        key === "*" ? node.items ?? node.additionalProperties : asObject(node.properties)[key]
      ).filter(isObject),
    [root],
  );
}

/** A node and all below it. */
export function allNodes(node: unknown, found: JsonObject[] = []): JsonObject[] {
  if (!isObject(node)) return found;
  found.push(node);
  const { properties, anyOf = node.oneOf, items, additionalProperties } = node;
  for (const group of [properties, anyOf]) {
    if (group) Object.values(group).forEach((child) => allNodes(child, found));
  }
  return allNodes(additionalProperties, allNodes(items, found));
}
