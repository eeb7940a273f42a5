"""Gives an agent a memory on a foreword team server."""

from ._agent import Agent, Context, with_memory
from ._client import Client
from ._errors import (
    Forbidden,
    ForewordError,
    Invalid,
    RateLimited,
    Unauthorised,
    Unreachable,
)
from ._records import Kind, Memory, Turn

__all__ = [
    "Agent",
    "Client",
    "Context",
    "Forbidden",
    "ForewordError",
    "Invalid",
    "Kind",
    "Memory",
    "RateLimited",
    "Turn",
    "Unauthorised",
    "Unreachable",
    "with_memory",
]
