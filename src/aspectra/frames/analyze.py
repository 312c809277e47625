"""`analyze_frame`: a data frame of reviews in, the same kind of frame of opinions out."""

import sys
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

from aspectra.errors import AspectraError, needs_extra
from aspectra.formats import COLUMN_TYPES
from aspectra.formats.results.result_table import Cell
from aspectra.frames.opinion_table import not_text, opinion_pieces, result_names, split_columns
from aspectra.pipeline import Model, load
from aspectra.themes import Themes

Frame = TypeVar("Frame")


def analyze_frame(
    frame: Frame,
    column: Hashable | list[str],
    *,
    model: Model | str | Path | None = None,
    categories: str | Path | None = None,
    themes: Themes | str | Path | None = None,
    threads: int | None = None,
    any_language: bool = False,
    min_confidence: float = 0.0,
) -> Frame:
    """Return the results table for a pandas, Polars or Spark DataFrame, as the same kind of frame.

    ``column`` names the review column; the cells of a list of columns are joined by line breaks, with pros, cons
    and answers under their headings. A null is an empty review. The other columns follow the opinion's own and keep
    their types, and pandas keeps its index.
    ``model`` is a folder or, except on Spark, a loaded model. The other options are those of ``load``.
    """
    wanted = column if isinstance(column, list) else [column]
    # Before Spark 4, Spark Connect's frames are of an unrelated class.
    if _is_frame_of("pyspark.sql", frame) or _is_frame_of("pyspark.sql.connect.dataframe", frame):
        if isinstance(model, Model):
            raise AspectraError(
                "Spark's executors load the model themselves.", "Pass its folder, like model='my-model'."
            )
        if threads is not None:
            raise AspectraError("On Spark, each task uses its own cores.", "Drop `threads`, and set spark.task.cpus.")
        with needs_extra("spark", "Analysing a Spark DataFrame"):
            from aspectra.frames.spark import Shipment, analyze_spark
        # Loading here reports a bad model, categories or themes file at the call, not from inside a failed task.
        loaded = load(
            model, categories=categories, themes=themes, any_language=any_language, min_confidence=min_confidence
        )
        return cast(Frame, analyze_spark(cast(Any, frame), wanted, Shipment.of(loaded)))

    if not (_is_frame_of("pandas", frame) or _is_frame_of("polars", frame)):
        remedy = "Call .collect() on it first" if hasattr(frame, "collect") else "For texts, use load().analyze_many"
        raise AspectraError(
            f"analyze_frame takes a pandas, Polars or Spark DataFrame, not a {type(frame).__name__}.", f"{remedy}."
        )
    if not isinstance(model, Model):
        model = load(
            model,
            categories=categories,
            themes=themes,
            threads=threads,
            any_language=any_language,
            min_confidence=min_confidence,
        )
    elif any(option is not None for option in (categories, themes, threads)) or any_language or min_confidence:
        raise AspectraError("A loaded model has its options already.", "Pass them to aspectra.load.")
    analyze = _analyze_pandas if _is_frame_of("pandas", frame) else _analyze_polars
    return cast(Frame, analyze(frame, wanted, model))


def _is_frame_of(library: str, frame: object) -> bool:
    # Whoever holds a library's frame has imported it, so none is imported just to ask.
    return library in sys.modules and isinstance(frame, sys.modules[library].DataFrame)


def _analyze_pandas(frame: Any, wanted: Sequence[Hashable], model: Model) -> Any:
    with needs_extra("pandas", "Analysing a pandas DataFrame"):
        import pyarrow as pa

        from aspectra.formats.tables.parquet import results_schema
    pandas, names = sys.modules["pandas"], list(frame.columns)
    texts, others = split_columns(names, wanted)
    cells = [frame.iloc[:, position].astype(object) for position in texts]
    pieces = _opinions(model, wanted, [column.where(column.notna(), None).tolist() for column in cells])
    table = pa.Table.from_batches(
        (pa.RecordBatch.from_pydict(piece, results_schema()) for piece in pieces), results_schema()
    )
    # Plain integers would turn into floats beside a null, and floats cannot slice a text.
    opinions = table.to_pandas(types_mapper={pa.int64(): pandas.Int64Dtype()}.get).astype({"row": "int64"})
    kept = frame.iloc[table["row"].to_numpy() - 1, others]
    joined = pandas.concat([opinions, kept.reset_index(drop=True)], axis=1, ignore_index=True)
    return joined.set_axis(result_names([names[position] for position in others]), axis=1).set_axis(kept.index)


def _analyze_polars(frame: Any, wanted: Sequence[Hashable], model: Model) -> Any:
    texts, others = split_columns(frame.columns, wanted)
    polars = sys.modules["polars"]
    pieces = _opinions(model, wanted, [frame.to_series(position).to_list() for position in texts])
    table = polars.concat([polars.DataFrame(piece, COLUMN_TYPES) for piece in chain([None], pieces)])
    positions = table["row"].to_numpy() - 1
    names = result_names([frame.columns[position] for position in others])[len(COLUMN_TYPES) :]
    kept = [frame.to_series(other).gather(positions).alias(name) for other, name in zip(others, names, strict=True)]
    return table.hstack(kept)


def _opinions(
    model: Model, names: Sequence[Hashable], columns: Sequence[Sequence[object]]
) -> Iterator[dict[str, list[Cell]]]:
    for name, cells in zip(names, columns, strict=True):
        # A stray number among texts is a review that says "10". A column without any text is the wrong column.
        kinds = {type(cell) for cell in cells if cell is not None}
        if kinds and not any(issubclass(kind, str) for kind in kinds):
            raise not_text(name, min(kind.__name__ for kind in kinds))
    return opinion_pieces(model, names, columns)
