// The lists beside the diagram. They hold all that the diagram leaves out.

import { noteOn } from "./diagram.js";
import { byId, counted, html } from "./dom.js";
import { Memory } from "./memory.js";
import { linksAcross } from "./model.js";

/** @import { Endpoint, Item, Relation, Repository } from "./model.js" */

const FIRST_ROWS = 20;
const MORE_ROWS = 200;

/**
 * @param {Repository} repository
 * @param {Item} item
 */
export function showDetails(repository, item) {
  const isCallable = item.kind === "function" || item.kind === "method";
  const place = item.isSymbol ? `, at ${item.path}:${item.line}` : "";
  const title = item.parent ? item.fullName : item.name;
  const inside = new Set(item.contents());
  const endpoints = repository.endpoints.filter(({ handler }) => handler.trail().includes(item));
  const unresolved = item.isSymbol ? repository.unresolved.get(item.name) : undefined;
  const children =
    item.kind === "folder" ? item.children.toSorted((a, b) => b.lines - a.lines) : item.children;
  /** @type {[string, Relation][]} */
  const relations = item.isSymbol
    ? [
        ["Callers", "callers"],
        ["Callees", "callees"],
        ["Used by", "users"],
        ["Uses", "uses"],
      ]
    : [
        ["Imports", "imports"],
        ["Imported by", "importers"],
      ];
  show([
    html("h1", {}, isCallable ? `${title}(${item.params})` : title),
    html("p", {}, noteOn(item) + place),
    ...(unresolved
      ? [html("p", {}, `${counted(unresolved, "unresolved call")} with this name`)]
      : []),
    ...list("Contains", inside.size > 1 ? children : [], (child) =>
      row(child, child.kind === "folder" ? `${child.name}/` : child.name, noteOn(child)),
    ),
    ...list("Remembered", linksAcross(item, "ledFrom"), ([memory]) => placedRow(memory)),
    ...list("Endpoints", endpoints, endpointRow),
    ...relations.flatMap(([name, relation]) =>
      list(name, linksAcross(item, relation), ([other, count]) =>
        item.kind === "folder"
          ? row(other, other.fullName, counted(count, "import"))
          : placedRow(other),
      ),
    ),
  ]);
}

/** @param {Memory} memory */
export function showMemory(memory) {
  show([
    html("h1", {}, memory.path),
    html("p", {}, memory.text),
    ...list("Comes from", memory.related("ledFrom"), placedRow),
    ...list("Leads to", memory.related("leadsTo"), placedRow),
  ]);
}

/**
 * @param {Repository} repository
 * @param {Memory[]} memories
 * @param {string} text
 */
export function showResults(repository, memories, text) {
  const words = text.toLowerCase().split(/\s+/);
  const endpoints = repository.endpoints.filter(({ method, path }) =>
    words.every((word) => `${method} ${path}`.toLowerCase().includes(word)),
  );
  const found = list("Files and symbols", repository.search(text), placedRow);
  const routes = list("Endpoints", endpoints, endpointRow);
  const lists = text.includes("/") ? [...routes, ...found] : [...found, ...routes];
  const recalled = memories.filter((it) =>
    words.every((word) => it.text.toLowerCase().includes(word)),
  );
  lists.push(...list("Memories", recalled, placedRow));
  show([
    html("h1", {}, "Search"),
    ...(lists.length > 0 ? lists : [html("p", {}, "Nothing matches.")]),
  ]);
}

/** @param {Repository} repository */
export function showEndpoints(repository) {
  show([
    html("h1", {}, "Endpoints"),
    ...list("By path", repository.endpoints, endpointRow, MORE_ROWS),
  ]);
}

/** @param {HTMLElement[]} parts */
function show(parts) {
  byId("panel").replaceChildren(...parts);
  byId("panel").scrollTo(0, 0);
}

/**
 * @param {Item} item
 * @param {string} name
 * @param {string} note
 * @returns {HTMLElement}
 */
function row(item, name, note) {
  return html(
    "li",
    {},
    html("a", { href: item.address }, html("span", {}, name), html("small", {}, note)),
  );
}

/**
 * @param {Item} item
 * @returns {HTMLElement}
 */
function placedRow(item) {
  if (item instanceof Memory) return row(item, item.name, item.path);
  return row(item, item.fullName, item.isSymbol ? `${item.path}:${item.line}` : "");
}

/**
 * @param {Endpoint} endpoint
 * @returns {HTMLElement}
 */
function endpointRow({ method, path, handler }) {
  return row(handler, `${method} ${path}`, handler.fullName);
}

/**
 * A titled list that grows on request, or nothing if there are no entries.
 * @template T
 * @param {string} title
 * @param {T[]} entries
 * @param {(entry: T) => HTMLElement} draw
 * @param {number} first
 * @returns {HTMLElement[]}
 */
function list(title, entries, draw, first = FIRST_ROWS) {
  if (entries.length === 0) return [];
  const rows = html("ul", { "aria-label": title });
  const more = html("button", { class: "button", type: "button" });
  /** @param {number} count */
  const grow = (count) => {
    const shown = rows.childElementCount;
    rows.append(...entries.slice(shown, shown + count).map(draw));
    more.textContent = `${(entries.length - rows.childElementCount).toLocaleString("en")} more`;
    more.hidden = rows.childElementCount === entries.length;
    return rows.children[shown];
  };
  grow(first);
  more.addEventListener("click", () => grow(MORE_ROWS).querySelector("a")?.focus());
  return [html("h2", {}, `${title} (${entries.length.toLocaleString("en")})`), rows, more];
}
