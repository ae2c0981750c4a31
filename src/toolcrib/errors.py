"""Failures that are told as one message. Each type says who has to act."""


class ToolcribError(Exception):
    """An expected failure whose message names the cause and what to do next."""


class ToolError(ToolcribError):
    """A call failed, and the caller can do better."""


class Refused(ToolError):
    """The guard will not allow a call. Only the owner can change that."""


class Unsupported(ToolError):
    """A capability has no meaning on this system, or no display to act on."""

    def __init__(self, message: str, platforms: tuple[str, ...]) -> None:
        super().__init__(f"Unsupported here: {message}")
        self.platforms = platforms
        """Where it works, as `sys.platform` names them."""


class SetupError(ToolcribError):
    """The owner has to fix a setting or the installation."""


class ModelError(ToolcribError):
    """The model or its server failed."""


class RequestTooLong(ToolcribError):
    """The user has to shorten the request."""
