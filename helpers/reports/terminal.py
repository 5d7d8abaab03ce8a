"""The first sections of a report, as text for a terminal."""

import textwrap

from helpers._core.messages import as_command
from helpers._core.results import headed_paragraphs, text_table
from helpers.reports.blocks import Block, Caution, Headed, Report, RuleBox, Table, Text


def text_of(report: Report) -> str:
    paragraphs = []
    for section in report.sections:
        if section.is_printed and section.blocks:
            paragraphs.append(f"{section.title}\n{'-' * len(section.title)}")
            paragraphs += [f"{text}\n" for text in map(_as_text, section.blocks) if text]
    return "\n".join(paragraphs)


def _as_text(block: Block) -> str:
    match block:
        case Text(sentences):
            return _wrapped(as_command(sentences))
        case Caution(sentences):
            return headed_paragraphs([("Caution", as_command(sentences))])
        case RuleBox(rule):
            return str(rule)
        case Headed(parts):
            return headed_paragraphs((heading, as_command(text)) for heading, text in parts)
        case Table(caption, header, rows):
            texts = [
                [f"{cell.text} ({cell.detail})" if cell.detail else cell.text for cell in row]
                for row in rows
            ]
            return f"{_wrapped(caption)}\n{text_table([header, *texts])}"
    return ""


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 96, break_long_words=False, break_on_hyphens=False)
