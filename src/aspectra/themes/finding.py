"""Finding the themes among counted phrases."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from aspectra.geometry import unit_rows
from aspectra.parallel import in_threads
from aspectra.records import Kind
from aspectra.text.language import phrase_language
from aspectra.themes.assigning import NO_THEME, Assigner
from aspectra.themes.foreign_naming import PlainNames, own_words
from aspectra.themes.grouping import Group, groups_of, parts_of
from aspectra.themes.linkage import average_linkage
from aspectra.themes.naming import brands_among, names_for
from aspectra.themes.phrases import Embed, Phrase, stable_hash
from aspectra.themes.theme_file import Theme, Themes
from aspectra.themes.vagueness import (
    VAGUE_COMPLAINTS,
    VAGUE_PRAISE,
    judged_subject,
    product_words,
    specific_words,
    stems_in,
)

# Clustering holds a cosine for each pair: 100 MB.
_MOST_PHRASES = 5_000
_MOST_THEMES = {"problem": 80, "request": 20, "praise": 40}
# Two groups are one theme when the cosines of their centres and of their names average this.
_SAME = 0.81
# A word in this share of the phrases goes without saying, unless it tells one product from another: card or app.
_IMPLIED = 0.12
# A group is new when the known themes take less than this share of it.
_TAKEN = 0.3
# A group makes a point if it has a name this good, or statements this alike, or a subject of its own.
_GOOD_NAME, _TIGHT = 0.82, 0.68
# A word in this share of a group's phrases is its subject.
_ABOUT = 0.4
# "Bad drivers" is vague beside this many themes about drivers, if they are together larger.
_SPECIFIC_THEMES = 3
# A vague group of fewer statements is left out of the file.
_IGNORED_SIZE = 8
# A part of a vague group is a theme if it is this tight, this large, and this well named.
_JOINS_IN_VAGUE, _PART_OF_VAGUE, _PART_NAME = 0.15, 0.08, 0.85
# It takes this many phrases to make such a part, or to make a word go without saying.
_MANY_PHRASES = 15
_LEFT_OVER_PHRASES, _LEFT_OVER_NAME = 3, 0.76
# A group in one wording needs this share of the statements.
_STOCK_ANSWER = 0.02
# "Leaks" means "Lid leaks" if that theme is at least this part of its size.
_FULLER = 0.8
# The rules for vague groups read English words. A foreign group's nearest plain names stand in for its own.
_PLAIN_NAMES_AS_WORDS = 5
_EXAMPLES = 10
# Examples come from this share of a group, nearest its centre.
_CORE = 0.7
_SUPPORT = re.compile(r"customer (?:services?|support|care)")


def themes_of(
    counts: Mapping[Phrase, int], embed: Embed, known: Themes | None = None, language: str = "en", threads: int = 1
) -> Themes:
    """Find the themes among counted phrases: problems and requests, then praise. ``known`` ones stay, and come first.

    A large group that makes no one point comes last, as a theme to ignore, lest its phrases swell their neighbours.
    A theme is named in ``language`` if one of its statements is, and else in English. Nothing but names depends on it.
    """
    known, product = known or Themes(), product_words(counts)
    # A brand's name would outweigh the point, and make one theme of all that is said about "Alexa".
    brands, specific = brands_among(product, (words for words, _ in counts)), Counter[Phrase]()
    for (words, kind), count in counts.items():
        if kind != "verdict" and specific_words(words, product):
            specific[_unbranded(words, brands), kind] += count
    names = {theme.name.casefold() for theme in known}

    def found(phrases: Sequence[Phrase], kind: Kind, earlier: Themes) -> list[Theme]:
        side = {phrase: specific[phrase] for phrase in phrases}
        return list(_Side(side, kind, product, embed).new_themes(earlier, names, language, threads)) if side else []

    new = found([phrase for phrase in specific if phrase[1] != "praise"], "problem", known)
    # Requests are rare, so beside the problems even a common one is too small a group.
    so_far, requests = Themes([*known, *new]), [phrase for phrase in specific if phrase[1] == "request"]
    unplaced = Assigner(so_far, embed).nearest(requests)[0] == NO_THEME
    new += found(list(compress(requests, unplaced)), "request", Themes())
    new += found([phrase for phrase in specific if phrase[1] == "praise"], "praise", known)
    return known.extended(sorted(new, key=lambda theme: theme.ignore))


@dataclass(frozen=True, slots=True, eq=False)
class _Point:
    """A group on its way to being a theme. ``stems`` holds the share of its phrases that use each."""

    group: Group
    size: float
    kind: Kind
    names: Sequence[str]
    name_score: float
    stems: Mapping[str, float]


class _Side:
    """A sample of the praise, of the problems with the requests, or of requests alone."""

    def __init__(self, counts: Mapping[Phrase, int], kind: Kind, product: Sequence[str], embed: Embed) -> None:
        self._kind, self._product, self._embed = kind, product, embed
        self._phrases, self._weights = _priority_sample(counts, _MOST_PHRASES)
        self._vectors = embed([words for words, _ in self._phrases])
        self._languages = np.array([phrase_language(words) for words, _ in self._phrases])
        self._plain_names = PlainNames(sorted({kind for _, kind in self._phrases}), embed)
        least = max(_IMPLIED, _MANY_PHRASES / len(self._phrases))
        shares = _stem_shares([words for words, _ in self._phrases])
        self._implied = {stem for stem, share in shares.items() if share >= least} - stems_in(" ".join(product))

    def new_themes(self, known: Themes, used_names: set[str], language: str, threads: int) -> Iterator[Theme]:
        """The largest first. Their names are added to ``used_names``."""
        groups = self._new_groups(known)
        if not all(map(self._is_english, groups)):
            self._plain_names.prepare()  # here it is embedded on all threads, and only once
        # The first is named alone, or each thread would build the tables of plain names.
        named = [*map(self._point, groups[:1]), *in_threads(lambda group: [self._point(group)], groups[1:], threads)]
        points = [point for point in named if point.names]
        if self._kind == "request":
            # What the problems' themes left over is a mixed lot, in which a few phrases are often alike by chance.
            points = [p for p in points if len(p.group) >= _LEFT_OVER_PHRASES and p.name_score >= _LEFT_OVER_NAME]
        sound, vague = [], []
        for point in points:
            if self._is_vague(point, points):
                parts = self._specific_parts(point, points)
                sound += parts
                rest = np.setdiff1d(point.group, [member for part in parts for member in part.group])
                if self._weights[rest].sum() >= _IGNORED_SIZE:
                    vague.append(replace(point, group=rest))
            else:
                sound.append(point)
        for point in (*self._without_twins(sound), *vague):
            names = [*(self._own_words(point.group, language) if language != "en" else ()), *point.names]
            if name := next((name for name in names if name.casefold() not in used_names), None):
                used_names.add(name.casefold())
                yield Theme(name, point.kind, self._examples(point.group), ignore=point in vague)

    def _new_groups(self, known: Themes) -> list[Group]:
        praise = self._kind == "praise"
        judged = [f"{word} is {'great' if praise else 'bad'}" for word in self._product]
        vague = self._embed([*(VAGUE_PRAISE if praise else VAGUE_COMPLAINTS), *self._product, *judged])
        taken = Assigner(known, self._embed).nearest(self._phrases)[0] != NO_THEME
        groups = groups_of(self._vectors, self._weights, vague)[: _MOST_THEMES[self._kind]]
        groups = [group for group in groups if not self._is_an_echo(group)]
        return [group[~taken[group]] for group in groups if np.average(taken[group], 0, self._weights[group]) < _TAKEN]

    def _is_an_echo(self, group: Group) -> bool:
        """One odd remark that an export repeats. A survey's stock answer is commoner, and a real point is reworded."""
        one_wording = len({words.casefold() for words in self._words(group)}) == 1
        return one_wording and self._weights[group].sum() < _STOCK_ANSWER * self._weights.sum()

    def _words(self, group: Group) -> list[str]:
        return [self._phrases[member][0] for member in group]

    def _is_english(self, group: Group) -> bool:
        """Whether it has enough English phrases to lend it a name."""
        return bool(np.count_nonzero(self._languages[group] == "en") >= min(_MANY_PHRASES, len(group) / 2))

    def _point(self, group: Group) -> _Point:
        english, kinds = group[self._languages[group] == "en"], Counter[Kind]()
        for member in group:
            kinds[self._phrases[member][1]] += self._weights[member]
        kind = kinds.most_common(1)[0][0]
        if self._is_english(group):
            words, vectors, weights = self._words(english), self._vectors[english], self._weights[english]
            names, score = names_for(words, vectors, weights, kind, self._product, self._embed)
        else:
            names, score = self._plain_names.nearest(self._centre(group), kind)
            words = names[:_PLAIN_NAMES_AS_WORDS]
        return _Point(group, float(self._weights[group].sum()), kind, names, score, _stem_shares(words))

    def _centre(self, group: Group) -> NDArray[np.float32]:
        centre: NDArray[np.float32] = unit_rows((self._weights[group] @ self._vectors[group])[None])[0]
        return centre

    def _own_words(self, group: Group, language: str) -> list[str]:
        own = group[self._languages[group] == language]
        return own_words(self._words(own), self._vectors[own], self._centre(group))

    def _is_vague(self, point: _Point, points: Sequence[_Point]) -> bool:
        """Whether a group only judges a subject of which others say more, or has no good name and no subject."""

        def others_about(stem: str) -> list[float]:
            return [p.size for p in points if p is not point and p.stems.get(stem, 0) >= _ABOUT]

        for stem in stems_in(judged_subject(point.names[0]) or ""):
            if len(others := others_about(stem)) >= _SPECIFIC_THEMES and sum(others) > point.size:
                return True
        subjects = {stem for stem, share in point.stems.items() if share >= _ABOUT and share * len(point.group) > 1}
        own = [
            stem for stem in subjects - stems_in(" ".join(self._product)) if len(others_about(stem)) < _SPECIFIC_THEMES
        ]
        return point.name_score < _GOOD_NAME and not own and self._cohesion(point.group) < _TIGHT

    def _cohesion(self, group: Group) -> float:
        """The mean cosine between two of its statements."""
        total, size = self._weights[group] @ self._vectors[group], self._weights[group].sum()
        return float((total @ total - size) / max(size * (size - 1), 1))

    def _specific_parts(self, point: _Point, points: Sequence[_Point]) -> list[_Point]:
        """Among the remarks on drivers there may be "No driver available"."""
        groups = parts_of(point.group, self._vectors, self._weights, _JOINS_IN_VAGUE, _PART_OF_VAGUE)
        parts = [self._point(group) for group in groups if len(group) >= _MANY_PHRASES]
        return [part for part in parts if part.name_score >= _PART_NAME and not self._is_vague(part, points)]

    def _without_twins(self, points: Sequence[_Point]) -> list[_Point]:
        """Join "Long waits" and "Waiting for a driver", which differ only by a subject that goes without saying."""
        if not points:
            return []

        def bare(phrase: str) -> str:
            words = _SUPPORT.sub("support", phrase.lower()).split()
            short = " ".join(word for word in words if self._implied.isdisjoint(stems_in(word)))
            return short if specific_words(short) else phrase

        def meaning(phrases: Sequence[str]) -> NDArray[np.float32]:
            mean: NDArray[np.float32] = unit_rows(self._embed(list(map(bare, phrases))).sum(axis=0, keepdims=True))[0]
            return mean

        def claim(twin: _Point) -> float:
            """A good name with the subject says more, so it wins unless its group is much the smaller."""
            says_more = twin.name_score >= _GOOD_NAME and self._implied & stems_in(twin.names[0])
            return twin.size * (2 if says_more else 1)

        def joined(twins: Sequence[_Point]) -> _Point:
            named = max((twin for twin in twins if _fuller(twin, twins) is twin), key=claim)
            return replace(named, group=np.concatenate([t.group for t in twins]), size=sum(t.size for t in twins))

        both = np.array([np.hstack([meaning(self._examples(p.group)), meaning([_alias(p, points)])]) for p in points])
        alike = average_linkage(unit_rows(both), np.array([point.size for point in points]), _SAME)
        return sorted((joined([points[number] for number in twins]) for twins in alike), key=lambda point: -point.size)

    def _examples(self, group: Group) -> tuple[str, ...]:
        """Each next example brings the examples' mean nearest to the group's. Short ones are preferred, for reading."""
        phrases, vectors = self._words(group), self._vectors[group]
        centre = np.average(vectors, 0, self._weights[group])
        central = np.argsort(-vectors @ centre, kind="stable")[: max(_EXAMPLES, int(_CORE * len(phrases)))]
        pool = list({phrases[place].casefold(): place for place in central[::-1].tolist()}.values())
        chosen: list[int] = []
        while pool and len(chosen) < _EXAMPLES:
            sums = vectors[pool] + vectors[chosen].sum(axis=0)
            costs = np.array([len(phrases[place]) for place in pool]) / (1000 * (len(chosen) + 1) ** 2)
            chosen.append(pool.pop(int((unit_rows(sums) @ centre - costs).argmax())))
        return tuple(phrases[place] for place in chosen)


