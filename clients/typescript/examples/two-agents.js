// Two agents share the dataset `shop`: what one learns, the other knows.
// Set FOREWORD_BASE_URL and FOREWORD_API_KEY. A real agent would give `${context}` to its model.

import { Client, withMemory } from "foreword-client";

const scouting = new Client("shop", { author: "scout" });
const supporting = new Client("shop", { author: "support" });

const scout = withMemory(scouting, async (finding) => {
  await scouting.remember(finding, { tags: ["incident"] });
  return "Noted.";
});

function answer(question, { turns, memories }) {
  if (turns.length) return `You asked: ${turns.at(-1).prompt}`;
  const note = memories.find((memory) => memory.kind === "note");
  return note ? `${note.author} found: ${note.text}` : "I know nothing about that.";
}
const support = withMemory(supporting, answer, { turns: 3 });

await scout("Parcels to Norway are delayed by a customs strike.");
for (const question of ["Why are parcels to Norway delayed?", "What did I just ask?"]) {
  console.log(await support(question, { endUser: "customer-17" }));
}
await Promise.all([scouting.close(), supporting.close()]);
