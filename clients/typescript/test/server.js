// A real server with a scratch home, and a relay in front of it that fails on demand.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { Client } from "foreword-client";

const program = process.env.FOREWORD;
assert.ok(program, "set FOREWORD to the binary");
const home = mkdtempSync(join(tmpdir(), "foreword-"));
const env = { HOME: home, FOREWORD_HOME: home };

const key = (...words) =>
  JSON.parse(execFileSync(program, ["keys", "add", ...words, "*", "--json"], { env })).key;
export const keys = {
  ann: key("ann", "--write"),
  bob: key("bob", "--write"),
  reader: key("eve", "--read"),
};

const server = spawn(program, ["serve", "--listen", "127.0.0.1:0", "--rate", "0"], {
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(server, "exit");
after(async () => {
  server.kill("SIGKILL");
  await ended;
  rmSync(home, { recursive: true });
});
const [line] = await once(createInterface(server.stdout), "line");
export const url = line.split(" ").at(-1);

/**
 * `connect` makes clients of one new dataset.
 * Each request takes the next of `relay.faults`: a status, "pass", "lose" (the answer) or "hang".
 */
export async function setUp(context) {
  const relay = { faults: [], seen: [], retryAfter: "0" };
  const listener = createServer(async (request, response) => {
    const body = await text(request);
    const { authorization } = request.headers;
    const fault = relay.faults.shift() ?? "pass";
    relay.seen.push(JSON.parse(body));
    if (typeof fault === "number") {
      response.writeHead(fault, { "Retry-After": relay.retryAfter, Location: request.url });
      response.end(JSON.stringify({ error: authorization }));
    } else if (fault !== "hang") {
      const headers = { authorization, "content-type": request.headers["content-type"] };
      const behind = await fetch(url + request.url, { method: "POST", headers, body });
      const answer = await behind.text();
      if (fault === "lose") response.destroy();
      else response.writeHead(behind.status).end(answer);
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  relay.close = () => listener.close().closeAllConnections();
  context.after(relay.close);
  const dataset = crypto.randomUUID();
  const baseUrl = `http://127.0.0.1:${listener.address().port}`;
  const connect = (options) =>
    new Client(dataset, { baseUrl, apiKey: keys.ann, timeoutMs: 60_000, ...options });
  return { relay, connect };
}

export const texts = (memories) => memories.map((memory) => memory.text);
export const prompts = (turns) => turns.map((turn) => turn.prompt);