def _fuller(point: _Point, points: Sequence[_Point]) -> _Point:
    """The one other point whose name adds to this one's, as "Lid leaks" does to "Leaks". Failing that, itself."""
    stems = stems_in(name := point.names[0])
    fuller = [p for p in points if stems < stems_in(p.names[0]) and p.size >= _FULLER * point.size]
    return fuller[0] if len(fuller) == 1 and not judged_subject(name) else point


def _alias(point: _Point, points: Sequence[_Point]) -> str:
    """The name by which to compare it. A weak one gives way to its runner-up, if a larger point has that."""
    runners_up = point.names[1:2] if point.name_score < _PART_NAME else ()
    larger = (p.names[0] for p in points if p.size > point.size and p.names[0] in runners_up)
    return next(larger, _fuller(point, points).names[0])


def _stem_shares(phrases: Sequence[str]) -> dict[str, float]:
    uses = Counter(stem for phrase in phrases for stem in stems_in(" ".join(specific_words(phrase))))
    return {stem: count / len(phrases) for stem, count in uses.items()}


def _unbranded(phrase: str, brands: Sequence[str]) -> str:
    """
    >>> _unbranded("my Echo Dot won't connect", ["dot", "echo"])
    "it won't connect"
    """
    name = rf"(?:{'|'.join(brands)})(?:['’]?s)?\b"
    return re.sub(rf"(?i)\b(?:(?:the|my|this) )?{name}(?: {name})*", "it", phrase) if brands else phrase


def _priority_sample(counts: Mapping[Phrase, int], most: int) -> tuple[list[Phrase], NDArray[np.float32]]:
    """Priority sampling: common phrases are all kept, and a rare one that is drawn stands for those that are not."""
    priority = {phrase: count * 2**64 / (stable_hash(phrase[0]) + 1) for phrase, count in counts.items()}
    ranked = sorted(counts, key=lambda phrase: (-priority[phrase], phrase))
    floor = priority[ranked[most]] if len(ranked) > most else 0
    return ranked[:most], np.array([max(counts[phrase], floor) for phrase in ranked[:most]], np.float32)
