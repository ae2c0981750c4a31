"""The names for commands, git and code."""

import re
import shlex

from toolcrib.tools.studio.table import By, Entry, If, Made, To
from toolcrib.tools.studio.values import mapped, one, unless_zero

_REPOSITORY = "path=directory"
_PATHS = "paths_json pathspec"
_PART = Made("directory pathspec", lambda folder, part: "/".join(filter(None, (folder, part))))
_STASH = Made("stash_ref", lambda ref: re.sub(r"stash@\{(\d+)\}", r"\1", ref))


def _checks(*included: bool) -> str:
    names = ("lint", "types", "tests", "build")
    checks = [name for name, is_included in zip(names, included, strict=True) if is_included]
    if len(checks) not in (1, len(names)):
        raise ValueError("include all four checks, or just one")
    return checks[0] if len(checks) == 1 else "all"


def _named(paths: list[str] | None, part: str | None, _: object) -> list[str]:
    """No path must not come to mean every path."""
    if not (paths or part):
        raise ValueError("paths_json must name what to restore")
    return paths or [str(part)]


def _python(check: str, using: str) -> Entry:
    return Entry(f"paths {using}", To("code_verify", f"path=paths using={using}", check=check))


def _listing(what: str) -> To:
    return To("git_list", _REPOSITORY, what=what)


_NEW_BRANCH = To("git_branch", f"{_REPOSITORY} name=name|branch|target ref=start_point checkout")
_GIT = By(
    "action",
    status=To("git_status", path=_PART),
    diff=To("git_diff", "staged stat context_lines", ref=mapped("revision", HEAD=None), path=_PART),
    log=To("git_log", "ref=revision limit", path=_PART),
    show=To("git_show", "ref=revision stat context_lines", path=_PART),
    init=To("git_init", f"{_REPOSITORY} branch bare"),
    clone=To(
        "git_clone",
        "url=repo_url to=destination branch submodules=recurse_submodules",
        depth=unless_zero("depth"),
    ),
    add=To(
        "git_add",
        f"{_REPOSITORY} tracked_only=update force",
        paths=Made("paths_json all", lambda paths, every: None if every else paths),
    ),
    commit=To("git_commit", f"{_REPOSITORY} message all tracked_only=all allow_empty no_verify"),
    branch_list=To("git_list", _REPOSITORY, what=Made("all", lambda _: "branches")),
    branch_create=_NEW_BRANCH,
    checkout=If(
        "create_branch",
        _NEW_BRANCH,
        To("git_checkout", f"{_REPOSITORY} ref=target|branch|name force"),
    ),
    restore=If(
        "staged",
        To("git_restore", _REPOSITORY, unstage=True, paths=Made(f"{_PATHS} worktree", _named)),
        To("git_restore", f"{_REPOSITORY} ref=source", paths=Made(f"{_PATHS} directory", _named)),
    ),
    fetch=To("git_pull", f"{_REPOSITORY} remote prune", fetch_only=True),
    pull=To("git_pull", f"{_REPOSITORY} remote branch", rebase=unless_zero("rebase")),
    push=To(
        "git_push",
        f"{_REPOSITORY} remote branch",
        force=Made("force force_with_lease", lambda *forced: any(forced)),
    ),
    reset=To("git_reset", f"{_REPOSITORY} ref=target|revision mode"),
    stash_push=To("git_stash", f"{_REPOSITORY} message untracked=include_untracked", action="push"),
    stash_list=_listing("stashes"),
    stash_apply=To(
        "git_stash",
        _REPOSITORY,
        action=Made("pop", lambda pop: "pop" if pop else "apply"),
        number=_STASH,
    ),
    clean=To("git_clean", f"{_REPOSITORY} ignored=include_ignored dry_run", dry_run=True),
    remote_list=_listing("remotes"),
    auth_status=_listing("identity"),
    login=To("git_login", f"{_REPOSITORY} remote"),
)

ENTRIES = {
    "as_run_shell_command": Entry("command directory", To("shell_run", "command cwd=directory")),
    "as_git_controller": Entry(
        "directory=. staged=false stat=false context_lines=3 pathspec revision=HEAD branch "
        "bare=false "
        "repo_url destination depth# recurse_submodules=false paths_json* all=false update=false "
        "force=false message allow_empty=false no_verify=false name start_point checkout=true "
        "create_branch=false target worktree=true source remote prune=false tags=false "
        "rebase=false ff_only=false force_with_lease=false mode=mixed|soft|hard "
        "include_untracked=false keep_index=false stash_ref=stash@{0} "
        "pop=false restore_index=false dry_run? "
        "include_ignored=false directories_only=false token_env_var",
        _GIT,
        hints="porcelain limit patch verbose track set_upstream hostname git_protocol use_web "
        "confirm_destructive",
    ),
    "as_code_outline": Entry("path BATCH", To("code_outline", "path"), hints="language limit"),
    "as_project_analyze": Entry("directory", To("code_analyze", "path=directory")),
    "as_project_verify": Entry(
        "directory include_lint=true include_typecheck=true include_tests=true include_build=true "
        "stop_on_failure=false",
        To(
            "code_verify",
            "path=directory stop_on_failure",
            check=Made("include_lint include_typecheck include_tests include_build", _checks),
        ),
    ),
    "as_project_bug_scan": Entry(
        "directory", To("code_scan", "path=directory"), hints="marker_limit run_verification"
    ),
    "as_python_format": Entry(
        "paths formatter check=false", To("python_format", "path=paths using=formatter check")
    ),
    "as_python_lint": _python("lint", "linter"),
    "as_python_typecheck": _python("types", "tool_name"),
    "as_python_run_tests": _python("tests", "runner"),
    "as_python_pip_list": Entry("", To("python_packages"), hints="format"),
    "as_cpp_get_info": Entry("", To("cpp_info")),
    "as_cpp_compile_and_run": Entry(
        "source std compiler run_args BATCH",
        To(
            "cpp_run",
            "standard=std compiler",
            path=one("source file_list folder_list"),
            args=Made("run_args", shlex.split),
        ),
        hints="output",
    ),
}
