// Forms that are recognised by their structure, because following them would lead nowhere.
import type { AnyNode, CallExpression, Expression, MemberExpression } from "../../deps/acorn.ts";

/** The label in `= define("ZodString", …)`, which is how Zod makes each of its classes. */
export function zodLabel(head: string): string | undefined {
  return /^\s*=\s*[\w$.]+\(\s*["'](\$?Zod\w+)["']\s*,/.exec(head)?.[1];
}

/** The `x` of `() => x`. */
function thunkBody(node: AnyNode | undefined): Expression | undefined {
  if (node?.type !== "ArrowFunctionExpression" || node.params.length > 0) return undefined;
  return node.body.type === "BlockStatement" ? undefined : node.body;
}

/** `mapValues(shape, (x) => () => x)`, which only defers each value of the shape. */
export function defersValues({ arguments: args }: CallExpression): boolean {
  const mapper = args[1];
  if (args.length !== 2 || mapper?.type !== "ArrowFunctionExpression") return false;
  const [parameter] = mapper.params;
  const result = thunkBody(mapper.body);
  return parameter?.type === "Identifier" && result?.type === "Identifier" &&
    result.name === parameter.name;
}

/** `process.env.X`, or a variable of the host's on whatever object holds the environment. */
export function readsEnvironment({ object, property, computed }: MemberExpression): boolean {
  if (dottedName(object) === "process.env") return true;
  return !computed && property.type === "Identifier" && /^CLAUDE_CODE_/.test(property.name);
}

/** `a` or `a.b`. */
export function dottedName(node: AnyNode): string | undefined {
  if (node.type === "Identifier") return node.name;
  if (node.type !== "MemberExpression" || node.computed) return undefined;
  const { object, property } = node;
  if (object.type !== "Identifier" || property.type !== "Identifier") return undefined;
  return `${object.name}.${property.name}`;
}
