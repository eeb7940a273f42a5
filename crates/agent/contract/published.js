// What the agents publish: Claude Code's TypeScript types, and Codex's JSON schemas.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";

const CODEX = "0.177.3";
const cache = join(import.meta.dirname, "node_modules", ".cache");
mkdirSync(cache, { recursive: true });

/** Codex ships its schemas only as text inside its program, which is read here and never run. */
function codexSchemas() {
  const kept = join(process.env.DOWNLOADS ?? cache, `codex-${CODEX}-schemas.json`);
  if (!existsSync(kept)) {
    const pack = ["pack", "--silent", `@openai/codex@${CODEX}-linux-x64`];
    const archive = join(cache, execFileSync("npm", pack, { cwd: cache }).toString().trim());
    const member = "package/vendor/x86_64-unknown-linux-musl/bin/codex";
    const bytes = execFileSync("tar", ["-xzOf", archive, member], { maxBuffer: 2 ** 30 });
    rmSync(archive);
    const [opening, schemas] = ['{\n  "$schema"', {}];
    for (let at = bytes.indexOf(opening); at >= 0; at = bytes.indexOf(opening, at + 1)) {
      const text = bytes.toString("utf8", at, bytes.indexOf("\n}", at) + 2);
      const title = text.match(/"title": "([a-z-]+\.command\.(in|out)put)"/)?.[1];
      if (title) schemas[title] = JSON.parse(text);
    }
    writeFileSync(kept, JSON.stringify(schemas));
  }
  return JSON.parse(readFileSync(kept, "utf8"));
}

const [ajv, schemas] = [new Ajv({ strict: false, logger: false }), codexSchemas()];

export function checkCodex(event, direction, value) {
  const title = `${event.replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase()}.command.${direction}`;
  assert.ok(schemas[title], `Codex has no ${title}`);
  assert.ok(ajv.validate(schemas[title], value), `${title}: ${ajv.errorsText()}`);
}

/** Each claim is a value and a type: `sdk.Name` or `tools.Name`. Returns the compiler's errors. */
export function typeErrors(claims) {
  const file = join(cache, `claims-${process.pid}.ts`);
  const lines = [
    'import type * as sdk from "@anthropic-ai/claude-agent-sdk";',
    'import type * as tools from "@anthropic-ai/claude-agent-sdk/sdk-tools";',
    ...claims.map(([value, type]) => `(${JSON.stringify(value)}) satisfies ${type};`),
  ];
  writeFileSync(file, lines.join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"];
  const compiler = join(import.meta.dirname, "node_modules/typescript/bin/tsc");
  const run = spawnSync(process.execPath, [compiler, ...flags, file], { encoding: "utf8" });
  rmSync(file);
  return run.stdout + run.stderr;
}
