// Replays whole sessions through the commands exactly as `install` wrote them. No agent is started.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { parse } from "smol-toml";
import { program, project } from "./project.js";
import { checkCodex, typeErrors } from "./published.js";

const PLUGIN = join(import.meta.dirname, "..", "plugin");
const HOOKS = { claude: ".claude/settings.json", codex: ".codex/hooks.json" };
const FAILURE = "E   TypeError: total() got an unexpected keyword argument 'rate'";
const ANSWER = "Totals ignored the exchange rate, so total now takes it.";
const json = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
/** What must satisfy Claude Code's types. The last test compiles it all. */
const claims = [];

function session(agent, id, { root, run, env }, settings) {
  const isClaude = agent === "claude";
  for (const event of Object.keys(settings.hooks)) claims.push([event, "sdk.HookEvent"]);
  claims.push([settings, "sdk.Settings"]);

  /** Runs each matching hook, and returns all that they say. */
  function send(event, fields) {
    const input = { hook_event_name: event, session_id: id, cwd: root, transcript_path: "t.jsonl" };
    if (!isClaude && event !== "SessionEnd") input.model = "model";
    if (!isClaude && !/SessionEnd|Compact/.test(event)) input.permission_mode = "default";
    if (!isClaude && !event.startsWith("Session")) input.turn_id = "turn";
    Object.assign(input, fields);
    if (isClaude) claims.push([input, `sdk.${event}HookInput`]);
    else checkCodex(event, "input", input);
    const fits = ({ matcher }) => !matcher || matcher.split("|").includes(fields.tool_name);
    const said = [];
    for (const { command } of settings.hooks[event].filter(fits).flatMap((it) => it.hooks)) {
      const printed = run("/bin/sh", ["-c", command], JSON.stringify(input));
      if (!printed) continue;
      const output = JSON.parse(printed);
      if (isClaude) claims.push([output, "sdk.SyncHookJSONOutput"]);
      else checkCodex(event, "output", output);
      if (env.FOREWORD_STOP_REVIEW && event === "Stop") return output;
      // The types allow more than a hook that only informs may say.
      const { hookSpecificOutput: specific, systemMessage, ...others } = output;
      assert.deepEqual(others, {});
      assert.equal(specific?.hookEventName ?? event, event);
      assert.ok(!/Stop|Compact|SessionEnd/.test(event), `${event} must print nothing`);
      said.push(systemMessage, specific?.additionalContext, specific?.permissionDecisionReason);
    }
    return said.join("\n").trim();
  }

  function tool(event, name, input, fields = {}) {
    const type = { Bash: "Bash", Read: "FileRead", Edit: "FileEdit", Grep: "Grep" }[name];
    if (isClaude) claims.push([input, `tools.${type}Input`]);
    if (isClaude && fields.tool_response)
      claims.push([fields.tool_response, `tools.${type}Output`]);
    return send(event, { tool_name: name, tool_use_id: "t1", tool_input: input, ...fields });
  }

  return {
    send,
    start: (source = "startup") => send("SessionStart", { source }),
    prompt: (prompt) => send("UserPromptSubmit", { prompt }),
    read: (path) =>
      isClaude
        ? tool("PreToolUse", "Read", { file_path: join(root, path) })
        : tool("PreToolUse", "Bash", { command: `cat ${path}` }),
    search(pattern, content) {
      if (!isClaude)
        return tool(
          "PostToolUse",
          "Bash",
          { command: `rg -n '${pattern}'` },
          { tool_response: content },
        );
      const tool_response = { mode: "content", numFiles: 0, filenames: [], content };
      return tool("PostToolUse", "Grep", { pattern, output_mode: "content" }, { tool_response });
    },
    edit(path, before, after) {
      const [filePath, originalFile] = [join(root, path), readFileSync(join(root, path), "utf8")];
      writeFileSync(filePath, originalFile.replace(before, after));
      const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch`;
      if (!isClaude)
        return tool(
          "PostToolUse",
          "apply_patch",
          { command: patch },
          { tool_response: "Success." },
        );
      const input = { file_path: filePath, old_string: before, new_string: after };
      const texts = { filePath, originalFile, oldString: before, newString: after };
      const tool_response = {
        ...texts,
        structuredPatch: [],
        userModified: false,
        replaceAll: false,
      };
      return tool("PostToolUse", "Edit", input, { tool_response });
    },
    shell(command, stdout, fails) {
      if (isClaude && fails)
        return tool("PostToolUseFailure", "Bash", { command }, { error: `Exit code 1\n${stdout}` });
      const tool_response = isClaude ? { stdout, stderr: "", interrupted: false } : stdout;
      return tool("PostToolUse", "Bash", { command }, { tool_response });
    },
    compact: () =>
      send("PreCompact", { trigger: "auto", ...(isClaude && { custom_instructions: null }) }),
    stop: (text) => send("Stop", { stop_hook_active: false, last_assistant_message: text }),
    end: () => send("SessionEnd", { reason: "other" }),
  };
}

async function until(isDone) {
  for (let tries = 0; !isDone(); tries++) {
    assert.ok(tries < 1200, "the background work never finished");
    await setTimeout(50);
  }
}

for (const [one, other] of [
  ["claude", "codex"],
  ["codex", "claude"],
]) {
  test(`what a session in ${one} learns reaches one in ${other}`, async () => {
    const shop = project();
    shop.foreword("install");
    shop.foreword("remember", "--pin", "Never use floats for money");
    const first = session(one, "first", shop, json(shop.home, HOOKS[one]));
    assert.match(first.start(), /connected[^]*Never use floats/);
    await until(() => existsSync(join(shop.root, ".enola/foreword/snapshot")));
    assert.match(
      first.prompt("Why is `total` wrong in other currencies?"),
      /shop\/cart.py: total 1-2/,
    );
    assert.match(first.read("shop/cart.py"), /total\(prices\) 1-2 ← .*order/);
    assert.equal(first.shell("pytest -q", `${FAILURE}\n1 failed`, true), "");
    let warning = first.edit("shop/cart.py", "def total(prices):", "def total(prices, rate):");
    await until(() => (warning ||= first.shell("true", "")));
    assert.match(warning, /lacks the argument rate: shop\/api.py:10/);
    assert.equal(first.shell("pytest -q", "1 passed"), "");
    assert.match(first.send("SubagentStart", { agent_id: "a1", agent_type: "any" }), /floats/);
    first.compact();
    assert.match(first.start("compact"), /floats[^]*other currencies[^]*changed: shop\/cart.py/);
    first.stop(ANSWER);
    first.end();

    const second = session(other, "second", shop, json(shop.home, HOOKS[other]));
    assert.ok(second.start().includes(ANSWER));
    assert.match(
      second.shell("pytest tests", `${FAILURE}\n1 failed`, true),
      /passed after editing shop\/cart.py/,
    );
    const third = session(other, "third", shop, json(shop.home, HOOKS[other]));
    assert.ok(third.prompt("Do totals use the exchange rate?").includes(ANSWER));

    const { statusLine } = json(shop.home, HOOKS.claude);
    const line = () => shop.run("/bin/sh", ["-c", statusLine.command], '{"session_id":"third"}');
    await until(() => /●.* foreword the shop · fresh · \d memor/.test(line()));
    assert.equal(JSON.parse(shop.foreword("status", "--json")).hook_log_bytes, 0);
  });
}

test("the guard's refusal has a form that both agents take", () => {
  const shop = project();
  Object.assign(shop.env, { FOREWORD_READ_GUARD: "true", FOREWORD_READ_GUARD_LINES: "2" });
  shop.foreword("install");
  shop.foreword("index");
  for (const agent of ["claude", "codex"]) {
    const reader = session(agent, agent, shop, json(shop.home, HOOKS[agent]));
    assert.match(reader.read("shop/cart.py"), /repeat the call/);
  }
});

test("both agents are told how to ask, and what is behind a search", () => {
  const shop = project();
  shop.foreword("install");
  shop.foreword("index");
  Object.assign(shop.env, { FOREWORD_CODE_AUTOINDEX: "off" });
  for (const agent of ["claude", "codex"]) {
    const searcher = session(agent, agent, shop, json(shop.home, HOOKS[agent]));
    assert.match(searcher.start(), /search 'TEXT'/);
    const told = searcher.search("def total", "shop/cart.py:1:def total(prices):");
    assert.match(told, /total shop\/cart.py:1-2[^]*called by/);
  }
});

test("both agents are told how to start the server", () => {
  const { home, foreword } = project();
  foreword("install");
  const servers = [
    json(home, ".claude.json").mcpServers,
    parse(readFileSync(join(home, ".codex/config.toml"), "utf8")).mcp_servers,
  ];
  for (const { foreword } of servers)
    assert.deepEqual([foreword.command, ...foreword.args], [program, "mcp"]);
  for (const { foreword } of [servers[0], json(PLUGIN, ".mcp.json").mcpServers])
    claims.push([foreword, "sdk.McpStdioServerConfig"]);
});

test("without the binary a project's hooks do nothing, and the plugin says so once", () => {
  const shop = project();
  shop.foreword("install", "--project");
  shop.foreword("index");
  Object.assign(shop.env, { CLAUDE_PLUGIN_ROOT: PLUGIN, CLAUDE_PLUGIN_DATA: join(shop.home, "d") });
  const plugin = session("claude", "one", shop, json(PLUGIN, "hooks/hooks.json"));
  const others = ["claude", "codex"].map((it) => session(it, it, shop, json(shop.root, HOOKS[it])));
  assert.match(plugin.start(), /cargo install/);
  for (const it of [plugin, ...others]) assert.equal(it.start() + it.read("shop/cart.py"), "");

  shop.env.PATH += `:${dirname(program)}`;
  for (const it of others) assert.match(it.read("shop/cart.py"), /total\(prices\)/);
  assert.equal(plugin.read("shop/cart.py"), "", "it gives way to the project's hook");
  shop.foreword("uninstall", "--project");
  assert.match(plugin.read("shop/cart.py"), /total\(prices\)/);
});

test("the marketplace leads to the plugin, whose skills name real commands and flags", () => {
  const top = join(PLUGIN, "..", "..", "..");
  const [{ name, source }] = json(top, ".claude-plugin/marketplace.json").plugins;
  assert.equal(json(top, source, ".claude-plugin/plugin.json").name, name);
  const { foreword } = project();
  for (const skill of readdirSync(join(PLUGIN, "skills"))) {
    const text = readFileSync(join(PLUGIN, "skills", skill, "SKILL.md"), "utf8");
    assert.match(text, new RegExp(`^---\nname: ${skill}\ndescription: [^:\n]+\n---\n`));
    const commands = [...text.matchAll(/(?:`|^)foreword (?!is )([a-z]+(?: [a-z]+)?)/gm)];
    const help = commands.map(([, words]) => foreword(...words.split(" "), "--help")).join("");
    for (const [flag] of text.matchAll(/--[a-z][a-z-]+/g)) assert.ok(help.includes(flag), flag);
  }
});

for (const agent of ["claude", "codex"]) {
  test(`${agent} is sent back to what it broke, if the user asks for that`, () => {
    const shop = project();
    shop.foreword("install");
    shop.env.FOREWORD_STOP_REVIEW = "true";
    const path = join(shop.root, "shop/cart.py");
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace("total(prices):", "total(prices, rate):"),
    );
    // This caches both snapshots, so that a busy machine meets the hook's deadline.
    assert.throws(() => shop.foreword("review"), { status: 1 });
    const answer = session(agent, "one", shop, json(shop.home, HOOKS[agent])).stop("Done.");
    assert.equal(answer.decision, "block");
    assert.match(answer.reason, /lacks the argument rate/);
  });
}

test("every input, output and setting satisfies Claude Code's types", () => {
  assert.ok(claims.length > 50);
  const wrong = [{ hookSpecificOutput: { hookEventName: "Nothing" } }, "sdk.SyncHookJSONOutput"];
  const errors = typeErrors([wrong, ...claims]).match(/^\S.*/gm);
  assert.equal(errors.length, 1, errors.join("\n"));
  assert.match(errors[0], /Nothing/);
  assert.throws(() => checkCodex("SessionStart", "output", wrong[0]));
});
