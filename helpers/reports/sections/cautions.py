"""What the file shows against its own results. It stands first, where there is anything."""

from collections.abc import Sequence

from helpers._core.messages import kind_of
from helpers.reports.blocks import Block, Caution, Section, Text

_NAME_A_HYPOTHESIS = ("dependence in order", "outlier")


def cautions_section(findings: Sequence[str]) -> Section:
    blocks: list[Block] = [Caution(finding) for finding in findings]
    if any(kind_of(finding) in _NAME_A_HYPOTHESIS for finding in findings):
        blocks.append(Text("H0 is the negative class, and H1 the positive."))
    return Section("Read this first", blocks, {"findings": list(findings)}, is_printed=True)
