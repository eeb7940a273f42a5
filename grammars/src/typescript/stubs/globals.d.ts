// The built-in library, as far as types flow through it. This file is data and is never compiled.
// `__element`, `__index` and `__awaited` are what iterating, indexing and awaiting give.

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
interface Record<K, V> { [key: string]: V }

interface Iterable<T> { __element: T; next(): { value: T } }
type Iterator<T> = Iterable<T>;
type IterableIterator<T> = Iterable<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type Generator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;

declare class String {
  split(at): String[];
  trim(): String;
  slice(from, to?): String;
  replace(old, by): String;
  toLowerCase(): String;
  toUpperCase(): String;
}

declare class Array<T> implements Iterable<T> {
  [index: number]: T;
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, f: (item: T) => U): U[];
  static of<T>(...items: T[]): T[];
  at(index): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): Number;
  unshift(...items: T[]): Number;
  slice(from?, to?): T[];
  splice(...how): T[];
  concat(...others): T[];
  fill(item): T[];
  reverse(): T[];
  toReversed(): T[];
  flat(): T;
  sort(f?: (a: T, b: T) => any): T[];
  toSorted(f?: (a: T, b: T) => any): T[];
  filter(f: (item: T) => any): T[];
  find(f: (item: T) => any): T;
  findLast(f: (item: T) => any): T;
  findIndex(f: (item: T) => any): Number;
  findLastIndex(f: (item: T) => any): Number;
  some(f: (item: T) => any): Boolean;
  every(f: (item: T) => any): Boolean;
  forEach(f: (item: T) => any): void;
  map<U>(f: (item: T) => U): U[];
  flatMap<U>(f: (item: T) => U[] | U): U[];
  reduce(f: (sum: T, item: T) => any): T;
  reduce<U>(f: (sum: U, item: T) => U, first: U): U;
  reduceRight<U>(f: (sum: U, item: T) => U, first?: U): U;
  values(): Iterable<T>;
  entries(): Iterable<[Number, T]>;
  join(by?): String;
}
type ReadonlyArray<T> = Array<T>;
type ArrayLike<T> = Array<T>;

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(f: (item: T) => any): void;
  keys(): Iterable<T>;
  values(): Iterable<T>;
}
type ReadonlySet<T> = Set<T>;

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key): V;
  set(key: K, value: V): this;
  forEach(f: (value: V, key: K) => any): void;
  keys(): Iterable<K>;
  values(): Iterable<V>;
  entries(): Iterable<[K, V]>;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakSet<T> extends Set<T> {}
declare class WeakRef<T> { constructor(target: T); deref(): T }

declare class Promise<T> {
  __awaited: T;
  static resolve<T>(value?: Promise<T> | T): Promise<T>;
  static all<T>(values: Iterable<Promise<T> | T>): Promise<T[]>;
  static race<T>(values: Iterable<Promise<T> | T>): Promise<T>;
  then<U>(f: (value: T) => Promise<U> | U, otherwise?): Promise<U>;
  catch(f): Promise<T>;
  finally(f): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

declare class Object {
  static assign<A, B, C>(target: A, first: B, second?: C): C & B & A;
  static create<T>(prototype: T): T;
  static freeze<T>(object: T): T;
  static seal<T>(object: T): T;
  static keys(object): String[];
  static values<V>(object: Record<any, V>): V[];
  static entries<V>(object: Record<any, V>): [String, V][];
}
