"""Gives an agent function its memory, and records what it was asked and what it answered."""

from __future__ import annotations

import asyncio
import functools
import inspect
import json
import logging
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from ._client import Client
from ._errors import ForewordError, Invalid, Unreachable
from ._records import MAX_TURNS, Memory, Turn, check_count, check_names, pair

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)
MAX_MEMORIES = 200
QUERY_CHARACTERS = 4000


@dataclass
class Context:
    """What an agent knows before it answers. `str(context)` is ready for a model's prompt."""

    session: str
    end_user: str | None
    turns: list[Turn] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    error: ForewordError | None = None
    """Why turns or memories may be missing."""

    def __str__(self) -> str:
        parts = {
            "Memories:": [f"- {it.text}" for it in self.memories],
            "Recent turns:": [f"User: {it.prompt}\nAgent: {it.answer}" for it in self.turns],
        }
        return "\n\n".join("\n".join([title, *lines]) for title, lines in parts.items() if lines)


class Agent(Protocol[Result_co]):
    def __call__(
        self, prompt: str, *, session: str | None = None, end_user: str | None = None
    ) -> Result_co: ...


def as_text(result: object) -> str:
    if result is None or isinstance(result, str):
        return result or ""
    try:
        return json.dumps(result, ensure_ascii=False)
    except (TypeError, ValueError):
        return str(result)


def warn(error: ForewordError) -> None:
    logging.getLogger("foreword_client").warning("foreword: %s", error)


def with_memory(
    client: Client,
    *,
    turns: int = 5,
    memories: int = 5,
    promote_every: int | None = 1,
    read_only: bool = False,
    session: str | None = None,
    end_user: str | None = None,
    shared: bool = False,
    author: str | None = None,
    strict: bool = False,
    on_error: Callable[[ForewordError], object] = warn,
    to_text: Callable[[Any], str] = as_text,
) -> Callable[[Callable[[str, Context], Result]], Agent[Result]]:
    """Decorates `function(prompt, context)`, which may be async. The README has the options."""
    check_count("turns", turns, 0, MAX_TURNS)
    check_count("memories", memories, 0, MAX_MEMORIES)
    check_names(session=session, end_user=end_user, author=author)
    if promote_every is not None and promote_every < 1:
        raise Invalid("`promote_every` must be 1 or more, or None to wait for sync()")
    default_end_user = end_user

    def report(error: ForewordError) -> None:
        if strict:
            raise error
        on_error(error)

    def before(prompt: str, session: str, end_user: str | None) -> Context:
        check_names(session=session)
        context = Context(
            session, client._whose(default_end_user if end_user is None else end_user)
        )
        # These are all there is during an outage.
        context.turns = pair(client._buffered(session, context.end_user))[-turns:] if turns else []
        try:
            context.turns = client.recent(session, turns=turns, end_user=context.end_user)
            if memories and prompt.strip():
                context.memories = client.recall(
                    prompt[:QUERY_CHARACTERS],
                    limit=memories,
                    relevant_only=True,
                    skip_session=session if context.turns else None,
                    skip_since=context.turns[0].time if context.turns else None,
                    end_user=context.end_user,
                )
        except ForewordError as error:
            context.error = error
            report(error)
        return context

    def after(source: object, prompt: str, context: Context, result: object) -> None:
        if read_only:
            return
        waiting = client._record(
            prompt, to_text(result), context.session, shared, author, context.end_user, source
        )
        # One call waits for an absent server once, and not twice.
        if (
            promote_every
            and waiting >= promote_every
            and not isinstance(context.error, Unreachable)
        ):
            try:
                client._sync(source)
            except ForewordError as error:
                report(error)

    def decorate(function: Callable[[str, Context], Any]) -> Agent[Any]:
        own_session, source = session or uuid.uuid4().hex, object()

        def call(prompt: str, *, session: str | None = None, end_user: str | None = None) -> Any:
            context = before(prompt, own_session if session is None else session, end_user)
            result = function(prompt, context)
            if inspect.isawaitable(result):
                return finish(prompt, context, result)
            after(source, prompt, context, result)
            return result

        async def call_async(
            prompt: str, *, session: str | None = None, end_user: str | None = None
        ) -> Any:
            session = own_session if session is None else session
            context = await asyncio.to_thread(before, prompt, session, end_user)
            return await finish(prompt, context, function(prompt, context))

        async def finish(prompt: str, context: Context, awaitable: Any) -> Any:
            result = await awaitable
            await asyncio.to_thread(after, source, prompt, context, result)
            return result

        agent = call_async if inspect.iscoroutinefunction(function) else call
        functools.update_wrapper(agent, function, ("__module__", "__name__", "__doc__"))
        # Frameworks read the signature, and would else see the `context` that callers do not give.
        del agent.__dict__["__wrapped__"]
        return agent

    return decorate
