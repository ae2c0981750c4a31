"""A DuckDB connection that can read the tables it is given, and nothing else."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import duckdb

from toolcrib.errors import ToolError
from toolcrib.formats.tables.columns import MISFIT, Column, settle
from toolcrib.formats.tables.kinds import Hints, identifier, literal
from toolcrib.formats.tables.table import Table

MEMORY_LIMIT = "320MB"
TableName = tuple[str, ...]


class Engine:
    def __init__(self, scratch: Path, hints: Hints) -> None:
        self.connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "allow_persistent_secrets": False,
                "python_enable_replacements": False,
                "memory_limit": MEMORY_LIMIT,
                "threads": min(os.cpu_count() or 1, 4),
                "temp_directory": str(scratch / "spill"),
                "max_temp_directory_size": "20GB",
            }
        )
        self.connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        self.tables: list[tuple[TableName, Table]] = []
        self._scratch = scratch
        self._hints = hints

    def close(self) -> None:
        self.connection.close()

    def confine(self, readable: Iterable[Path]) -> None:
        """From here on, DuckDB reaches these files and the scratch folder, and no network."""
        self.connection.execute(
            f"SET allowed_paths = [{', '.join(map(literal, readable))}];"
            f"SET allowed_directories = [{literal(self._scratch)}];"
            "SET enable_external_access = false; SET lock_configuration = true"
        )

    def add(self, name: TableName, table: Table, *, lenient: bool = False) -> None:
        self.tables.append((name, table))
        if len(name) > 1:
            self.connection.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(name[0])}")
        self._define(len(self.tables) - 1, lenient)

    def columns_of(self, name: TableName) -> list[tuple[str, str]]:
        described = self.connection.execute(f"DESCRIBE {qualified(name)}").fetchall()
        return [(column, type_) for column, type_, *_ in described]

    def learn_from(self, error: duckdb.Error) -> bool:
        """If a value did not fit its column's type, choose anew. Returns whether to try again."""
        found = re.search(re.escape(MISFIT) + r"(\d+)\.(\d+);", str(error))
        if not found or not isinstance(error, duckdb.InvalidInputException):
            return False
        key = int(found[1])
        table = self.tables[key][1]
        column = table.columns[int(found[2])]
        if not (misfits := self._misfits(table, column)):
            raise ToolError(column.note or f"Column {column.name} can't be read.")
        column.samples += misfits
        self._define(key, lenient=False)
        return True

    def _misfits(self, table: Table, column: Column) -> list[str]:
        found = self.connection.execute(
            f"SELECT v FROM (SELECT {column.cell} AS v, {column.missing_sql} OR "
            f"({column.fits_sql}) AS fits FROM {table.scan}) WHERE NOT fits LIMIT 1000"
        )
        return list({value for (value,) in found.fetchall()}.difference(column.samples))

    def _define(self, key: int, lenient: bool) -> None:
        name, table = self.tables[key]
        settle(table.columns, self._hints, table.usual_decimal)
        select = table.select(key, lenient=lenient)
        self.connection.execute(f"CREATE OR REPLACE VIEW {qualified(name)} AS {select}")


def qualified(name: TableName) -> str:
    return ".".join(map(identifier, name))
