// What an expression of the bundle folds to. None of these can reach the real world: a function
// is its syntax tree, a pattern is its text, and a table has no prototype.
import type { Function as FunctionNode } from "../../deps/acorn.ts";
import type { SourceModule } from "./source_module.ts";

export type Value =
  | undefined
  | null
  | boolean
  | number
  | string
  | Value[]
  | Set<Value>
  | Table
  | Closure
  | Namespace
  | Pattern
  | ZodClass
  | Schema
  | typeof OPEN;

/** Stands for a value that could not be worked out. */
export const OPEN = Symbol("open");

/** An object. */
export class Table extends Map<string, Value> {
  /** Whether it has keys that could not be worked out. */
  hasGaps = false;

  include(other: Table): this {
    for (const [key, value] of other) this.set(key, value);
    this.hasGaps ||= other.hasGaps;
    return this;
  }
}

export class Closure {
  constructor(readonly node: FunctionNode, readonly scope: Scope) {}
}

export class Namespace {
  constructor(readonly member: (name: string) => Value) {}
}

export class Pattern {
  constructor(readonly source: string, readonly flags: string) {}
}

export class ZodClass {
  constructor(readonly label: string) {}
}

/** A Zod schema, in the terms of Zod's own definitions: a `type`, and fields that go with it. */
export class Schema {
  constructor(
    readonly type: string,
    readonly fields: Readonly<Record<string, Value>> = {},
    /** The checks and notes added since, such as `["min", 1]`, in order. */
    readonly steps: readonly (readonly [string, Value])[] = [],
  ) {}

  step(name: string, value?: Value): Schema {
    return new Schema(this.type, this.fields, [...this.steps, [name, value]]);
  }
}

export class Scope {
  readonly names = new Map<string, Value>();
  /** Shared by the scopes of one call. A function that names a Zod class is one of Zod's helpers. */
  call: { first?: Value; isHelper: boolean };

  constructor(readonly module: SourceModule, readonly parent?: Scope) {
    this.call = parent?.call ?? { isHelper: false };
  }

  ownerOf(name: string): Scope | undefined {
    return this.names.has(name) ? this : this.parent?.ownerOf(name);
  }
}

// Made once: it is thrown often, and collecting a stack trace is slow.
const UNREADABLE = new Error("Cannot work out this expression");

export function giveUp(): never {
  throw UNREADABLE;
}

/** Confines a failure to one value. */
export function orOpen(work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (error === UNREADABLE) return OPEN;
    throw error;
  }
}

export function known(value: Value): Value {
  return value === OPEN ? giveUp() : value;
}

export function isPrimitive(value: Value): value is string | number | boolean | null | undefined {
  return value === null || typeof value !== "object" && value !== OPEN;
}

export function primitive(value: Value): string | number | boolean | null | undefined {
  return isPrimitive(value) ? value : giveUp();
}

export function itemsOf(value: Value): Value[] {
  return Array.isArray(value) || value instanceof Set ? [...value] : giveUp();
}

export function entriesOf(value: Value): [string, Value][] {
  return value instanceof Table && !value.hasGaps ? [...value] : giveUp();
}

/** What the parts of the scan need from the folder of expressions. */
export interface Caller {
  call(callee: Value, args: Value[]): Value;
  /** Counts work, and throws when a bundle has asked for too much. */
  spend(steps: number): void;
}
