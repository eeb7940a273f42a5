// Gives an agent function its memory, and records what it was asked and what it answered.

import type { Client } from "./client.js";
import { ForewordError, Invalid, Unreachable } from "./errors.js";
import type { Whose } from "./options.js";
import {
  checkCount,
  checkNames,
  isBlank,
  MAX_TURNS,
  type Memory,
  pair,
  type Turn,
} from "./records.js";

const MAX_MEMORIES = 200;
const QUERY_CHARACTERS = 4000;

/** What an agent knows before it answers. `String(context)` is ready for a model's prompt. */
export class Context {
  turns: Turn[] = [];
  memories: Memory[] = [];
  /** Why turns or memories may be missing. */
  error?: ForewordError;

  constructor(
    readonly session: string,
    readonly endUser?: string,
  ) {}

  toString(): string {
    const parts = [
      ["Memories:", ...this.memories.map((it) => `- ${it.text}`)],
      ["Recent turns:", ...this.turns.map((it) => `User: ${it.prompt}\nAgent: ${it.answer}`)],
    ];
    return parts.flatMap((lines) => (lines.length > 1 ? [lines.join("\n")] : [])).join("\n\n");
  }
}

export interface Call extends Whose {
  /** By default a new one for each wrapper. */
  session?: string;
}

export interface AgentOptions<Result> extends Call {
  /** How many recent turns the function gets. By default 5. */
  turns?: number;
  /** How many memories it gets at most. By default 5. */
  memories?: number;
  /** Sends the turns once this many wait, by default 1. `null` leaves it to `sync` or `close`. */
  promoteEvery?: number | null;
  readOnly?: boolean;
  /** Lets the team see the turns, except an end user's. */
  shared?: boolean;
  author?: string;
  /** Throws when memory fails. Otherwise the function still runs. */
  strict?: boolean;
  /** Gets each error that is not thrown. */
  onError?: (error: ForewordError) => void;
  /** Turns the result into the recorded answer. */
  toText?: (result: Result) => string;
}

export type Agent<Result> = (prompt: string, call?: Call) => Promise<Result>;

function asText(result: unknown): string {
  if (result === undefined || result === null) return "";
  try {
    return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
  } catch {
    return (result as { toString(): string }).toString();
  }
}

const warn = (error: ForewordError) => console.warn(`foreword: ${error.message}`);

export function withMemory<Result>(
  client: Client,
  run: (prompt: string, context: Context) => Result | Promise<Result>,
  options: AgentOptions<Result> = {},
): Agent<Result> {
  const { turns = 5, memories = 5, promoteEvery = 1, shared, author } = options;
  const { session: ownSession = crypto.randomUUID(), onError = warn, toText = asText } = options;
  checkCount("turns", turns, 0, MAX_TURNS);
  checkCount("memories", memories, 0, MAX_MEMORIES);
  checkNames({ session: ownSession, endUser: options.endUser, author });
  if (promoteEvery !== null && !(promoteEvery >= 1)) {
    throw new Invalid("`promoteEvery` must be 1 or more, or null to wait for sync()");
  }
  const source = Symbol();

  function report(error: unknown): ForewordError {
    if (options.strict || !(error instanceof ForewordError)) throw error;
    onError(error);
    return error;
  }

  async function before(prompt: string, session: string, endUser?: string): Promise<Context> {
    checkNames({ session });
    const context = new Context(session, client.whose(endUser));
    // These are all there is during an outage.
    context.turns = turns ? pair(client.buffered(session, endUser)).slice(-turns) : [];
    try {
      context.turns = await client.recent(session, { turns, endUser });
      if (memories && !isBlank(prompt)) {
        const [oldest] = context.turns;
        context.memories = await client.recall(prompt.slice(0, QUERY_CHARACTERS), {
          limit: memories,
          relevantOnly: true,
          skipSession: oldest && session,
          skipSince: oldest?.time,
          endUser,
        });
      }
    } catch (error) {
      context.error = report(error);
    }
    return context;
  }

  return async (prompt, { session = ownSession, endUser = options.endUser } = {}) => {
    const context = await before(prompt, session, endUser);
    const result = await run(prompt, context);
    if (options.readOnly) return result;
    const place = { session, endUser, shared, author };
    const waiting = client.recordFrom(source, prompt, toText(result), place);
    // One call waits for an absent server once, and not twice.
    if (promoteEvery && waiting >= promoteEvery && !(context.error instanceof Unreachable)) {
      await client.syncFrom(source).catch(report);
    }
    return result;
  };
}
