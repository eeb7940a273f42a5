// Turns that the server has not acknowledged yet.

import { byteLength, type Wire } from "./records.js";

// A server with a model embeds this many before it answers, so they can be recalled at once.
const BATCH_MEMORIES = 100;
const BATCH_BYTES = 4 << 20;

export interface Pending {
  memory: Wire;
  turn: string;
  endUser?: string;
  shared: boolean;
  /** The wrapper that recorded it, whose `promoteEvery` it obeys. */
  source?: symbol;
}

export const countTurns = (items: Pending[]) => new Set(items.map((item) => item.turn)).size;

/** Each fits in one request, which has one audience. The order is kept. */
export function batches(items: Pending[]): [Pending, ...Pending[]][] {
  const all: [Pending, ...Pending[]][] = [];
  let total = 0;
  for (const item of items) {
    const size = byteLength(JSON.stringify(item.memory));
    const batch = all.at(-1);
    const hasRoom = batch && batch.length < BATCH_MEMORIES && total + size <= BATCH_BYTES;
    if (hasRoom && batch[0].endUser === item.endUser && batch[0].shared === item.shared) {
      batch.push(item);
      total += size;
    } else {
      all.push([item]);
      total = size;
    }
  }
  return all;
}
