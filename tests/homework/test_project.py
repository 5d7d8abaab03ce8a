"""The final project: it builds, its rubric matches its cells, and its worked route runs."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest

from helpers.course.cli import main
from helpers.course.content import ROOT
from helpers.course.homework.problem_sets import set_files
from tests.homework.test_sets import SEEDS, SOLUTION, cells_of, files_of, is_answer

SCRIPT = ROOT / "homework" / "project.py"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(SCRIPT.stem)]


def brief(seed):
    cells = cells_of(SCRIPT, seed)
    return "\n".join(cell.source for cell in cells if not cell.metadata.nbgrader.solution)


def test_a_seed_gives_the_same_project_again_and_is_nowhere_in_it():
    files = files_of(SCRIPT, SEEDS[0])
    assert sorted(files) == ["beans.csv", "project.ipynb"]
    assert files == set_files(SCRIPT, SEEDS[0])
    assert files["beans.csv"] != files_of(SCRIPT, SEEDS[1])["beans.csv"]
    assert not any(str(SEEDS[0]).encode() in content for content in files.values())
    assert sum(map(len, files.values())) < 2_000_000
    assert brief(SEEDS[0]) == brief(SEEDS[1])  # so it quotes nothing of the truth


def test_the_rubric_the_headings_and_the_cells_give_the_same_marks():
    cells, text = cells_of(SCRIPT, SEEDS[0]), brief(SEEDS[0])
    rubric = re.findall(r"^\| (\d · [^|]+) \| (\d+) \|(?: [^|]+ \|){3}$", text, re.MULTILINE)
    assert rubric == re.findall(r"^## (\d · .+) \((\d+) marks\)$", text, re.MULTILINE)
    graded = [cell for cell in cells if cell.metadata.nbgrader.grade]
    points = [cell.metadata.nbgrader.points for cell in graded]
    assert points == [int(marks) for _, marks in rubric]
    assert f"**Marks:** {sum(points)}," in text
    assert all(cell.cell_type == "markdown" and "Marking guide" in cell.source for cell in graded)
    assert all(SOLUTION.search(cell.source) for cell in cells if is_answer(cell))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_model_code_and_the_briefs_command_bear_out_the_model_answers(seed, tmp_path):
    found = {}
    with contextlib.chdir(tmp_path):
        Path("beans.csv").write_bytes(files_of(SCRIPT, seed)["beans.csv"])
        for cell in cells_of(SCRIPT, seed):
            if cell.cell_type == "code":
                exec(cell.source, found)
        assert not main(shlex.split(re.search(r"vanishing-errors (report .*)", brief(seed))[1]))
        page = Path("report.html").read_text(encoding="utf-8")
    rule, cases = found["rule"], found["cases"]
    assert f"Take {rule.n} groups, all of one class" in page
    assert found["plan"].n < rule.n < 25 and found["verdict"].level == "unsupported"
    compared = found["compare_auc"](
        cases.labels, cases.scores, found["baseline"], groups=cases.groups
    )
    assert compared.low > 0
