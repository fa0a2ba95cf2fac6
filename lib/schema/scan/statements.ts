// The statements in the small functions that put a definition together.
import type { Expression, Pattern, Statement } from "../../deps/acorn.ts";
import { memberOf } from "./builtins.ts";
import { Closure, giveUp, itemsOf, known, orOpen, Scope, type Value } from "./values.ts";

export interface Reader {
  read(node: Expression, scope: Scope): Value;
  spend(steps: number): void;
}

export type Outcome = { returned: Value } | "continue" | "break" | undefined;

export function followBlock(reader: Reader, body: Statement[], outer: Scope): Outcome {
  const scope = new Scope(outer.module, outer);
  for (const node of body) {
    if (node.type === "FunctionDeclaration") {
      scope.names.set(node.id.name, new Closure(node, scope));
    }
  }
  for (const node of body) {
    const outcome = follow(reader, node, scope);
    if (outcome) return outcome;
  }
  return undefined;
}

function follow(reader: Reader, node: Statement, scope: Scope): Outcome {
  reader.spend(1);
  switch (node.type) {
    case "EmptyStatement":
    case "FunctionDeclaration":
      return undefined;
    case "BlockStatement":
      return followBlock(reader, node.body, scope);
    case "ExpressionStatement":
      known(reader.read(node.expression, scope));
      return undefined;
    case "ReturnStatement":
      return { returned: node.argument ? reader.read(node.argument, scope) : undefined };
    case "ContinueStatement":
      return node.label ? giveUp() : "continue";
    case "BreakStatement":
      return node.label ? giveUp() : "break";
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) {
        bind(reader, id, init ? orOpen(() => reader.read(init, scope)) : undefined, scope);
      }
      return undefined;
    case "IfStatement": {
      const branch = known(reader.read(node.test, scope)) ? node.consequent : node.alternate;
      return branch ? follow(reader, branch, scope) : undefined;
    }
    case "ForOfStatement":
      if (node.left.type !== "VariableDeclaration") giveUp();
      for (const item of itemsOf(reader.read(node.right, scope))) {
        const inner = new Scope(scope.module, scope);
        bind(reader, node.left.declarations[0]!.id, item, inner);
        const outcome = follow(reader, node.body, inner);
        if (outcome === "break") break;
        if (typeof outcome === "object") return outcome;
      }
      return undefined;
    default:
      return giveUp();
  }
}

/** Gives the names in a parameter or declaration their values. */
export function bind(reader: Reader, pattern: Pattern, value: Value, scope: Scope): void {
  switch (pattern.type) {
    case "Identifier":
      scope.names.set(pattern.name, value);
      return;
    case "AssignmentPattern": {
      const given = value === undefined ? orOpen(() => reader.read(pattern.right, scope)) : value;
      return bind(reader, pattern.left, given, scope);
    }
    case "ArrayPattern":
      return bindEach(reader, pattern.elements, itemsOf(value), scope);
    case "ObjectPattern":
      for (const part of pattern.properties) {
        if (part.type !== "Property" || part.computed || part.key.type !== "Identifier") giveUp();
        const { name } = part.key;
        bind(reader, part.value, orOpen(() => memberOf(value, name)), scope);
      }
      return;
    default:
      giveUp();
  }
}

export function bindEach(
  reader: Reader,
  patterns: (Pattern | null)[],
  values: Value[],
  scope: Scope,
): void {
  patterns.forEach((pattern, index) => {
    if (pattern?.type === "RestElement") bind(reader, pattern.argument, values.slice(index), scope);
    else if (pattern) bind(reader, pattern, values[index], scope);
  });
}
