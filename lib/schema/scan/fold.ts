// Folds the expressions of a definition to values, as a compiler folds constants. The bundle's
// code is never handed to the JavaScript engine, and whatever is not listed here stays open.
import type {
  AnyNode,
  CallExpression,
  Expression,
  MemberExpression,
  NewExpression,
  ObjectExpression,
  SpreadElement,
} from "../../deps/acorn.ts";
import { binary, callGlobal, callMethod, CONSTANTS, GLOBALS, memberOf, unary } from "./builtins.ts";
import { defersValues, dottedName, readsEnvironment, zodLabel } from "./idioms.ts";
import { type Definition, SourceModule } from "./source_module.ts";
import { bindEach, followBlock, type Outcome, type Reader } from "./statements.ts";
import {
  type Caller,
  Closure,
  giveUp,
  isPrimitive,
  itemsOf,
  known,
  Namespace,
  OPEN,
  orOpen,
  Pattern,
  primitive,
  Schema,
  Scope,
  Table,
  type Value,
  ZodClass,
} from "./values.ts";
import { callOnSchema, construct, instantiate, memberOfSchema, ZOD } from "./zod_calls.ts";

const STEP_LIMIT = 1_000_000;
const NESTING_LIMIT = 400;

/** The definition asks for more work than any real one. */
export class TooComplex extends Error {}

export class Folder implements Caller, Reader {
  readonly #defined = new Map<Definition, Value>();
  readonly #built = new Map<Closure, Value>();
  readonly #fromHelpers = new WeakSet<Closure>();
  #steps = 0;
  #nesting = 0;

