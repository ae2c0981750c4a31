"""The LM Studio Agent Toolkit's extension point. Plugins import this module as `base_agent`."""

from abc import ABC, abstractmethod
from typing import Any


class BaseAgent(ABC):
    @abstractmethod
    def get_name(self) -> str: ...

    @abstractmethod
    def get_description(self) -> str: ...

    @abstractmethod
    def get_trigger_patterns(self) -> list[str]:
        """For display only: `can_handle` decides."""

    @abstractmethod
    def get_usage_example(self) -> str: ...

    @abstractmethod
    def can_handle(self, message: str) -> bool: ...

    @abstractmethod
    def process(self, message: str, context: dict[str, Any]) -> str:
        """`context` holds the chat's `messages`, and lasts through the steps of a chain."""

    def get_help_text(self) -> str:
        return f"{self.get_name()}: {self.get_description()} Example: {self.get_usage_example()}"
