"""Finds entries by their words, in every language at once. Rare words count for most."""

import math
import re
from collections import defaultdict
from functools import cache

from pipeline_sim.core.mistakes.catalogue import MISTAKES
from pipeline_sim.core.mistakes.entry import Mistake
from pipeline_sim.core.mistakes.symptoms import SYMPTOMS
from pipeline_sim.core.words import LANGUAGES, speaking

_LONGEST_QUERY = 1000
_IN_PASSING = 0.3  # the weight of a word that is only in an entry's cause, fixes or messages
_LEAST_SHARE = 0.25  # of a query's weight, that a result must match
_NEAR_THE_BEST = 0.5

_FILLERS = re.compile(
    r"\b(an?|the|i|my|me|it|its|is|are|was|am|be|been|do|does|did|ha[sv]e?|of|to|in|on|at|for|with|and|or|but|so|as|"
    r"that|this|why|how|what|when|can|should|will|get|gets|you|we|s|t|\d+)\b|为什么|怎么|什么|[我的了是吗呢都在很]"
)
_WORD = re.compile(r"[a-z][a-z0-9]*|[\u4e00-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$")
_SYNONYMS = {
    "imag": "pictur", "photo": "pictur", "sampl": "record", "exampl": "record", "item": "record", "row": "record",
    "gpu": "rank", "ddp": "rank", "val": "validation", "gray": "grey", "each": "every", "larg": "big",
}  # fmt: skip


def search(text: str) -> list[Mistake]:
    """Return the entries that match some words, the best first. A match is no diagnosis."""
    index, scores, whole = _index(), defaultdict[str, float](float), 0.0
    for term in _terms(text[:_LONGEST_QUERY]):
        weights = index.get(term, {})
        rarity = math.log(1 + len(MISTAKES) / max(1, sum(weights.values())))
        # Half of the pairs in a Chinese sentence straddle two words, so an unknown pair says little.
        whole += rarity if weights or term.isascii() else rarity * _IN_PASSING
        for name, weight in weights.items():
            scores[name] += rarity * weight
    least = max(whole * _LEAST_SHARE, max(scores.values(), default=0) * _NEAR_THE_BEST)
    found = [mistake for name, mistake in MISTAKES.items() if name in scores and scores[name] >= least]
    return sorted(found, key=lambda mistake: -scores[mistake.name])


def _terms(text: str) -> list[str]:
    """Return the stems of English words. Chinese has no spaces, so it gives each pair of characters."""
    terms = []
    for word in _WORD.findall(_FILLERS.sub(" ", text.lower())):
        if word.isascii():
            stem = _ENDING.sub("", word)
            terms.append(_SYNONYMS.get(stem, stem))
        else:
            terms += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
    return list(dict.fromkeys(terms))


@cache
def _index() -> dict[str, dict[str, float]]:
    """Return each term's weight in each entry that has it."""
    index = defaultdict[str, dict[str, float]](dict)
    for mistake in MISTAKES.values():
        symptoms = [text for name in mistake.symptoms for text in SYMPTOMS[name]]
        parts: dict[float, list[object]] = {
            _IN_PASSING: [mistake.cause, *mistake.fixes, *mistake.messages],
            0.8: [mistake.keywords, *symptoms],
            1.0: [mistake.question, mistake.title],
        }
        for weight, texts in parts.items():
            for code in LANGUAGES:
                with speaking(code):
                    for term in _terms(" ".join(map(str, texts))):
                        index[term][mistake.name] = weight
    return dict(index)
