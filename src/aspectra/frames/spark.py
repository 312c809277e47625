"""`analyze_frame` on Spark: the model travels with the job, and each Python worker loads it once."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import CharType, NullType, StringType, StructType, VarcharType

from aspectra.fingerprint import digest
from aspectra.formats.tables.parquet import results_schema
from aspectra.frames.opinion_table import not_text, opinion_pieces, result_names, split_columns
from aspectra.models.storage import StoredModel
from aspectra.pipeline import Model


@dataclass(frozen=True, slots=True)
class Shipment:
    """All that a worker needs to load the model, as it cannot see the driver's files.

    Spark broadcasts a function this large by itself. Two shipments are equal if their digests are.
    """

    digest: str
    stored: StoredModel = field(compare=False)
    options: Mapping[str, Any] = field(compare=False)

    @classmethod
    def of(cls, model: Model) -> "Shipment":
        contents = [hashlib.sha256(content).digest() for content in model.stored.files.values()]
        return cls(digest([model.manifest, contents, model.options]), model.stored, model.options)


def analyze_spark(frame: DataFrame, wanted: Sequence[Hashable], shipment: Shipment) -> DataFrame:
    """Lazy, with no shuffle. ``row`` is unique and rising, but jumps from one partition to the next."""
    texts, others = split_columns(frame.columns, wanted)
    for text in (frame.schema[position] for position in texts):
        if not isinstance(text.dataType, StringType | VarcharType | CharType | NullType):
            raise not_text(text.name, text.dataType.simpleString())
    # Going by position spares quoting the names, which may hold dots and backticks, or repeat.
    numbered = frame.toDF(*(f"_{position}" for position in range(len(frame.columns))))
    inputs = numbered.selectExpr("monotonically_increasing_id() + 1 AS n", *(f"_{place}" for place in texts + others))
    schema = StructType([*from_arrow_schema(results_schema()), *(numbered.schema[position] for position in others)])
    opinions = inputs.mapInArrow(partial(_analyze_partition, shipment, list(wanted)), schema)
    return opinions.toDF(*map(str, result_names([frame.columns[position] for position in others])))


def _analyze_partition(
    shipment: Shipment, names: Sequence[Hashable], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Each batch holds the row's number, then the review columns of these ``names``, then the others."""
    texts = len(names)
    task = TaskContext.get()
    model = load_in_worker(shipment, task.cpus() if task else 1)
    for batch in batches:
        for cells in opinion_pieces(model, names, [column.to_pylist() for column in batch.columns[1 : 1 + texts]]):
            piece = pa.table(cells, schema=results_schema())
            positions = piece["row"].to_numpy() - 1
            table = piece.set_column(0, "row", batch.column(0).take(positions))
            for index in range(1 + texts, batch.num_columns):
                table = table.append_column(batch.field(index), batch.column(index).take(positions))
            yield from table.to_batches()


@lru_cache(maxsize=2)
def load_in_worker(shipment: Shipment, threads: int) -> Model:
    """Spark keeps a Python worker from task to task, and with it this cache."""
    return Model(shipment.stored, threads=threads, may_use_processes=False, **shipment.options)
