// Gives an agent a memory on a foreword team server.

export { type Agent, type AgentOptions, type Call, Context, withMemory } from "./agent.js";
export { Client } from "./client.js";
export * from "./errors.js";
export type * from "./options.js";
export type { Kind, Memory, Turn } from "./records.js";
