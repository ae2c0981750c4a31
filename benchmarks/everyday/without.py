"""Runs toolcrib with one aid of the guided loop turned off: `without.py AID ask ...`."""

import os
import sys


def _clauses():
    from toolcrib.agent.guided import run

    run.split = lambda request, _workspace: [request]


def _embeddings():
    os.environ["TOOLCRIB_EMBEDDING_MODEL"] = "none"


def _ruling_out():
    from toolcrib.agent.guided import routing

    routing.is_possible = lambda step, _may_act, use: (
        use.startswith("none/")
        or bool(step.turn.session.runtime.catalogue.lookup(use.split("/")[0]))
    )


def _copying():
    from toolcrib.agent.guided import copying

    copying.span_schema = lambda _stretches: {"type": "string"}


def _answer_checks():
    from toolcrib.agent.guided import answering

    answering.is_off_topic = answering.is_no_answer = answering.unfounded = (
        answering.takes_nothing_from
    ) = lambda *_: False


def _table_facts():
    from toolcrib.agent.guided import querying

    querying.TableFacts.conditions = []
    querying.plain_query = lambda *_: ""
    querying.TableFacts.with_real_names = lambda _facts, sql, _table: sql
    querying._mended = lambda sql, *_: sql


AIDS = {
    "clauses": _clauses,
    "embeddings": _embeddings,
    "ruling-out": _ruling_out,
    "copying": _copying,
    "answer-checks": _answer_checks,
    "table-facts": _table_facts,
}

if __name__ == "__main__":
    AIDS[sys.argv.pop(1)]()
    from toolcrib.doors.cli.main import main

    main()
