"""What a sandboxed command may read besides the roots: the system, and the user's toolchains."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from toolcrib.guard.credentials import is_credential_path
from toolcrib.guard.sandbox.confinement import is_within

_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix/store /gnu/store /snap /home/linuxbrew
    /var/lib/dpkg /var/lib/texmf /var/cache/fontconfig /run/current-system
    /System /Library /Applications /private/etc /private/var/db /private/var/select
"""
_IN_HOME = """
    .pyenv .nvm .fnm .volta .bun/bin .deno/bin .rustup .cargo/bin .cargo/registry .cargo/git .rbenv
    .rvm .asdf .sdkman .ghcup .opam .dotnet go/bin go/pkg .m2/repository .local/bin .local/lib
    .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/mise
    .local/share/fnm .local/share/pnpm .local/share/virtualenvs .virtualenvs .conda/envs miniconda3
    anaconda3 miniforge3 .cache/pypoetry/virtualenvs .cache/ms-playwright .config/git/ignore
    .config/git/attributes .gitignore_global
"""
_TOOLCHAIN_VARIABLES = """
    VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT NVM_DIR RUSTUP_HOME JAVA_HOME GOROOT SSL_CERT_FILE
    SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
"""
_SYSTEM_SECRETS = """
    /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/ssh/ssh_host_rsa_key
    /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key /Library/Keychains
"""


def readable_folders(roots: Sequence[Path], programs: Iterable[str]) -> list[Path]:
    home = Path.home()
    named = tuple(os.environ.get(name, "") for name in _TOOLCHAIN_VARIABLES.split())
    interpreters = [root / name / "bin/python" for root in roots for name in (".venv", "venv")]
    programs = (
        *programs,
        *filter(_is_python, map(os.path.realpath, filter(os.path.exists, interpreters))),
    )
    found = _toolchains(home, tuple(os.get_exec_path()), named, programs, tuple(roots))
    return list(found)


def system_secrets() -> list[Path]:
    """Only root could read these, but toolcrib may be run by root."""
    return [Path(name) for name in _SYSTEM_SECRETS.split() if os.access(name, os.R_OK)]


def _is_python(path: str) -> bool:
    """A command can point a virtual environment anywhere, so its word alone opens nothing."""
    program = Path(path)
    if not os.path.isfile(program) or program.parent.name != "bin":
        return False
    return any(program.parents[1].glob("lib/py*/os.py"))


@lru_cache(maxsize=32)
def _toolchains(
    home: Path,
    path: tuple[str, ...],
    named: tuple[str, ...],
    programs: tuple[str, ...],
    roots: tuple[Path, ...],
) -> tuple[Path, ...]:
    candidates = [Path(name) for name in (*_SYSTEM.split(), *named, sys.prefix, sys.base_prefix)]
    candidates += [home / name for name in _IN_HOME.split()]
    candidates.append(Path("/etc/resolv.conf").resolve())
    for folder in path:
        candidates += _installation(Path(folder), home)
    # A command decides where the links in a root lead, so none of them opens anything.
    candidates = [candidate for candidate in candidates if not is_within(candidate, roots)]
    for program in (name for name in programs if not is_within(Path(name), roots)):
        for file in (Path(program), Path(program).resolve()):
            candidates += [file, *(_installation(file.parent, home) * (file.parent.name == "bin"))]
    kept: list[Path] = []
    for candidate in sorted(set(_with_targets(candidates))):
        too_wide = home.is_relative_to(candidate) and str(candidate) not in _SYSTEM.split()
        if not too_wide and not is_within(candidate, kept) and not is_credential_path(candidate):
            kept.append(candidate)
    return tuple(kept)


def _installation(folder: Path, home: Path) -> list[Path]:
    """A folder of programs, with the libraries that were installed beside it."""
    if folder.name != "bin" or folder.parent in (home, home / ".local"):
        return [folder]
    beside = ("lib", "lib64", "libexec", "include", "share", "pyvenv.cfg")
    return [folder, *(folder.parent / name for name in beside)]


def _with_targets(candidates: Iterable[Path]) -> Iterator[Path]:
    for candidate in candidates:
        if candidate.is_absolute() and os.path.exists(candidate):
            yield Path(os.path.normpath(candidate))
            yield candidate.resolve()
