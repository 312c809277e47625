"""Everything that the page and the tables show, worked out once."""

from aspectra.report.corpus import NEGATIVE, POSITIVE
from aspectra.report.index import Index, Selection
from aspectra.report.notes import counting_notes
from aspectra.report.quotes import repeated_sentence, telling_quotes
from aspectra.report.ranking import rank_categories, rank_themes
from aspectra.report.regression import find_associations
from aspectra.report.segments import compare_segments
from aspectra.report.trends import find_trends

_LEADING = 10


class Findings:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.complaints, self.strengths = index.leading(NEGATIVE, _LEADING), index.leading(POSITIVE, _LEADING)
        self.quotes = telling_quotes(index, [count.selection for count in (*self.complaints, *self.strengths)])
        self.themes, self.categories = rank_themes(index), rank_categories(index)
        self.repeated = {
            theme: sentence
            for theme in range(1, len(index.themes))
            if (sentence := repeated_sentence(index, Selection(theme)))
        }
        self.associations = find_associations(index)
        self.trends = find_trends(index)
        self.segments = compare_segments(index)
        self.notes = counting_notes(index)
