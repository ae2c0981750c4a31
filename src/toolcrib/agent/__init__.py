"""The loop in which a model turns a request into tool calls and an answer."""
