"""Works out which file, and which sheet of it, a table's name stands for."""

from functools import cached_property
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.engine import TableName
from toolcrib.formats.tables.kinds import Hints, kind_of, same_name, table_name
from toolcrib.formats.tables.opening import TableFile
from toolcrib.guard.databases.answers import BadQuery
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import did_you_mean, listed

Place = tuple[TableFile, str | None]


class Finder:
    """Looks in the source, and then among the files beside it."""

    def __init__(self, context: Context, source: Entry, hints: Hints) -> None:
        self._context = context
        self._hints = hints
        self._opened: dict[Path, TableFile] = {}
        self._source = None if source.path.is_dir() else self._open(source)
        self._folder = source.path.parent if self._source else source.path

    def find(self, name: TableName) -> Place:
        whole = ".".join(name)
        if kind_of(Path(whole)):
            beside = self._folder / whole
            return self._open(self._locate(beside if beside.exists() else whole)), None
        if self._source and not name[1:] and (sheet := _sheet(self._source, whole)):
            return self._source, sheet
        file = self._by_stem(name[0])
        if file and not name[1:]:
            return file, None
        if file and (sheet := _sheet(file, name[1])):
            return file, sheet
        names = [table_name(sheet) for sheet in file.sheets] if file else self.names
        if file:
            raise ToolError(f"There is no table {whole}. The sheets: {listed(names, 30)}.")
        hint = did_you_mean(name[-1], names) if names else " Give a file as source."
        raise BadQuery(f"There is no table {whole}.{hint}")

    @property
    def only_file(self) -> TableFile | None:
        """The source, or a folder's only file, if that has just one table."""
        file = self._source
        if file is None and len(self._neighbours) == 1:
            file = self._by_stem(self._neighbours[0].path.stem)
        if file is None:
            return None
        sheets = filter(file.has_cells, file.sheets) if file.kind == "workbook" else file.sheets
        return file if len(list(sheets)) < 2 else None

    @property
    def names(self) -> list[str]:
        own = [self._source.name, *self._source.sheets] if self._source else []
        beside = [entry.path.stem for entry in self._neighbours]
        return list(dict.fromkeys(map(table_name, own + beside)))

    def file_called(self, stem: str) -> Entry | None:
        file = self._by_stem(stem)
        return file.file if file else None

    def _by_stem(self, stem: str) -> TableFile | None:
        if self._source and same_name(self._source.name, stem):
            return self._source
        found = [entry for entry in self._neighbours if same_name(entry.path.stem, stem)]
        if len(found) > 1:
            raise ToolError(
                f"{stem} could be {' or '.join(entry.name for entry in found)}. "
                f"Name the file: FROM '{found[0].name}'."
            )
        return self._open(self._locate(found[0].path)) if found else None

    @cached_property
    def _neighbours(self) -> list[Entry]:
        files = self._context.files
        if self._source and files.workspace.root_of(self._folder) is None:
            return []  # Leave to read one file says nothing of its folder.
        entries = files.children(self._locate(self._folder))
        return [entry for entry in entries if kind_of(entry.path)]

    def _locate(self, path: Path | str) -> Entry:
        return self._context.files.locate(str(path))

    def _open(self, file: Entry) -> TableFile:
        if file.path not in self._opened:
            self._opened[file.path] = TableFile(self._context, file, self._hints)
        return self._opened[file.path]


def _sheet(file: TableFile, name: str) -> str | None:
    return next((sheet for sheet in file.sheets if same_name(sheet, name)), None)
