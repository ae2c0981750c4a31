"""Failures that are told as one message. Each type says who has to act."""


class ToolcribError(Exception):
    """An expected failure whose message names the cause and what to do next."""


class ToolError(ToolcribError):
    """A call failed, and the caller can do better."""


class Refused(ToolError):
    """The guard will not allow a call. Only the owner can change that."""


class SetupError(ToolcribError):
    """The owner has to fix a setting or the installation."""


class ModelError(ToolcribError):
    """The model or its server failed."""


class RequestTooLong(ToolcribError):
    """The user has to shorten the request."""
