"""Results as JSON objects."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from aspectra.errors import AspectraError
from aspectra.formats.label_cells import LabelError, find_span, parse_value, parse_whole, sentence_span
from aspectra.formats.source import Source
from aspectra.formats.tables.json_records import read_records
from aspectra.formats.tables.table import cell_text
from aspectra.records import OPINION_FIELDS, Opinion, OpinionField, Result, Span, opinion_values

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_NAMES = [part.name for part in OPINION_FIELDS]
_SPANS = [(part.name, part.offsets_only) for part in OPINION_FIELDS if part.type is Span]


def result_to_json(result: Result) -> dict[str, Any]:
    record = {
        "row": result.row,
        "text": result.text,
        "language": result.language,
        "columns": dict(result.columns),
        "opinions": [_opinion_to_json(opinion) for opinion in result.opinions],
    }
    if result.skipped:
        record["skipped"] = result.skipped
    return record


def write_json_lines(results: Iterable[Result], file: IO[bytes]) -> None:
    for result in results:
        line = _ENCODER.encode(result_to_json(result))
        if not line.isascii():  # some readers end a line at these
            line = line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
        # The only text that UTF-8 cannot hold is a lone surrogate, whose backslash form is also its JSON escape.
        file.write(line.encode(errors="backslashreplace") + b"\n")


def holds_results(source: Source) -> bool:
    """False for flat records, which are the rows of a results table."""
    first = next(read_records(source)[1], None)
    return first is None or (isinstance(first[1], dict) and "opinions" in first[1])


def results_in(source: Source) -> Iterator[Result]:
    from aspectra.formats.results.intact_json import intact_result

    unit, records = read_records(source, intact_result)
    for position, (number, record) in enumerate(records, start=1):
        try:
            result = record if isinstance(record, Result) else _result(position, record)
        except LabelError as error:
            raise error.at(f"{source.name}, {unit} {number}") from error
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else "a value has the wrong type"
            raise AspectraError(
                f"{source.name}, {unit} {number}: not a result ({cause}).",
                'Write it as `aspectra analyze` does, like {"text": "Great soup", "opinions": [{"term": '
                '{"text": "soup"}, "polarity": "positive"}]}.',
            ) from error
        yield result


def _opinion_to_json(opinion: Opinion) -> dict[str, Any]:
    entry = dict(zip(_NAMES, opinion_values(opinion), strict=True))
    for name, offsets_only in _SPANS:
        if span := entry[name]:
            start, end = span.start, span.end
            entry[name] = (
                {"start": start, "end": end} if offsets_only else {"text": span.text, "start": start, "end": end}
            )
    return entry


def _result(position: int, record: dict[str, Any]) -> Result:
    text, columns = cell_text(record["text"]), record.get("columns") or {}
    if not all(type(cell) is str for cell in columns.values()):
        columns = {name: cell_text(cell) for name, cell in columns.items()}
    opinions = tuple([_opinion(text, opinion) for opinion in record["opinions"] or ()])
    language = cell_text(record.get("language")) or None
    return Result(int(record.get("row") or position), text, opinions, columns, record.get("skipped"), language)


def _opinion(text: str, entry: dict[str, Any]) -> Opinion:
    given = ((part, entry.get(part.name)) for part in OPINION_FIELDS)
    return Opinion(**{part.name: _value(text, part, value) for part, value in given if value is not None})


def _value(text: str, part: OpinionField, value: Any) -> Any:
    if part.type is not Span:
        return value if type(value) is part.type is float else parse_value(part, cell_text(value))
    if part.offsets_only:
        return sentence_span(text, *_offsets(value)) if value else None
    if isinstance(value, str):
        return find_span(text, value, None, None, part.name)
    return find_span(text, value["text"], *_offsets(value), part.name)


def _offsets(entry: dict[str, Any]) -> tuple[int | None, int | None]:
    start, end = entry.get("start"), entry.get("end")
    if type(start) is int and type(end) is int:
        return start, end
    return parse_whole(cell_text(start), "start"), parse_whole(cell_text(end), "end")
