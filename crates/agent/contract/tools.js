// Calls the tools of a connected MCP client, and notes which were called.

import assert from "node:assert/strict";

export function toolsOf(client) {
  const called = new Set();
  const answer = (isError) => async (name, args) => {
    called.add(name);
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, isError, result.content[0].text);
    return result.content[0].text;
  };
  return { client, called, call: answer(false), refusal: answer(true) };
}
