"""What can go wrong, sorted by what the caller should do next."""


class ForewordError(Exception):
    """`status` is the HTTP status, if the server answered."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Invalid(ForewordError):
    """A setting or a request is wrong, and would be refused again."""


class Unauthorised(ForewordError):
    """The key is unknown or revoked."""


class Forbidden(ForewordError):
    """The key does not grant this on this dataset."""


class RateLimited(ForewordError):
    """The key sends too many requests."""


class Unreachable(ForewordError):
    """The server, or its database, did not answer in time."""
