"""The sandbox on macOS."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from toolcrib.guard.sandbox.confinement import Confinement, Spawned

_BASE = """
(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
; The arguments and variables of the user's other processes.
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"""
_NETWORK = """
(allow system-socket)
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.networkd")
  (global-name "com.apple.trustd.agent"))
"""


class Seatbelt:
    name = "seatbelt"
    guards_single_files = True

    def spawn(self, words: Sequence[str], confinement: Confinement, **how: Any) -> Spawned:
        arguments = ["/usr/bin/sandbox-exec", *options_for(confinement), "--", *words]
        return Spawned(subprocess.Popen(arguments, **how))


def options_for(confinement: Confinement) -> list[str]:
    """Paths go in as parameters, so that no name can be read as a rule. The last match wins."""
    groups: list[tuple[str, Sequence[Path]]] = [
        ("allow file-read* file-map-executable", confinement.readable),
        (
            "allow file-read* file-map-executable file-write*",
            [*confinement.writable, confinement.private],
        ),
        ("deny file-write*", confinement.frozen),
        ("deny file-read-data file-write*", confinement.hidden),
    ]
    rules = [(action, "subpath", path) for action, paths in groups for path in paths]
    # Rules go by name, so renaming a folder above a hidden file would uncover it.
    above = {folder for path in confinement.hidden for folder in path.parents}
    rules += [("deny file-write-unlink", "literal", folder) for folder in sorted(above)]
    profile = [_BASE, _NETWORK * confinement.network]
    parameters = []
    for number, (action, match, path) in enumerate(rules):
        profile.append(f'({action} ({match} (param "P{number}")))')
        parameters.append(f"-DP{number}={path}")
    return ["-p", "\n".join(profile), *parameters]
