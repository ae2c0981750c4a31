"""The LM Studio Agent Toolkit's shortcuts: chat messages that need no model to route them."""

from toolcrib.agent.triggers.chains import AGENTS, run_api_trigger, run_triggers

__all__ = ["AGENTS", "run_api_trigger", "run_triggers"]
