"""The rows of Parquet files and Hugging Face data sets, which need the `data` extra."""

import importlib
from pathlib import Path
from types import ModuleType

from voirdire.core.errors import InputError, missing_extra
from voirdire.preferences.text_files import Rows

HUB = "hf://"
_BATCH = 256


def parquet_rows(path: Path) -> Rows:
    arrow, parquet = (_imported(name, path) for name in ("pyarrow", "pyarrow.parquet"))
    with path.open("rb") as stream:
        try:
            # Buffered, or a whole row group is read at once, and that can be the whole file.
            file = parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            rows = (row for batch in file.iter_batches(_BATCH) for row in batch.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))
        except arrow.ArrowException as error:
            raise InputError(f"{path} is not readable as Parquet: {error}") from error


def data_set_rows(location: str) -> Rows:
    """`hf://NAME[:SPLIT[:FOLDER]]`, where the name may be a local folder's path."""
    datasets = _imported("datasets", location)
    name, split, folder = [*location.removeprefix(HUB).split(":", 2), "", ""][:3]
    try:
        rows = datasets.load_dataset(name, split=split or "train", data_dir=folder or None)
    except Exception as error:  # Its errors, the hub's and Arrow's have no narrower base.
        raise InputError(
            f"Cannot load {location}: {error}", fix=f"Write {HUB}ORG/NAME or {HUB}ORG/NAME:SPLIT."
        ) from error
    yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))


def _imported(module: str, source: Path | str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_extra("data", f"Reading {source}") from error
