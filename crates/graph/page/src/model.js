// The repository as one tree of folders, files and symbols, with the links across it.

/**
 * What `page.rs` writes. `imports`, `calls` and `uses` are flat lists of source and target.
 * @typedef {object} Data
 * @property {string} name
 * @property {string[]} kinds
 * @property {[path: string, lines: number, isTest: number][]} files
 * @property {number[]} imports
 * @property {[name: string, kind: number, parentOrFile: number, line: number, end: number,
 *   paramsOrTrait: string][]} symbols
 * @property {number[]} calls
 * @property {number[]} uses
 * @property {Memories | null} memory
 * @property {[name: string, calls: number][]} unresolved
 * @property {[method: string, path: string, handler: number][]} endpoints
 */

/**
 * @typedef {object} Memories
 * @property {{kind: string, text: string, about: string, code: [path: string, symbol: string][]}[]} nodes
 * @property {[from: number, to: number][]} edges
 */

/** @typedef {{method: string, path: string, handler: Item}} Endpoint */
/** @typedef {"imports" | "importers" | "callees" | "callers" | "uses" | "users"} CodeRelation */
/** @typedef {CodeRelation | "leadsTo" | "ledFrom"} Relation */

const TYPE_KINDS = new Set(["class", "struct", "enum", "interface", "trait", "impl", "module"]);

/** A folder, a file or a symbol. */
export class Item {
  /** @type {Item[]} */
  children = [];
  /** @type {Partial<Record<Relation, Item[]>>} */
  links = {};
  lines = 0;
  files = 0;
  line = 0;
  params = "";
  isTest = false;

  /**
   * @param {string} kind
   * @param {string} name
   * @param {Item | undefined} parent
   * @param {string} path Of the folder, or of the file that it is in.
   */
  constructor(kind, name, parent, path) {
    this.kind = kind;
    this.name = name;
    this.parent = parent;
    this.path = path;
    parent?.children.push(this);
  }

  get isSymbol() {
    return this.kind !== "folder" && this.kind !== "file";
  }

  get isType() {
    return TYPE_KINDS.has(this.kind);
  }

  /** @returns {string} A symbol's name with those of its owners, or else the path. */
  get fullName() {
    if (!this.isSymbol) return this.kind === "folder" ? `${this.path}/` : this.path;
    return this.parent?.isSymbol ? `${this.parent.fullName}.${this.name}` : this.name;
  }

  /** @returns {string} Its place in the page's address. */
  get address() {
    const path = `#/${this.path.split("/").map(encodeURIComponent).join("/")}`;
    return this.isSymbol ? `${path}:${this.line}:${encodeURIComponent(this.name)}` : path;
  }

  /** @returns {Item[]} From the root down to itself. */
  trail() {
    const trail = [];
    for (let /** @type {Item | undefined} */ it = this; it; it = it.parent) trail.push(it);
    return trail.reverse();
  }

  /** @returns {Item[]} Itself and all inside it. The files are the end of a folder. */
  contents() {
    /** @type {Item[]} */
    const all = [this];
    for (const item of all) {
      if (this.kind !== "folder" || item.kind === "folder")
        for (const it of item.children) all.push(it);
    }
    return all;
  }

  /**
   * @param {...Relation} relations
   * @returns {Item[]}
   */
  related(...relations) {
    return relations.flatMap((relation) => this.links[relation] ?? []);
  }
}

export class Repository {
  /** @param {Data} data */
  constructor(data) {
    this.root = new Item("folder", data.name, undefined, "");
    this.paths = new Map([["", this.root]]);
    const files = data.files.map(([path, lines, isTest]) => this.addFile(path, lines, isTest > 0));
    /** @type {Item[]} A file stands for the code at its top level. */
    this.symbols = [];
    for (const [name, kind, owner, line, end, params] of data.symbols) {
      if (kind === 0) {
        this.symbols.push(files[owner]);
        continue;
      }
      const parent = this.symbols[owner];
      const symbol = new Item(data.kinds[kind], name, parent, parent.path);
      symbol.line = line;
      symbol.lines = end - line + 1;
      symbol.params = params;
      symbol.isTest = parent.isTest;
      this.symbols.push(symbol);
    }
    connect(files, data.imports, "imports", "importers");
    connect(this.symbols, data.calls, "callees", "callers");
    connect(this.symbols, data.uses, "uses", "users");
    this.unresolved = new Map(data.unresolved);
    /** @type {Endpoint[]} */
    this.endpoints = data.endpoints.map(([method, path, id]) => ({
      method,
      path,
      handler: this.symbols[id],
    }));
  }

