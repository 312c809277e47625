"""Figures as the docs show them."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import mean, stdev


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def spread(values: Sequence[float], sign: str = "") -> str:
    return f"{mean(values):{sign}.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def precision_recall_f1(scores: Mapping[str, float], decimals: int = 1) -> str:
    return " / ".join(f"{scores[name]:.{decimals}f}" for name in ("precision", "recall", "f1"))
