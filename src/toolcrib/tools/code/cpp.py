"""Compiling and running C++ and C."""

import hashlib
import os
import re
import shlex
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.code.failures import only_failures
from toolcrib.tools.code.programs import Missing, not_installed

_COMPILERS = ("g++", "clang++", "cl")
_BUILD_TOOLS = ("cmake", "make", "ninja")
_SOURCES = (".cpp", ".cc", ".cxx", ".c")
_CRASHES = {134: "aborted", 136: "arithmetic error", 139: "segmentation fault"}
_NO_COMPILER = (
    "No C++ compiler is installed. The owner gets one with `sudo apt install g++`, "
    "`xcode-select --install` or `winget install LLVM.LLVM`."
)


@tool(
    Effect.READS,
    keywords="c++ c compiler installed version gcc g++ clang msvc cmake toolchain",
    examples=[("Which C++ compiler do I have?", {})],
    verbatim=True,
)
def cpp_info(context: Context) -> Result:
    """List the installed C++ compilers and build tools, with their versions."""
    versions = {}
    for name in (*_COMPILERS, *_BUILD_TOOLS):
        if context.commands.find(name):
            done = context.commands.run([name, *["--version"] * (name != "cl")], only_reads=True)
            banner = done.stderr if name == "cl" else done.stdout or done.stderr
            versions[name] = banner.strip().partition("\n")[0].strip()
    lines = [f"{name}: {version}" for name, version in versions.items()]
    if versions.keys().isdisjoint(_COMPILERS):
        lines.insert(0, _NO_COMPILER)
    return Result("\n".join(lines), {"versions": versions})


@tool(
    Effect.RUNS,
    keywords="c++ c compile build execute program gcc g++ clang snippet",
    examples=[("Compile and run hello.cpp", {"path": "hello.cpp"})],
    verbatim=True,
)
def cpp_run(
    context: Context,
    path: str = "",
    code: str = "",
    *,
    args: list[str] | None = None,
    input: str = "",
    standard: Annotated[str, Meta(pattern=r"^(c|gnu)\+\+\w{2,6}$")] = "c++17",
    compiler: Literal["auto", "g++", "clang++", "cl"] = "auto",
    timeout: Annotated[int, Meta(ge=1)] = 25,
) -> Result:
    """Compile a C++ or C program and run it.

    Args:
        path: A source file, or a folder whose source files make one program.
        code: C++ source text, in place of `path`.
        args: The program's arguments.
        input: What the program reads from its standard input.
        standard: The version of C++.
        compiler: By default, the first that is installed.
        timeout: Seconds for compiling and running together.
    """
    if bool(path) == bool(code):
        raise ToolError("Give either path or code.")
    name, found = _find_compiler(context, compiler)
    build = context.scratch
    if code:
        # The name ties an approval to this very text.
        snippet = f"main-{hashlib.sha256(code.encode()).hexdigest()[:16]}.cpp"
        (build / snippet).write_bytes(code.encode())
        sources = [_in_build(snippet)]
    else:
        sources = [_quoted(str(source)) for source in _sources(context, path)]
    program = _in_build("program.exe")
    start = " ".join([program, *map(_quoted, args or [])])
    compiling = _compile_line(name, _quoted(found), sources, standard, program)
    line = f"{compiling} && {start}"
    # The folder comes in a variable, so that the line is the same when an approval is used.
    done = context.commands.run(
        line, env={"BUILD": str(build)}, writable=[build], stdin=input or None, timeout=timeout
    )
    errors = re.sub(re.escape(str(build)) + r"[\\/]main-\w+", "main", done.stderr)
    errors = errors.replace(f"{context.files.workspace.roots[0]}{os.sep}", "")
    errors = re.sub(r"(?m)^cc1: warning: .* but not for C\n", "", errors)  # Of -std, in a mixture.
    compiled = (build / "program.exe").exists()
    data = {"compiled": compiled, "exit_code": done.exit_code, "stdout": done.stdout}
    if not compiled and not done.timed_out:
        return Result(f"It did not compile.\n{only_failures(done.stdout + errors)}", data, False)
    ending = f"Stopped after {timeout} s." if done.timed_out else f"Exit code {done.exit_code}."
    if done.exit_code in _CRASHES and not done.timed_out:
        ending += f" It crashed: {_CRASHES[done.exit_code]}."
    changed = f"It {done.changed}." if done.changed else ""
    parts = [ending, changed, *done.notes, done.stdout.rstrip(), errors.rstrip()]
    return Result("\n".join(filter(None, parts)), data, done.ok)


def _find_compiler(context: Context, wanted: str) -> tuple[str, str]:
    """Its name and its path."""
    for name in _COMPILERS if wanted == "auto" else [wanted]:
        if found := context.commands.find(name):
            return name, found
    raise Missing(_NO_COMPILER) if wanted == "auto" else not_installed(wanted)


def _sources(context: Context, path: str) -> list[Path]:
    place = context.files.locate(path)
    files = context.files.children(place) if place.path.is_dir() else [place]
    sources = [file.path for file in files if file.path.suffix.lower() in _SOURCES]
    if not sources:
        raise ToolError(f"{place.name} has no source to compile ({', '.join(_SOURCES)}).")
    return sources


def _compile_line(name: str, compiler: str, sources: list[str], standard: str, program: str) -> str:
    if name == "cl":
        outputs = f"/Fe{program} /Fo{_in_build('.')}\\"
        return " ".join([compiler, "/nologo /EHsc", f"/std:{standard}", outputs, *sources])
    is_c = [source.rstrip("'\"").endswith(".c") for source in sources]
    # Without being told, a C++ compiler takes a C file for C++.
    inputs = [f"-x {'c' if c else 'c++'} {source}" for c, source in zip(is_c, sources, strict=True)]
    version = [] if all(is_c) else [f"-std={standard}"]
    return " ".join([compiler, *version, "-pthread -o", program, *inputs])


def _in_build(name: str) -> str:
    return f'"%BUILD%\\{name}"' if os.name == "nt" else f'"$BUILD/{name}"'


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    if re.search(r'["%!\r\n]|\\$', word):
        raise ToolError(f"Windows can't pass {word!r} to a program as it stands.")
    return f'"{word}"'
