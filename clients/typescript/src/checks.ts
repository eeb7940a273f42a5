// Types do not reach JavaScript callers, and a dropped option can mix up two users' memories.

import { Invalid } from "./errors.js";
import type { Whose } from "./options.js";
import { checkNames, isBlank } from "./records.js";

/** One spelling for `endUser`, `end_user` and `end-user`. */
const plain = (key: string) => key.replace(/[_-]/g, "").toLowerCase();

/** Every options object also takes `endUser`. */
export function checkOptions<Options extends Whose>(
  options: Options,
  keys: (keyof Options & string)[],
): void {
  const known: string[] = [...keys, "endUser"];
  const choice = known.map((name) => `\`${name}\``).join(", ");
  if (typeof options !== "object" || options === null) {
    throw new Invalid(`the options must be an object; it takes ${choice}`);
  }
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    const meant = known.find((name) => plain(name) === plain(key));
    throw new Invalid(
      `unknown option \`${key}\`; use ${meant ? `\`${meant}\`` : `one of ${choice}`}`,
    );
  }
  const { endUser } = options;
  if ("endUser" in options && (typeof endUser !== "string" || isBlank(endUser))) {
    const shown = typeof endUser === "string" ? "blank" : String(endUser);
    throw new Invalid(`\`endUser\` is ${shown}; give the user's id as text, or leave the key out`);
  }
  checkNames({ endUser });
}

/** An invalid Date would travel as null, which means no time at all. */
export function checkDate(field: string, date: Date | undefined): void {
  if (date !== undefined && !(date instanceof Date && Number.isFinite(date.getTime()))) {
    throw new Invalid(
      `\`${field}\` is ${String(date)}; give a Date, such as new Date(Date.now() + 86_400_000)`,
    );
  }
}
