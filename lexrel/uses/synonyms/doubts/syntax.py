"""Finds the rules that a search engine reads otherwise than their author meant."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.uses.synonyms.analyser import has_stop_word, is_erased, is_function_word
from lexrel.uses.synonyms.doubts.judged_rule import Doubt, JudgedRule, letters_of, may_abbreviate
from lexrel.uses.synonyms.existing import MAX_JUDGED_TERMS, valid_terms

# The comments of other languages, and a # after a rule. An engine reads them all as terms.
_COMMENT = re.compile(r"^(?://|/\*|<!--|;|--(?:\s|$))|\s(?://|/\*|#\s)")
_ACRONYM = re.compile(r"(?:[a-zA-Z]\.?){3,8}")


def _name_split_by_comma(terms: Sequence[str], whole_rule: Sequence[str]) -> Sequence[str]:
    """Return the neighbouring terms that are really one name with a comma in it, if there are any.

    An acronym in the rule shows that, by spelling their initials. So does a term that begins with
    "and", or with the 000 of a number.
    """
    acronyms = islice(filter(_ACRONYM.fullmatch, whole_rule), MAX_JUDGED_TERMS)
    for acronym, start in product(acronyms, range(min(len(terms), MAX_JUDGED_TERMS))):
        letters = letters_of(acronym)
        for end in range(start + 2, min(len(terms), start + len(letters)) + 1):
            parts = terms[start:end]
            words = filter(str.isalpha, words_of(" ".join(parts)))
            # An acronym may leave out the initial of a function word.
            pattern = "".join(f"{w[0]}?" if w in FUNCTION_WORDS else w[0] for w in words)
            abbreviates = (may_abbreviate(acronym, part) for part in parts if " " not in part)
            if re.fullmatch(pattern, letters) and not any(abbreviates):
                return parts
    for before, term in pairwise(terms):
        is_last_of_list = re.match(r"(?:and|&) \w", term) and not re.search(r"\band\b|&", before)
        if is_last_of_list or (before[-1].isdigit() and re.match(r"000\b", term)):
            return before, term
    return ()


def misread_line(judged: JudgedRule) -> list[Doubt]:
    """Return one doubt if the line holds a comment or an unescaped comma, and otherwise none."""
    terms = judged.inputs + judged.outputs
    if comment := next(filter(_COMMENT.search, terms), None):
        return [Doubt.about_term(comment, "read as a rule: a comment is a line that starts with #")]
    for side in judged.inputs, judged.outputs:
        if parts := _name_split_by_comma(side, terms):
            reason = f"a comma splits {', '.join(parts)!r}; write it as \\,"
            return [Doubt.about_term(parts[0], reason)]
    return []


def analyser_doubts(judged: JudgedRule, keep_stop_words: bool, english: bool) -> Iterator[Doubt]:
    """Yield a doubt for each term that the engine's analyser erases or takes for another word."""
    for term in dict.fromkeys(valid_terms(judged.rule.terms)):
        if is_erased(term):
            reason = f"the analyser erases {term!r}, or the sign that gives it its meaning"
        elif english and has_stop_word(term) and not keep_stop_words:
            reason = (
                f"a stop filter erases {term!r}, or a word of it, and the engine rejects the file"
            )
        elif english and is_function_word(term):
            reason = f"{term!r} is also a function word, on which the rule would fire"
        else:
            continue
        # `synonyms` leaves such a term out of its list, so the row may safely name a real pair.
        answer = next(iter(judged.answers_of.get(term, {}).values()), None)
        yield Doubt(answer, reason) if answer else Doubt.about_term(term, reason)