  /**
   * @param {string} path
   * @param {number} lines
   * @param {boolean} isTest
   * @returns {Item}
   */
  addFile(path, lines, isTest) {
    const names = path.split("/");
    let item = this.root;
    names.forEach((name, depth) => {
      const here = names.slice(0, depth + 1).join("/");
      item = this.paths.get(here) ?? new Item(here === path ? "file" : "folder", name, item, here);
      this.paths.set(here, item);
    });
    for (const around of item.trail()) {
      around.isTest = isTest && (around.isTest || around.files === 0);
      around.files += 1;
      around.lines += lines;
    }
    return item;
  }

  /**
   * @param {string} address
   * @returns {Item} The start if it names nothing: the first folder that holds more than a folder.
   */
  at(address) {
    const [path, line, name] = address.slice(2).split(":").map(decode);
    const item = address.startsWith("#/") ? this.paths.get(path) : undefined;
    if (item && !line) return item;
    if (item)
      return item.contents().find((it) => it.line === Number(line) && it.name === name) ?? item;
    let start = this.root;
    while (start.children.length === 1 && start.children[0].kind === "folder")
      start = start.children[0];
    return start;
  }

  /**
   * The last word must be in the name, and the others in the owners' names or the path.
   * @param {string} text
   * @returns {Item[]} Whole names first, then code before tests, then the most used.
   */
  search(text) {
    const plain = text.trim().toLowerCase();
    const words = plain.split(/[\s.:]+/).filter(Boolean);
    const last = words.at(-1) ?? "";
    const ranked = [];
    for (const item of this.symbols.concat(
      [...this.paths.values()].filter((it) => it.kind === "folder"),
    )) {
      const name = item.name.toLowerCase();
      if (item.isSymbol && !words.some((word) => name.includes(word))) continue;
      const whole = `${item.path} ${item.fullName}`.toLowerCase();
      if (!words.every((word) => whole.includes(word))) continue;
      const fit =
        name === last || name === plain
          ? 0
          : name.startsWith(last)
            ? 1
            : name.includes(last)
              ? 2
              : 3;
      const uses = item.related("callers", "users", "importers").length;
      ranked.push({ item, rank: 2 * fit + Number(item.isTest), uses });
    }
    return ranked.sort((a, b) => a.rank - b.rank || b.uses - a.uses).map((it) => it.item);
  }
}

/**
 * @param {string} text
 * @returns {string}
 */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * @param {Item[]} items
 * @param {number[]} pairs
 * @param {Relation} forward
 * @param {Relation} back
 */
function connect(items, pairs, forward, back) {
  for (let index = 0; index < pairs.length; index += 2) {
    const [from, to] = [items[pairs[index]], items[pairs[index + 1]]];
    (from.links[forward] ??= []).push(to);
    (to.links[back] ??= []).push(from);
  }
}

/**
 * How often each of an item's children imports, calls or uses each other one.
 * @param {Item} parent
 * @returns {Map<Item, Map<Item, number>>}
 */
export function linksWithin(parent) {
  /** @type {Map<Item, Item>} */
  const owner = new Map();
  const isFolder = parent.kind === "folder";
  for (const child of parent.children) {
    for (const item of isFolder && child.kind === "file" ? [child] : child.contents())
      owner.set(item, child);
  }
  const links = new Map(parent.children.map((child) => [child, new Map()]));
  for (const [item, from] of owner) {
    for (const target of isFolder ? item.related("imports") : item.related("callees", "uses")) {
      const [to, counts] = [owner.get(target), links.get(from)];
      if (to && to !== from) counts?.set(to, (counts.get(to) ?? 0) + 1);
    }
  }
  return links;
}

/**
 * What lies outside an item and is related to something inside it.
 * @param {Item} item
 * @param {Relation} relation
 * @returns {[Item, number][]} With the count of links; code before tests, and the most linked first.
 */
export function linksAcross(item, relation) {
  const [inside, around] = [new Set(item.contents()), new Set(item.trail())];
  /** @type {Map<Item, number>} */
  const counts = new Map();
  for (const member of inside) {
    for (const other of member.related(relation)) {
      if (inside.has(other)) continue;
      // A folder is compared with its likes, not with single files far away.
      const shown =
        item.kind === "folder" ? (other.trail().find((it) => !around.has(it)) ?? other) : other;
      counts.set(shown, (counts.get(shown) ?? 0) + 1);
    }
  }
  return [...counts].sort(
    ([a, one], [b, other]) => Number(a.isTest) - Number(b.isTest) || other - one,
  );
}
