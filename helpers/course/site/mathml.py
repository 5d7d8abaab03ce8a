"""Mathematics as MathML, so that a page needs no script and no network."""

import re
from html import unescape

from latex2mathml.converter import convert

# A minus or ± after =, ≈, <, >, ≤, ≥, a comma or an opening bracket is a sign, with no space.
_SIGN = re.compile(
    r"(<mo[^>]*>(?:&#x0(?:003[C-E]|002C|2248|226[45]|0028|007B);|\[)</mo>)<mo>(&#x0(?:2212|00B1);)"
)
# latex2mathml takes these operators for letters, which have no space around them.
_OPERATOR = re.compile("<mi>([×≈≤≥−±]|&#x000B1;)</mi>")
_UPRIGHT_LETTER = re.compile(r"\\mathrm(\{[A-Za-z]\})")  # latex2mathml would make it italic
# A prime's glyph is already raised, and as a superscript it is too small to read.
_PRIMED = re.compile(r"<msup>(<mi>[^<]+</mi><mi>&#x0203[23];</mi>)</msup>")


def typeset(tex: str, *, inline: bool) -> str:
    prepared = _UPRIGHT_LETTER.sub(r"\\text\1", tex)
    mathml = convert(prepared, display="inline" if inline else "block")
    if ">\\" in mathml:  # how latex2mathml passes on a command that it does not know
        raise ValueError(f"Cannot typeset {tex}")
    mathml = _OPERATOR.sub(lambda found: f"<mo>&#x{ord(unescape(found[1])):05X};</mo>", mathml)
    mathml = mathml.replace("</mn><mrow><mo>&#x0002C;</mo></mrow><mn>", ",")  # as in 2{,}000
    mathml = _SIGN.sub(r'\1<mo form="prefix">\2', mathml)
    mathml = _PRIMED.sub(r"<mrow>\1</mrow>", mathml)
    spaced = r'<mo lspace="0.17em" rspace="0.17em">\1</mo>'
    return re.sub("<mi>(log|exp)</mi>", spaced, mathml)
