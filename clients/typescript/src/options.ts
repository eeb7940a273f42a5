// What the client and its calls take.

import type { Kind } from "./records.js";

export interface Whose {
  /** Keeps memories apart for one user of your application, who also sees the team's notes. */
  endUser?: string;
}

/** `endUser` and `author` are defaults for every call. */
export interface ClientOptions extends Whose {
  /** By default FOREWORD_BASE_URL. */
  baseUrl?: string;
  /** By default FOREWORD_API_KEY. */
  apiKey?: string;
  author?: string;
  /** For each try. By default 10,000. */
  timeoutMs?: number;
  /** By default 2. */
  retries?: number;
  /** Lets the key go over plain HTTP to a host other than loopback. */
  allowHttp?: boolean;
}

export interface RememberOptions extends Whose {
  id?: string;
  tags?: readonly string[];
  /** Only for a standing rule that the user gave. */
  pinned?: boolean;
  /** The id of an outdated note. */
  replaces?: string;
  expires?: Date;
  author?: string;
}

export interface RecallOptions extends Whose {
  /** By default 10. */
  limit?: number;
  tags?: readonly string[];
  kinds?: readonly Kind[];
  /** Only what clearly bears on the query. */
  relevantOnly?: boolean;
  /** Leaves out this session's turns, or those since `skipSince`. */
  skipSession?: string;
  skipSince?: Date;
}

export interface RecordOptions extends Whose {
  session: string;
  /** Lets the team see the turn, unless it is an end user's. */
  shared?: boolean;
  author?: string;
}

export interface RecentOptions extends Whose {
  /** By default 5. */
  turns?: number;
}

/** A memory must meet every condition that is given. Give some, or else `all`. */
export interface ForgetOptions extends Whose {
  ids?: readonly string[];
  /** Text that it holds, whatever the case. */
  matching?: string;
  session?: string;
  tag?: string;
  all?: boolean;
}
