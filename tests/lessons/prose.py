"""Ties a lesson's claims to the sentences that make them.

A companion's `claims(lesson)` has two tools. Both fail if the words are not in the lesson.

    lesson.quotes("its precision falls to {}%", 100 * precision)

    with lesson.says("raising n shrinks both errors"):
        assert ...

`python -m tests.lessons.prose NN` lists the sentences with a number that neither is tied to.
"""

import ast
import json
import re
import sys
from contextlib import nullcontext
from decimal import Decimal
from functools import cache
from pathlib import Path

from helpers.course.content import DECK_ONLY, lesson_scripts, notebook_of, teaching_notes

COMPANIONS = Path(__file__).parent / "companions"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(f"{_SMALL} fifteen sixteen".split())}
_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_WORDS |= {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_DIGITS = r"[-+−]?\d+(?:(?:,|\{,\})\d{3})*(?:\.\d+)?(?:e[-−]?\d+)?"
_POWER = r"10\^(?:\{[-−]?\d+\}|\d)"
_NUMBER = rf"(?:{_DIGITS} ?(?:×|\\times) ?)?{_POWER}|{_DIGITS}|(?:{'|'.join(_WORDS)})\b"


class Prose:
    """A lesson's Markdown, its figures' alternative text, its deck's words and teaching notes."""

    def __init__(self, text):
        self.text = " ".join(text.split())

    def find(self, words):
        """Every place with these words. Line breaks and case do not count, and {} is a number."""
        parts = map(re.escape, " ".join(words.split()).split("{}"))
        # A match must not begin or end within a number, as "5% of" would in "95% of".
        whole = r"(?!(?<=\d)[.,]?\d|(?<=\d[.,])\d)"
        # Words that open on a letter need no such guard, and are found much sooner without it.
        opening = "" if words[:1].isalpha() else whole
        pattern = f"{opening}{f'({_NUMBER})'.join(parts)}{whole}"
        found = list(re.finditer(pattern, self.text, re.IGNORECASE))
        assert found, f"the lesson no longer says: {words}"
        return found

    def says(self, words):
        """Opens a `with` block, which holds the assertions that make these words true."""
        self.find(words)
        return nullcontext()

    def quotes(self, words, *values, rel=0.0):
        """Each {} in the words is its value, rounded to the digits written, or within `rel`."""
        for place in self.find(words):
            for written, value in zip(place.groups(), values, strict=True):
                number, last_digit = _read(written)
                allowed = max(last_digit / 2 * (1 + 1e-9), rel * abs(number))
                assert abs(value - number) <= allowed, f"{place[0]!r}, but it is {value:.6g}"


def _read(written):
    """A number in words, digits or TeX, and the size of its last digit."""
    if written.lower() in _WORDS:
        return _WORDS[written.lower()], 1
    text = re.sub(r"[{}, ]", "", written).replace("−", "-")
    text = re.sub(r"^10\^", "1e", re.sub(r"(×|\\times)10\^", "e", text))
    return float(text), 10.0 ** Decimal(text).as_tuple().exponent


@cache
def prose_of(lesson_name):
    (script,) = lesson_scripts((lesson_name,))
    # Read as plain JSON: this also runs in the lesson's kernel, where nbformat is slow to import.
    cells = json.loads(notebook_of(script).read_text("utf-8"))["cells"]
    texts = [_words_of(cell) for cell in cells]
    text = "\n".join([*texts, teaching_notes(script.stem)])
    # A comment may stand within a sentence, so the deck's own words are read after the rest.
    without_comments = re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)
    return Prose("\n".join([without_comments, *DECK_ONLY.findall(text)]))


def _words_of(cell):
    if cell["cell_type"] == "markdown":
        return "".join(cell["source"])
    return cell["metadata"].get("alt", "")


def companion_of(lesson_name):
    return COMPANIONS / f"lesson_{lesson_name[:2]}.py"


def _is_tie(node, tools=("says", "quotes")):
    return isinstance(node, ast.Call) and getattr(node.func, "attr", None) in tools


def tied_words(source):
    """The words that a companion's source ties its claims to, which must be plain strings."""
    return [ast.literal_eval(node.args[0]) for node in ast.walk(ast.parse(source)) if _is_tie(node)]


def untied_assertions(source):
    """The lines of the assertions that stand in no `with lesson.says(...)` block."""

    def search(node):
        if isinstance(node, ast.Assert):
            yield node.lineno
        items = node.items if isinstance(node, ast.With) else []
        if not any(_is_tie(item.context_expr, ("says",)) for item in items):
            for child in ast.iter_child_nodes(node):
                yield from search(child)

    return list(search(ast.parse(source)))


def untied_sentences(prose, source):
    """Sentences with a number outside all tied words. Many only state a problem's givens."""
    tied = {
        position
        for words in tied_words(source)
        for place in prose.find(words)
        for position in range(*place.span())
    }
    names = r"(?:lessons?|exercises?|slides?|part|set) \d+|\(\d{4}\)|\]\([^)]*\)|\b[A-Za-z]\w*"
    blanked = re.sub(names, lambda name: " " * len(name[0]), prose.text, flags=re.IGNORECASE)
    loose = {n.start() for n in re.finditer(_DIGITS, blanked) if n[0] not in ("0", "1")} - tied
    sentences = re.finditer(r".+?(?:[.?!](?= )|$)", prose.text)
    return [one[0].strip() for one in sentences if loose & set(range(*one.span()))]


if __name__ == "__main__":
    companion = companion_of(sys.argv[1])
    claims = companion.read_text("utf-8") if companion.exists() else ""
    print(*untied_sentences(prose_of(sys.argv[1]), claims), sep="\n")
