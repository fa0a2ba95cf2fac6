// The few operators and standard functions that definitions use to build lists and descriptions.
import {
  type Caller,
  Closure,
  entriesOf,
  giveUp,
  itemsOf,
  known,
  Namespace,
  Pattern,
  primitive,
  Schema,
  Table,
  type Value,
  ZodClass,
} from "./values.ts";

/** Never looked up in the bundle, where the search would read to the end in vain. */
export const GLOBALS = new Set(
  ("Object Array Set Map RegExp String Number Boolean Math JSON Symbol Error Date Promise URL " +
    "process globalThis").split(" "),
);

export const CONSTANTS = new Map<string, Value>([
  ["undefined", undefined],
  ["Infinity", Infinity],
  ["Number.MAX_SAFE_INTEGER", Number.MAX_SAFE_INTEGER],
  ["Number.MIN_SAFE_INTEGER", Number.MIN_SAFE_INTEGER],
]);

export function callGlobal(name: string, args: Value[]): Value {
  const [first, second] = args.map(known);
  switch (name) {
    case "Object.freeze":
      return first;
    case "Object.keys":
      return entriesOf(first).map(([key]) => key);
    case "Object.values":
      return entriesOf(first).map(([, value]) => value);
    case "Object.entries":
      return entriesOf(first);
    case "Object.fromEntries":
      return new Table(
        itemsOf(first).map(itemsOf).map(([key, value]) => [String(primitive(key)), value]),
      );
    case "Array.isArray":
      return Array.isArray(first);
    case "Array.from":
      return second ? giveUp() : itemsOf(first);
    case "Set":
      return new Set(itemsOf(first ?? []));
    case "RegExp":
      return typeof first === "string"
        ? new Pattern(first, String(primitive(second) ?? ""))
        : giveUp();
    case "String":
      return String(primitive(first));
    case "Math.min":
      return Math.min(...args.map(primitive).map(Number));
    case "Math.max":
      return Math.max(...args.map(primitive).map(Number));
    case "Math.floor":
      return Math.floor(Number(primitive(first)));
    default:
      return giveUp();
  }
}

export function memberOf(target: Value, key: string): Value {
  if (target instanceof Table) {
    return target.hasGaps && !target.has(key) ? giveUp() : target.get(key);
  }
  if (target instanceof Namespace) return target.member(key);
  if (target instanceof Pattern && key === "source") return target.source;
  if (Array.isArray(target) || typeof target === "string") {
    if (key === "length") return target.length;
    if (/^\d+$/.test(key)) return target[Number(key)];
  }
  return giveUp();
}

export function callMethod(caller: Caller, target: Value, name: string, args: Value[]): Value {
  if (target instanceof Set && name === "has") return target.has(known(args[0]));
  if (Array.isArray(target)) return callOnList(caller, target, name, args);
  if (typeof target === "string") return callOnText(target, name, args);
  return caller.call(memberOf(target, name), args);
}

function callOnList(caller: Caller, list: Value[], name: string, args: Value[]): Value {
  caller.spend(list.length);
  const [first] = args;
  const each = (item: Value, index: number): Value => caller.call(first, [item, index]);
  const test = (item: Value, index: number): boolean => !!known(each(item, index));
  const flatten = (items: Value[]): Value[] =>
    items.flatMap((item) =>
      Array.isArray(item) ? (caller.spend(item.length), item) : [known(item)]
    );
  switch (name) {
    case "map":
      return list.map(each);
    case "flatMap":
      return flatten(list.map(each));
    case "filter":
      return list.filter(test);
    case "some":
      return list.some(test);
    case "includes":
      return list.map(known).includes(known(first));
    case "concat":
      return [...list, ...flatten(args)];
    case "push":
      return args.reduce<number>((_, item) => list.push(item), list.length);
    case "slice":
      return list.slice(...bounds(args));
    case "at":
      return list.at(Number(primitive(first)));
    case "join": {
      const separator = String(primitive(first) ?? ",");
      const parts = list.map((item) => String(primitive(item) ?? ""));
      for (const part of parts) caller.spend((part.length + separator.length) >>> 4);
      return parts.join(separator);
    }
    default:
      return giveUp();
  }
}

function callOnText(text: string, name: string, args: Value[]): Value {
  switch (name) {
    case "trim":
    case "toLowerCase":
    case "toUpperCase":
      return text[name]();
    case "includes":
    case "startsWith":
    case "endsWith":
      return text[name](String(primitive(args[0])));
    case "slice":
      return text.slice(...bounds(args));
    default:
      return giveUp();
  }
}

function bounds(args: Value[]): (number | undefined)[] {
  return args.slice(0, 2).map((bound) => bound === undefined ? bound : Number(primitive(bound)));
}

export function unary(operator: string, value: Value): Value {
  known(value);
  if (operator === "!") return !value;
  if (operator === "void") return undefined;
  if (operator === "-") return -Number(primitive(value));
  if (operator === "typeof") return value instanceof Closure ? "function" : typeof value;
  return giveUp();
}

export function binary(operator: string, left: Value, right: Value): Value {
  known(left);
  known(right);
  if (operator === "===") return left === right;
  if (operator === "!==") return left !== right;
  if (operator === "==" || operator === "!=") {
    const sameKind = typeof left === typeof right || (left ?? null) === null ||
      (right ?? null) === null;
    return sameKind ? ((left ?? null) === (right ?? null)) === (operator === "==") : giveUp();
  }
  if (operator === "instanceof" && right instanceof ZodClass && right.label.endsWith("ZodType")) {
    return left instanceof Schema;
  }
  const [a, b] = [primitive(left), primitive(right)];
  if (operator === "+" && (typeof a === "string" || typeof b === "string")) return `${a}${b}`;
  const operation = ARITHMETIC.get(operator);
  return operation && typeof a === "number" && typeof b === "number" ? operation(a, b) : giveUp();
}

const ARITHMETIC = new Map<string, (a: number, b: number) => Value>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["**", (a, b) => a ** b],
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
]);
