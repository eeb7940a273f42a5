// Memories and turns, and the server's limits on them.

import { Invalid } from "./errors.js";

const MAX_TEXT_BYTES = 1 << 20;
const MAX_NAME_BYTES = 200;
export const MAX_TURNS = 100;

export type Kind = "note" | "prompt" | "answer" | "tool" | "fix" | "term";

export interface Memory {
  id: string;
  text: string;
  kind: Kind;
  time: Date;
  session: string;
  author: string;
  /** Whose key stored it. */
  user: string;
  tags: string[];
  pinned: boolean;
  score?: number;
}

export interface Turn {
  prompt: string;
  answer: string;
  time: Date;
}

/** A memory as it travels. */
export type Wire = Pick<Memory, "id" | "text" | "kind"> &
  Partial<Omit<Memory, "time">> & { time: string };

export function readMemory(wire: Wire): Memory {
  const { id, text, kind, session = "", author = "", user = "", tags = [], pinned = false } = wire;
  const time = new Date(wire.time);
  return { id, text, kind, time, session, author, user, tags, pinned, score: wire.score };
}

/** Takes prompts and answers, oldest first. A half that was blank or forgotten stays empty. */
export function pair(memories: Wire[]): Turn[] {
  const turns: Turn[] = [];
  for (const { kind, text, time } of memories) {
    const last = turns.at(-1);
    if (kind === "prompt") turns.push({ prompt: text, answer: "", time: new Date(time) });
    else if (last && !last.answer) last.answer = text;
    else turns.push({ prompt: "", answer: text, time: new Date(time) });
  }
  return turns;
}

export const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** The part of a text that the server accepts. */
export function fit(text: string): string {
  const room = new Uint8Array(Math.min(3 * text.length, MAX_TEXT_BYTES));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read);
}

export const isBlank = (text: string) => /^\p{White_Space}*$/u.test(text);

/** A bad name in a buffered turn would make every later sync fail. */
export function checkNames(names: Record<string, string | undefined>): void {
  for (const [field, name] of Object.entries(names)) {
    if (name === undefined) continue;
    const isName = typeof name === "string" && /^[^\p{Cc}\p{Cs}]+$/u.test(name);
    if (!isName || byteLength(name) > MAX_NAME_BYTES) {
      throw new Invalid(
        `\`${field}\` needs 1 to ${MAX_NAME_BYTES} bytes, and no control character`,
      );
    }
  }
}

export function checkCount(field: string, count: number, least: number, most: number): void {
  if (!Number.isInteger(count) || count < least || count > most) {
    throw new Invalid(`\`${field}\` must be from ${least} to ${most}`);
  }
}
