from aspectra.pod.settings import TaggerSettings
from aspectra.pod.tagger.features import neighbours, slot_count
from aspectra.text.parsing.parses import ROOT, Token


def slots(relation="conj", tag="NN", **settings):
    parse = [Token(0, 4, "rice", "NN", ROOT, "root"), Token(5, 9, "nori", tag, 0, relation)]
    found = {(place, slot, other) for place, slot, other, _ in neighbours(parse, TaggerSettings(**settings))}
    assert max(slot for _, slot, _ in found) < slot_count(TaggerSettings(**settings))
    return found


def test_each_common_relation_has_slots_of_its_own_both_ways():
    own = [slots(relation) - slots("punct") for relation in ("compound", "conj", "nsubj", "amod", "dobj", "nmod")]
    assert all({(place, other) for place, _, other in found} == {(0, 1), (1, 0)} for found in own)
    assert len({slot for found in own for _, slot, _ in found}) == 12


def test_a_noun_bears_on_itself_in_the_tags_of_any_language():
    assert slots(tag="NOUN") == slots(tag="NNS")
    assert [(place, other) for place, _, other in slots(tag="NNS") - slots(tag="JJ")] == [(1, 1)]


def test_without_the_parse_neither_counts():
    assert slots(parse=False) == slots("punct", "JJ", parse=False)
