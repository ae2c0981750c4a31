"""Builds the system call filter that closes what neither Linux sandbox closes by itself."""

import errno
import platform
import struct
from collections.abc import Collection
from functools import cache

# Each call's number on x86-64 and on ARM64, which lacks the older ones.
_NUMBERS = {
    "ioctl": (16, 29),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "setsid": (112, 157),
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "semctl": (66, 191),
    "seccomp": (317, 277),
    "capset": (126, 91),
}
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

UNIX, INTERNET, INTERNET6, NETLINK = 1, 2, 10, 16
ALLOW, ASK_SUPERVISOR = 0x7FFF0000, 0x7FC00000
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_X32_CALLS = 0x40000000
_STREAM, _PACKETS, _TYPE_BITS = 1, 5, 0xF
# Typing into a terminal (TIOCSTI, TIOCLINUX), and setting a file's flags, as chattr does.
_CLOSED_CONTROLS = (0x5412, 0x541C, 0x40086602, 0x401C5820)
# The kernel's key store holds the user's secrets, and io_uring would open sockets unseen.
_ALWAYS_ABSENT = ("add_key", "request_key", "keyctl", "io_uring_setup")


def is_supported() -> bool:
    return platform.machine() in _MACHINES


def number_of(name: str) -> int | None:
    return _NUMBERS[name][_MACHINES[platform.machine()][0]]


def fail(code: int) -> int:
    return 0x50000 | code


@cache
def build_filter(families: tuple[int, ...], verdicts: tuple[tuple[str, int], ...] = ()) -> bytes:
    """A program that allows sockets of these `families` only, and gives each call its verdict."""
    absent, denied = fail(errno.ENOSYS), fail(errno.EACCES)
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, _MACHINES[platform.machine()][1], 1),
        _instruction(_RETURN, absent),
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_AT_LEAST, _X32_CALLS, 0, 1),
        _instruction(_RETURN, absent),
    ]
    blocks = {name: [_instruction(_RETURN, absent)] for name in _ALWAYS_ABSENT}
    blocks |= {name: [_instruction(_RETURN, verdict)] for name, verdict in verdicts}
    blocks["socket"] = [
        _instruction(_LOAD, _FIRST_ARGUMENT),
        *_choose((UNIX,) * (UNIX not in families), denied),
        *_choose(families, ALLOW),
        _instruction(_RETURN, fail(errno.ENETUNREACH)),
    ]
    blocks["ioctl"] = [
        _instruction(_LOAD, _SECOND_ARGUMENT),
        *_choose(_CLOSED_CONTROLS, denied),
        _instruction(_RETURN, ALLOW),
    ]
    if UNIX not in families:
        # One of a pair of datagram sockets can still send to any address.
        blocks["socketpair"] = [
            _instruction(_LOAD, _SECOND_ARGUMENT),
            _instruction(_AND, _TYPE_BITS),
            *_choose((_STREAM, _PACKETS), ALLOW),
            _instruction(_RETURN, denied),
        ]
    for name, block in blocks.items():
        if (number := number_of(name)) is not None:
            program += [_instruction(_IF_EQUAL, number, 0, len(block)), *block]
    return b"".join([*program, _instruction(_RETURN, ALLOW)])


def _choose(values: Collection[int], verdict: int) -> list[bytes]:
    return [
        instruction
        for value in values
        for instruction in (_instruction(_IF_EQUAL, value, 0, 1), _instruction(_RETURN, verdict))
    ]


def _instruction(code: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
