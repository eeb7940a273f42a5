"""Two agents share the dataset `shop`: what one learns, the other knows.

Set FOREWORD_BASE_URL and FOREWORD_API_KEY. A real agent would give `str(context)` to its model.
"""

import asyncio

from foreword_client import Client, Context, with_memory

with Client("shop", author="scout") as scouting, Client("shop", author="support") as supporting:

    @with_memory(scouting)
    def scout(finding: str, context: Context) -> str:
        scouting.remember(finding, tags=["incident"])
        return "Noted."

    @with_memory(supporting, turns=3)
    async def support(question: str, context: Context) -> str:
        if context.turns:
            return f"You asked: {context.turns[-1].prompt}"
        for memory in context.memories:
            if memory.kind == "note":
                return f"{memory.author} found: {memory.text}"
        return "I know nothing about that."

    scout("Parcels to Norway are delayed by a customs strike.")
    for question in ("Why are parcels to Norway delayed?", "What did I just ask?"):
        print(asyncio.run(support(question, end_user="customer-17")))
