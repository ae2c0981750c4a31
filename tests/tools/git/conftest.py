from support.repositories import home, repo

__all__ = ["home", "repo"]
