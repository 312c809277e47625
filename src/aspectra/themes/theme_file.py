"""A list of themes, and the YAML file that holds it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import cast

from aspectra.errors import AspectraError
from aspectra.formats import atomic_output
from aspectra.formats.yaml_names import WIDTH, comment, read_yaml
from aspectra.records import Kind

_KINDS: dict[str, Kind] = {"problem": "problem", "request": "request", "praise": "praise"}
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}
_KEYS = ("kind", "examples", "ignore", "moved")
_SHAPE = "Under each theme's name, indent `kind: problem`, `request` or `praise`, and `examples: [a phrase, another]`."
_PREFACE = (
    "Themes, for `aspectra analyze --themes` and `aspectra report --themes`. A statement goes to the theme whose "
    "examples are nearest in meaning. Rename, delete and add freely. To merge two themes, move the examples of one "
    "under the other. To leave a theme's statements uncounted, give it `ignore: true`."
)


@dataclass(frozen=True, slots=True)
class Theme:
    """One thing to fix, build or keep.

    The statements of a theme to ``ignore`` get no theme, and are not proposed again. ``groups`` are sets of its
    examples that keep a meaning of their own, as those of a theme that was merged into it do. ``moved`` are statements
    that count here, with those that say nearly the same, and add nothing to its meaning.
    """

    name: str
    kind: Kind
    examples: tuple[str, ...] = ()
    ignore: bool = False
    groups: tuple[tuple[str, ...], ...] = ()
    moved: tuple[str, ...] = ()

    @property
    def meaning(self) -> tuple[str, ...]:
        """Its examples. The name stands in for them in a theme that has no statement at all."""
        return self.examples if self.examples or self.moved else (self.name,)

    @property
    def grouped_examples(self) -> list[list[str]]:
        """The examples that are in no group, which may be none, and then those of each group."""
        group_of = {example: place for place, group in enumerate(self.groups, start=1) for example in group}
        grouped: list[list[str]] = [[] for _ in range(1 + len(self.groups))]
        for example in self.meaning:
            grouped[group_of.get(example, 0)].append(example)
        return [grouped[0], *filter(None, grouped[1:])]


class Themes:
    """Themes in order, each with a name of its own."""

    def __init__(self, themes: Iterable[Theme] = (), text: str = "") -> None:
        """``text`` is the YAML that holds them, with its author's comments and keys."""
        self._themes, self._text = tuple(themes), text
        if len({theme.name for theme in self}) < len(self):
            raise ValueError("two themes have the same name; rename one")

    @cached_property
    def text(self) -> str:
        return self._text or f"{comment(_PREFACE)}\n{_yaml(self._themes) or '{}'}"

    def __len__(self) -> int:
        return len(self._themes)

    def __iter__(self) -> Iterator[Theme]:
        return iter(self._themes)

    def __getitem__(self, index: int) -> Theme:
        return self._themes[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Themes) and self._themes == other._themes

    def __repr__(self) -> str:
        return f"Themes({list(self._themes)!r})"

    @property
    def counted_kinds(self) -> dict[str, Kind]:
        """The kind of each theme that is not ignored, by name."""
        return {theme.name: theme.kind for theme in self if not theme.ignore}

    def extended(self, new: Iterable[Theme]) -> "Themes":
        """These themes as they were written, followed by the new ones."""
        if not (new := tuple(new)):
            return self
        if not self:
            return Themes(new)
        import yaml

        text, root = self.text, cast(yaml.MappingNode, yaml.compose(self.text, yaml.BaseLoader))
        if root.flow_style or root.start_mark.column or text[root.end_mark.index :].strip():
            # Nothing can be appended to JSON, to an indented file, or after a closing "...".
            text = dump_yaml(yaml.load(text, yaml.BaseLoader))
        text += "" if text.endswith("\n") else "\n"
        return Themes((*self, *new), f"{text}\n{comment('Newly found')}{_yaml(new)}")

    def save(self, path: str | Path) -> None:
        with atomic_output(Path(path)) as file:
            file.write(self.text.encode())


def read_themes(source: Themes | str | Path) -> Themes:
    """Read a themes file. Themes that are read already pass through."""
    if isinstance(source, Themes):
        return source
    path = Path(source)
    text, entries = read_yaml(path, shape=_SHAPE, if_missing="Name a file that `aspectra themes` wrote, or your own.")
    if not isinstance(entries, dict):
        raise AspectraError(f"{path}: does not map the names of themes to their kinds and examples.", _SHAPE)
    return Themes((_theme(path, name, entry) for name, entry in entries.items()), text.replace("\r\n", "\n"))


def _theme(path: Path, name: str, entry: object) -> Theme:
    place = f"{path}: theme {name!r}"
    if not name.strip():
        raise AspectraError(f"{path}: a theme has no name.", "Give it one.")
    if not isinstance(entry, dict):
        raise AspectraError(f"{place} has no kind.", _SHAPE)
    fields = {key.lower(): value for key, value in entry.items()}
    # Other keys are the user's own notes, unless they look like a slip.
    for key in (key for key in fields if key not in _KEYS):
        if meant := get_close_matches(key, _KEYS, 1, 0.75):
            raise AspectraError(f"{place} has the key {key!r}.", f"Spell it `{meant[0]}`, or give it another name.")
        if isinstance(fields[key], dict) and "kind" in fields[key]:
            raise AspectraError(f"{place} holds another theme, {key!r}.", "Start each name at the left margin.")
    kind, ignore = str(fields.get("kind", "")).lower(), str(fields.get("ignore", "no")).lower()
    if kind not in _KINDS:
        raise AspectraError(f"{place} has {f'the kind {kind!r}' if kind else 'no kind'}.", _SHAPE)
    if ignore not in _SWITCHES:
        raise AspectraError(f"{place} has `ignore` set to {ignore!r}.", "Write true or false.")
    items = _items(place, fields.get("examples"))
    groups = tuple(_phrases([item]) for item in items if isinstance(item, list))
    moved = _phrases(_items(place, fields.get("moved")))
    return Theme(name, _KINDS[kind], _phrases(items), _SWITCHES[ignore], groups, moved)


def _items(place: str, value: object) -> list[str | list[str]]:
    """Phrases, and lists of them."""
    items = value.split(",") if isinstance(value, str) else value or []
    if not isinstance(items, list) or not all(isinstance(phrase, str) for phrase in _flat(items)):
        raise AspectraError(
            f"{place} has an example that is not a phrase.", f"Put quotes around text that holds a colon. {_SHAPE}"
        )
    return items


def _flat(items: Iterable[str | list[str]]) -> Iterator[str]:
    return chain.from_iterable(item if isinstance(item, list) else [item] for item in items)


def _phrases(items: Iterable[str | list[str]]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _flat(items))))


def entry_of(theme: Theme) -> dict[str, object]:
    loose, *groups = theme.grouped_examples
    return {
        "kind": theme.kind,
        **({"ignore": True} if theme.ignore else {}),
        "examples": [*loose, *groups] if theme.examples else [],
        **({"moved": list(theme.moved)} if theme.moved else {}),
    }


def _yaml(themes: Iterable[Theme]) -> str:
    return "\n".join(dump_yaml({theme.name: entry_of(theme)}) for theme in themes)


def dump_yaml(entries: object) -> str:
    import yaml

    return yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, width=WIDTH)
