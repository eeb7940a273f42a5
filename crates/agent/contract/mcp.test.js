// Lists and calls every tool with the official MCP client.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { program, project } from "./project.js";
import { toolsOf } from "./tools.js";

// With `folders`, the client offers those as its roots.
async function connect(context, { root, env }, folders) {
  const capabilities = folders ? { roots: {} } : {};
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  if (folders) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: folders.map((folder) => ({ uri: pathToFileURL(folder).href })),
    }));
  }
  await client.connect(
    new StdioClientTransport({ command: program, args: ["mcp"], cwd: root, env }),
  );
  context.after(() => client.close());
  return toolsOf(client);
}

test("every tool answers as the command line does", async (context) => {
  const shop = project();
  const { client, called, call } = await connect(context, shop);
  assert.match(await call("index"), /^Indexed 3 files/);
  for (const [name, args, line, part] of [
    ["map", { file: "shop/cart.py" }, "map shop/cart.py", "checkout(prices) 5-6"],
    ["map", { file: "shop/cart.py", lines: "5-" }, "map shop/cart.py --lines 5-", "checkout"],
    ["search", { query: "sum of the prices" }, "search sum of the prices", "total"],
    [
      "search",
      { query: "order", in: "shop", limit: 1 },
      "search order --in shop --limit 1",
      "order",
    ],
    ["find", { query: "check", limit: 3 }, "find check", "checkout"],
    ["find", { query: "check", in: "shop", limit: "3" }, "find check --in shop", "checkout"],
    ["show", { symbols: "total" }, "show total", "sum(prices)"],
    ["show", { symbols: ["total"] }, "show total", "sum(prices)"],
    ["callers", { symbol: "total" }, "callers total", "order"],
    ["callers", { symbol: "checkout", callees: true }, "callees checkout", "total"],
    ["impact", { subjects: ["total"] }, "impact total", "checkout"],
    ["review", {}, "review", "broken"],
    ["endpoints", { query: "orders" }, "endpoints orders", "/orders"],
    ["overview", {}, "overview", "shop"],
  ]) {
    const text = await call(name, args);
    assert.equal(text, shop.foreword(...line.split(" ")).trimEnd());
    assert.ok(text.includes(part), text);
  }
  const stored = await call("remember", {
    text: "--totals are in cents",
    on: "total",
    tags: ["a"],
  });
  const id = stored.split(" ")[1];
  assert.match(await call("recall", { query: "cents", tags: ["a"] }), /--totals are in cents/);
  assert.doesNotMatch(await call("forget", { ids: [id] }), /cents/);
  assert.match(await call("recall", { query: "cents" }), /No memory matches/);

  const { tools } = await client.listTools();
  assert.deepEqual(new Set(tools.map((tool) => tool.name)), called);
  const destructive = tools.filter((tool) => tool.annotations.destructiveHint);
  assert.deepEqual(
    destructive.map((tool) => tool.name),
    ["forget"],
  );
  assert.ok(JSON.stringify(tools).length < 6000, "each description costs context on every turn");
});

test("the instructions name only tools that exist, and have a switch", async (context) => {
  const shop = project();
  const { client } = await connect(context, shop);
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  for (const [, name] of client.getInstructions().matchAll(/`(\w+)`/g))
    assert.ok(names.includes(name), name);
  Object.assign(shop.env, { FOREWORD_SESSION_HINT: "false" });
  assert.equal((await connect(context, shop)).client.getInstructions(), undefined);
});

test("answers are fresh and bounded", async (context) => {
  const shop = project();
  const { call } = await connect(context, shop);
  await call("index");
  const added = Array.from({ length: 2000 }, (_, number) => `def added_${number}(): ...\n`);
  appendFileSync(join(shop.root, "shop/cart.py"), added.join(""));
  const text = await call("find", { query: "added", limit: 2000 });
  assert.ok(text.length < 20_100 && text.includes("added_1(") && text.endsWith("question"));
});

test("bad calls are refused with their cause", async (context) => {
  const shop = project();
  const { client, call, refusal } = await connect(context, shop);
  const id = shop.foreword("remember", "an unseen note").split(/\s/)[1];
  assert.match(await refusal("forget", { ids: [id] }), /recall it first/);
  assert.match(await refusal("forget", { ids: [] }), /`ids` is missing/);
  assert.match(await refusal("forget", { ids: [id], all: true }), /no parameter "all"/);
  assert.match(await refusal("find", { query: 3 }), /of type string/);
  assert.match(await refusal("recall", { query: "a".repeat(70_000) }), /within 64 KiB/);
  assert.match(await refusal("callers", { symbol: "total", depth: 0 }), /`depth` must be 1/);
  assert.match(await refusal("map", { file: "shop/cart.py", lines: "0" }), /count from 1/);
  assert.match(await refusal("endpoints", { query: "GET /nothing" }), /\S/);
  assert.match(await refusal("callers", { symbol: "totl" }), /total/);
  assert.match(await refusal("index", { repo: shop.home }), /home/);
  await assert.rejects(client.callTool({ name: "nothing" }), /no such tool/);
  await call("recall", { query: "unseen" });
  assert.match(await call("forget", { ids: [id] }), /Forgot 1 memory/);
});

test("a word that a recall shows is not thereby an id", async (context) => {
  const shop = project();
  const { call, refusal } = await connect(context, shop);
  await call("index");
  assert.match(await call("recall", { query: "`checkout`" }), /^code /);
  assert.match(await refusal("forget", { ids: ["code"] }), /recall it first/);
});

test("a URL is fetched only if the user has allowed it", async (context) => {
  const shop = project();
  const other = project();
  const repo = `file://${other.root}`;
  assert.match(await (await connect(context, shop)).refusal("index", { repo }), /mcp_urls/);
  Object.assign(shop.env, { FOREWORD_MCP_URLS: "true" });
  const { call } = await connect(context, shop);
  assert.match(await call("index", { repo }), /^Indexed 3 files.* at [0-9a-f]+/);
  assert.match(await call("find", { query: "checkout", repo }), /shop\/cart.py/);
});

test("a server in the home folder follows the client's root", async (context) => {
  const [shop, other] = [project(), project()];
  const folders = [shop.root];
  const { call, refusal } = await connect(context, { root: shop.home, env: shop.env }, folders);
  assert.match(await call("find", { query: "check" }), /checkout/);
  await call("remember", { text: "Totals are in cents" });
  assert.match(shop.foreword("recall", "cents"), /Totals are in cents/);

  folders[0] = other.root;
  assert.doesNotMatch(await call("recall", { query: "cents" }), /Totals/);
  folders.push(shop.root);
  assert.match(await refusal("recall", { query: "cents" }), /several projects/);
});

test("a server in the home folder does not take it for a project", async (context) => {
  const shop = project();
  const lost = await connect(context, { root: shop.home, env: shop.env });
  assert.match(await lost.refusal("remember", { text: "A note" }), /absolute path as `repo`/);
  assert.match(await lost.refusal("find", { query: "check", repo: "." }), /absolute path/);
  assert.match(await lost.call("find", { query: "check", repo: shop.root }), /checkout/);

  const env = { ...shop.env, CURSOR_PROJECT_DIR: shop.root };
  const told = await connect(context, { root: shop.home, env });
  assert.match(await told.call("find", { query: "check" }), /checkout/);
});
