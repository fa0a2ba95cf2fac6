// One module of a bundle: parses a definition when it is asked for, and follows imports.
import {
  type Expression,
  type Identifier,
  type Literal,
  type Options,
  parse,
  parseExpressionAt,
} from "../../deps/acorn.ts";
import { Outline, type Place } from "./outline.ts";
import type { Region } from "./region.ts";

const OPTIONS: Options = {
  ecmaVersion: "latest",
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};
/** A syntax tree takes some forty times the memory of its text. */
const DEFINITION_LIMIT = 1024 * 1024;

export interface Definition extends Place {
  module: SourceModule;
}

/** A name in another module, or in this one if `from` is absent. `*` is the whole module. */
interface Link {
  name: string;
  from?: string;
}

/** Finds a module by the name under which it is imported. */
export type Loader = (name: string) => SourceModule | undefined;

export class SourceModule {
  readonly outline: Outline;
  readonly #load: Loader;
  readonly #imports = new Map<string, Link>();
  readonly #exports = new Map<string, Link>();
  readonly #found = new Map<string, Definition | SourceModule | undefined>();
  #linksRead = 0;

  constructor(readonly source: Region, load: Loader) {
    this.outline = new Outline(source);
    this.#load = load;
  }

  /** What a top-level name stands for. The same name always gives the same object. */
  lookUp(name: string): Definition | SourceModule | undefined {
    if (this.#found.has(name)) return this.#found.get(name);
    // Set first, so that imports which go round in a circle end.
    this.#found.set(name, undefined);
    do {
      this.#readLinks();
      const link = this.#imports.get(name);
      const place = link ? undefined : this.outline.placeOf(name);
      if (!link && !place) continue;
      this.#found.set(name, place ? { ...place, module: this } : this.#follow(link!));
      break;
    } while (this.outline.advance());
    return this.#found.get(name);
  }

  exported(name: string): Definition | SourceModule | undefined {
    do this.#readLinks(); while (!this.#exports.has(name) && this.outline.advance());
    const link = this.#exports.get(name) ?? { name };
    if (!link.from) return this.lookUp(link.name);
    const alias = `export ${name}`;
    this.#imports.set(alias, link);
    return this.lookUp(alias);
  }

  #follow({ name, from }: Link): Definition | SourceModule | undefined {
    const module = this.#load(from ?? "");
    return name === "*" ? module : module?.exported(name);
  }

  /** The value in a definition, unless it cannot be parsed. */
  syntaxOf({ isFunction, position }: Place): Expression | undefined {
    const { skipper } = this.outline;
    if (isFunction) {
      const body = skipper.significant(skipper.skip(skipper.significant(position)));
      return this.#parse("function", position, skipper.skip(body));
    }
    const start = skipper.significant(position) + 1;
    return this.#parse("", start, skipper.expressionEnd(start));
  }

  /** The start of a definition's text: enough to recognise one that need not be parsed. */
  headOf({ position }: Place): string {
    return this.source.text(position, 80);
  }

  /** The table in `var name = {}; f(name, { a: () => b })`, a bundler's form of a namespace. */
  exportTableOf({ name, position }: Place): Expression | undefined {
    const { skipper } = this.outline;
    const callee = skipper.after(position, "=", "{", "}", ";");
    const table = callee &&
      skipper.after(skipper.wordEnd(skipper.significant(callee)), "(", name, ",", "{");
    return table ? this.#parse("", table - 1, skipper.skip(table - 1)) : undefined;
  }

  /** The argument lists that this module gives a function, as array expressions. */
  *argumentsTo({ name, position }: Place): Generator<Expression> {
    const { skipper } = this.outline;
    for (const start of this.source.find(`${name}(`)) {
      const open = start + name.length;
      if (open === position || /[\w$.]/.test(String.fromCharCode(this.source.at(start - 1)))) {
        continue;
      }
      const list = this.#parse("[", open + 1, skipper.skip(open) - 1, "]");
      if (list) yield list;
    }
  }

  #parse(prefix: string, start: number, end: number, suffix = ""): Expression | undefined {
    if (end - start > DEFINITION_LIMIT) return undefined;
    const text = prefix + this.source.text(start, end - start) + suffix;
    try {
      return parseExpressionAt(text, 0, OPTIONS);
    } catch {
      return undefined;
    }
  }

  #readLinks(): void {
    const { links, skipper } = this.outline;
    while (this.#linksRead < links.length) {
      const start = links[this.#linksRead++]!;
      const length = Math.min(DEFINITION_LIMIT, skipper.expressionEnd(start) - start);
      this.#readLink(this.source.text(start, length));
    }
  }

  #readLink(text: string): void {
    let statement;
    try {
      statement = parse(text, OPTIONS).body[0];
    } catch {
      return;
    }
    const nameOf = (node: Identifier | Literal): string =>
      node.type === "Identifier" ? node.name : String(node.value);
    if (statement?.type === "ImportDeclaration") {
      for (const item of statement.specifiers) {
        const name = item.type === "ImportSpecifier" ? nameOf(item.imported) : "*";
        this.#imports.set(item.local.name, { name, from: nameOf(statement.source) });
      }
    } else if (statement?.type === "ExportNamedDeclaration") {
      const from = statement.source ? nameOf(statement.source) : undefined;
      for (const { local, exported } of statement.specifiers) {
        this.#exports.set(nameOf(exported), { name: nameOf(local), from });
      }
    }
  }
}
