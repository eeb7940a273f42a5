// The memory graph: notes, turns and fixes, tied to each other and to the code.

import { Item } from "./model.js";

/** @import { Memories, Repository } from "./model.js" */

const NAME_LETTERS = 32;
/** Other kinds are reached from these. */
const ENTRANCES = new Set(["note", "fix", "session", "document", "tag"]);

export class Memory extends Item {
  /**
   * @param {string} kind
   * @param {string} text
   * @param {string} about
   * @param {number} place Its number in the address. The whole of memory has 0.
   * @param {Item} parent
   */
  constructor(kind, text, about, place, parent) {
    const letters = [...text];
    const name = letters.slice(0, NAME_LETTERS).join("");
    super(kind, letters.length > NAME_LETTERS ? `${name}…` : name, undefined, `${kind}, ${about}`);
    this.parent = parent;
    this.text = text;
    this.place = place;
  }

  get fullName() {
    return this.name;
  }

  get address() {
    return this.place > 0 ? `#memory/${this.place}` : "#memory";
  }
}

/**
 * @param {Repository} repository
 * @param {Memories} data
 * @returns {Memory[]} The whole of memory, and then each node.
 */
export function readMemories(repository, { nodes, edges }) {
  const whole = new Memory("memory", "Memory", `${nodes.length} nodes`, 0, repository.root);
  const all = nodes.map(({ kind, text, about, code }, index) => {
    const memory = new Memory(kind, text, about, index + 1, whole);
    if (ENTRANCES.has(kind)) lead(whole, memory);
    for (const [path, symbol] of code) {
      const file = repository.paths.get(path);
      const item = file?.contents().find((it) => it.fullName === symbol) ?? file;
      if (item) lead(memory, item);
    }
    return memory;
  });
  for (const [from, to] of edges) lead(all[from], all[to]);
  return [whole, ...all];
}

/**
 * @param {Item} from
 * @param {Item} to
 */
function lead(from, to) {
  (from.links.leadsTo ??= []).push(to);
  (to.links.ledFrom ??= []).push(from);
}
