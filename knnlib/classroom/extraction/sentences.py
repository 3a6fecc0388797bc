"""Split an answer into sentences, and a sentence into clauses."""

import re
import textwrap

from knnlib._utils.text import normalize_words, sanitize_text

# In characters. The models truncate long inputs, so longer sentences are split between words.
MAX_SENTENCE_LENGTH = 400
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)])\s+")
# A newline ends a sentence, unless it follows at least 60 characters and precedes a lower-case
# letter, which indicates a wrapped line.
_LINE_BREAK = re.compile(r"(?<!.{60})\n|\n(?![ \t]*[a-z])")
# Typographic quotes are normalised, so that they do not affect the scores.
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Split at a space after terminal punctuation, even before a lower-case letter, except after "e.g.",
# "Dr." and similar abbreviations. The second alternative handles a missing space: "proofs.Coding".
_SENTENCE_BREAK = re.compile(
    r"(?:(?<=[.!?…])|(?<=[.!?]['\")]))(?<!\b\w\.\w\.)(?<!\b(?i:dr|mr|ms|vs)\.)(?<!\bProf\.) "
    r"|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z' ])"
)
_CLAUSE_BREAK = re.compile(r"[,;:]\s|\s[-–—]\s|\s(?:and|but|so|though|while|whereas)\s")


def split_sentences(text: str) -> list[str]:
    r"""Return the distinct sentences and list items of an answer, in order.

    Examples
    --------
    >>> split_sentences("I like proofs. Meetings tire me!\n- long walks\n???")
    ['I like proofs.', 'Meetings tire me!', 'long walks']
    """
    normalized_text = "\n".join(text.translate(_STRAIGHT_QUOTES).splitlines())
    sentences: list[str] = []
    for raw_line in _LINE_BREAK.split(normalized_text):
        line = " ".join(sanitize_text(raw_line).split())
        for sentence in _SENTENCE_BREAK.split(_BULLET.sub("", line)):
            chunks = textwrap.wrap(sentence, MAX_SENTENCE_LENGTH)
            sentences.extend(chunk.strip() for chunk in chunks)
    return list(dict.fromkeys(filter(normalize_words, sentences)))


def split_clauses(sentence: str) -> list[str]:
    """Return the clauses of `sentence`, or an empty list if it has only one.

    Examples
    --------
    >>> split_clauses("I like proofs, but not meetings.")
    ['I like proofs', 'but not meetings.']
    """
    clauses = [clause for clause in _CLAUSE_BREAK.split(sentence) if normalize_words(clause)]
    return clauses if len(clauses) > 1 else []
