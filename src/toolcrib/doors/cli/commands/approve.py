import os

import click

from toolcrib.core.runtime import Runtime
from toolcrib.doors.cli.answering import answer_approval
from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import describe, owner_if_present, remark, show, show_json
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer, Approval
from toolcrib.guard.policy import Kind

_ID = click.IntRange(1, 2**62)


@click.command("approve")
@click.argument("approval_id", metavar="[ID]", type=_ID, required=False)
@click.option("--always", is_flag=True, help="Also remember it, for that path or host.")
@click.option("--deny", is_flag=True, help="Say no.")
@click.option("--list", "only_list", is_flag=True, help="Only list what is waiting.")
@click.option("--grants", is_flag=True, help="List what has been remembered.")
@click.option("--revoke", type=_ID, metavar="GRANT", help="Forget one of those.")
@click.option(
    "--reveal", type=click.Path(exists=True), help="Let models see and edit a credential file."
)
@json_option
@common_options
def command(
    approval_id: int | None,
    always: bool,
    deny: bool,
    only_list: bool,
    grants: bool,
    revoke: int | None,
    reveal: str | None,
    as_json: bool,
) -> None:
    """Allow a waiting call. With no ID, go through all that wait."""
    runtime = open_runtime()
    pending = runtime.approvals.pending()
    if grants or revoke or reveal:
        _manage_grants(runtime, revoke, reveal)
    elif approval_id:
        approval = runtime.approvals.waiting(approval_id)
        describe(approval.request.need)
        yes = Answer.ALWAYS if always else Answer.ONCE
        if not answer_approval(runtime, approval, Answer.NO if deny else yes):
            raise SystemExit(1)
    elif always or deny:
        raise click.UsageError("--always and --deny need an ID.")
    elif pending and not (only_list or as_json) and (ask := owner_if_present()):
        for approval in pending:
            answer_approval(runtime, approval, ask(approval.request.need))
    else:
        _list(pending, as_json)


def _list(pending: list[Approval], as_json: bool) -> None:
    rows = [
        {"id": each.id, "tool": each.request.tool, "summary": each.request.need.summary}
        for each in pending
    ]
    if as_json:
        show_json(rows)
        return
    for row in rows:
        show(f"{row['id']:>4}  {row['summary']}")
    remark("`toolcrib approve ID` allows one." if rows else "Nothing is waiting.")


def _manage_grants(runtime: Runtime, revoke: int | None, reveal: str | None) -> None:
    if revoke and not runtime.grants.revoke(revoke):
        raise ToolError(f"There is no grant {revoke}. `toolcrib approve --grants` lists them.")
    if reveal:
        runtime.grants.add(Kind.CREDENTIAL, os.path.realpath(reveal))
    lines = [f"{grant.id:>4}  {grant.kind:<16} {grant.scope}" for grant in runtime.grants.all()]
    show("\n".join(lines) or "No approval is remembered.")