  spend(steps: number): void {
    if ((this.#steps += steps) > STEP_LIMIT) throw new TooComplex();
  }

  valueOf(found: Definition | SourceModule | undefined): Value {
    if (!found) return OPEN;
    if (found instanceof SourceModule) {
      return new Namespace((name) => this.valueOf(found.exported(name)));
    }
    if (!this.#defined.has(found)) {
      // A definition that needs itself finds this.
      this.#defined.set(found, OPEN);
      this.#defined.set(found, orOpen(() => this.#define(found)));
    }
    return this.#defined.get(found);
  }

  #define(definition: Definition): Value {
    const { module } = definition;
    const label = zodLabel(module.headOf(definition));
    if (label) return new ZodClass(label);
    const exports = module.exportTableOf(definition);
    const syntax = exports ?? module.syntaxOf(definition) ?? giveUp();
    // Syntax trees are kept, so their size counts as work.
    this.spend(syntax.end >>> 1);
    const value = this.read(syntax, new Scope(module));
    if (!(value instanceof Table)) return value;
    if (["object", "string", "boolean", "enum"].every((name) => value.has(name))) return ZOD;
    return exports ? new Namespace((name) => this.call(value.get(name), [])) : value;
  }

  call(callee: Value, args: Value[]): Value {
    if (!(callee instanceof Closure) || callee.node.async || callee.node.generator) giveUp();
    if (args.length > 0) return this.#enter(callee, args);
    if (this.#built.has(callee)) return this.#built.get(callee);
    this.#built.set(callee, OPEN);
    const value = orOpen(() => this.#enter(callee, args));
    // Only a schema can be shared: a list or table may be changed by whoever gets it.
    if (value instanceof Schema) this.#built.set(callee, value);
    else this.#built.delete(callee);
    return value;
  }

  #enter(callee: Closure, args: Value[]): Value {
    const { params, body } = callee.node;
    const scope = new Scope(callee.scope.module, callee.scope);
    scope.call = { first: args[0], isHelper: false };
    bindEach(this, params, args, scope);
    const outcome: Outcome = body.type === "BlockStatement"
      ? followBlock(this, body.body, scope)
      : { returned: this.read(body, scope) };
    if (scope.call.isHelper) this.#fromHelpers.add(callee);
    return typeof outcome === "object" ? outcome.returned : undefined;
  }

  read(node: AnyNode, scope: Scope): Value {
    this.spend(1);
    if (this.#nesting >= NESTING_LIMIT) giveUp();
    this.#nesting++;
    try {
      return this.#read(node, scope);
    } finally {
      this.#nesting--;
    }
  }

  #read(node: AnyNode, scope: Scope): Value {
    switch (node.type) {
      case "Literal":
        if (node.regex) return new Pattern(node.regex.pattern, node.regex.flags);
        return node.bigint ? giveUp() : node.value as Value;
      case "TemplateLiteral":
        return this.#charged(
          node.quasis.map(({ value }, index) => {
            const part = node.expressions[index];
            return `${value.cooked}${part ? this.#charged(primitive(this.read(part, scope))) : ""}`;
          }).join(""),
        );
      case "Identifier":
        return this.#name(node.name, scope);
      case "ArrayExpression":
        return this.#list(node.elements, scope);
      case "ObjectExpression":
        return this.#table(node.properties, scope);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        return new Closure(node, scope);
      case "ChainExpression":
        return this.read(node.expression, scope);
      case "MemberExpression":
        return this.#member(node, scope);
      case "CallExpression":
        return this.#call(node, scope);
      case "NewExpression":
        return this.#new(node, scope);
      case "UnaryExpression":
        return unary(node.operator, this.read(node.argument, scope));
      case "BinaryExpression":
        return this.#sum(node, scope);
      case "LogicalExpression": {
        const left = known(this.read(node.left, scope));
        return settles(node.operator, left) ? left : this.read(node.right, scope);
      }
      case "ConditionalExpression":
        return this.read(
          known(this.read(node.test, scope)) ? node.consequent : node.alternate,
          scope,
        );
      case "SequenceExpression":
        return node.expressions.map((part) => known(this.read(part, scope))).at(-1);
      case "AssignmentExpression": {
        if (node.operator !== "=") {
          if (!["??=", "||="].includes(node.operator)) giveUp();
          const current = known(this.read(node.left, scope));
          if (settles(node.operator.slice(0, 2), current)) return current;
        }
        return this.#assign(node.left, orOpen(() => this.read(node.right, scope)), scope);
      }
      default:
        return giveUp();
    }
  }

  /** Walks down the left side in a loop, since a long description is hundreds of `+` deep. */
  #sum(node: AnyNode, scope: Scope): Value {
    const rest: [string, Expression][] = [];
    for (; node.type === "BinaryExpression"; node = node.left) {
      rest.push([node.operator, node.right]);
    }
    return this.#charged(rest.reduceRight(
      (left, [operator, right]) => binary(operator, left, this.#charged(this.read(right, scope))),
      this.read(node, scope),
    ));
  }

  #charged<T extends Value>(value: T): T {
    if (typeof value === "string") this.spend(value.length >>> 4);
    return value;
  }

  #name(name: string, scope: Scope): Value {
    const owner = scope.ownerOf(name);
    if (!owner && CONSTANTS.has(name)) return CONSTANTS.get(name);
    if (!owner && GLOBALS.has(name)) giveUp();
    const value = owner ? owner.names.get(name) : this.valueOf(scope.module.lookUp(name));
    if (value instanceof ZodClass) scope.call.isHelper = true;
    return owner ? value : asReference(value);
  }

  #assign(place: AnyNode, value: Value, scope: Scope): Value {
    if (place.type === "Identifier") {
      (scope.ownerOf(place.name) ?? giveUp()).names.set(place.name, value);
    } else {
      if (place.type !== "MemberExpression") giveUp();
      const table = this.read(place.object, scope);
      (table instanceof Table ? table : giveUp()).set(
        this.#key(place.property, place.computed, scope),
        value,
      );
    }
    return value;
  }

  #key(node: AnyNode, computed: boolean, scope: Scope): string {
    if (!computed && node.type === "Identifier") return node.name;
    return String(primitive(this.read(node, scope)));
  }

  #list(nodes: (Expression | SpreadElement | null)[], scope: Scope): Value[] {
    return nodes.flatMap((node) => {
      if (node?.type !== "SpreadElement") {
        return [node ? orOpen(() => this.read(node, scope)) : undefined];
      }
      const items = itemsOf(this.read(node.argument, scope));
      this.spend(items.length);
      return items;
    });
  }

  #table(properties: ObjectExpression["properties"], scope: Scope): Table {
    const table = new Table();
    for (const part of properties) {
      const added = orOpen(() => {
        if (part.type === "SpreadElement") return this.read(part.argument, scope);
        const value = orOpen(() => this.read(part.value, scope));
        const key = this.#key(part.key, part.computed, scope);
        table.set(key, part.kind === "get" ? orOpen(() => this.call(value, [])) : value);
      });
      if (added instanceof Table) this.spend(table.include(added).size >>> 2);
      else if (!isPrimitive(added)) table.hasGaps = true;
    }
    return table;
  }

  #member(node: MemberExpression, scope: Scope): Value {
    // As the host sees it when nothing is set.
    if (readsEnvironment(node)) return undefined;
    const constant = CONSTANTS.get(dottedName(node) ?? "");
    if (constant) return constant;
    const target = this.read(node.object, scope);
    if (node.optional && (target ?? null) === null) return undefined;
    const key = this.#key(node.property, node.computed, scope);
    return target instanceof Schema ? memberOfSchema(target, key) : memberOf(target, key);
  }

  #call(node: CallExpression, scope: Scope): Value {
    const { callee, arguments: [first] } = node;
    if (defersValues(node)) return this.read(first!, scope);
    const value = orOpen(() => this.#dispatch(node, scope));
    // A wrapper round a lone thunk that cannot be followed is a cache, and stands for the thunk.
    const isCache = value === OPEN && node.arguments.length === 1 && callee.type === "Identifier" &&
      first?.type === "ArrowFunctionExpression" && first.params.length === 0;
    return isCache ? new Closure(first, scope) : value;
  }

  #dispatch(node: CallExpression, scope: Scope): Value {
    const { callee } = node;
    const args = (): Value[] => this.#list(node.arguments, scope);
    const dotted = dottedName(callee);
    if (dotted && GLOBALS.has(dotted.split(".")[0]!)) return callGlobal(dotted, args());
    if (callee.type !== "MemberExpression") {
      const called = known(this.read(callee, scope));
      const given = args();
      const value = this.call(called, given);
      const refers = dotted && !scope.ownerOf(dotted) &&
        !this.#fromHelpers.has(called as Closure) &&
        !given.some((item) => item instanceof Schema);
      return refers ? asReference(value) : value;
    }
    const name = this.#key(callee.property, callee.computed, scope);
    const target = orOpen(() => this.read(callee.object, scope));
    if (target === ZOD) return construct(name, args());
    if (target instanceof Schema) {
      return callOnSchema(target, name, () => this.#list(node.arguments.slice(0, 1), scope)[0]);
    }
    // What is said of an unreadable schema is still worth having.
    if (target === OPEN && (name === "describe" || name === "optional")) {
      return callOnSchema(new Schema("open"), name, () => args()[0]);
    }
    if (callee.optional && (target ?? null) === null) return undefined;
    if (node.optional && memberOf(target, name) === undefined) return undefined;
    return callMethod(this, known(target), name, args());
  }

  #new(node: NewExpression, scope: Scope): Value {
    const dotted = dottedName(node.callee);
    if (dotted && GLOBALS.has(dotted)) return callGlobal(dotted, this.#list(node.arguments, scope));
    const made = this.read(node.callee, scope);
    const definition = made instanceof ZodClass && node.arguments[0] || giveUp();
    // The call that is spread into each definition only words its error messages.
    const fields = definition.type === "ObjectExpression"
      ? this.#table(
        definition.properties.filter((part) =>
          part.type !== "SpreadElement" || part.argument.type !== "CallExpression"
        ),
        scope,
      )
      : this.read(definition, scope);
    if (fields instanceof Schema) return fields;
    return fields instanceof Table
      ? instantiate(made as ZodClass, fields, scope.call.first)
      : giveUp();
  }
}

function asReference(value: Value): Value {
  return value instanceof Schema ? new Schema("reference", { innerType: value }) : value;
}

/** Whether the left side of `&&`, `||` or `??` is the answer. */
function settles(operator: string, left: Value): boolean {
  return operator === "??" ? (left ?? null) !== null : !!left === (operator === "||");
}
