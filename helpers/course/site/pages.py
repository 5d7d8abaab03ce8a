"""The course as a static web site, with slides. Sphinx builds the lessons' and docs' pages."""

import json
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from joblib import Parallel, cpu_count, delayed
from nbformat import NotebookNode
from tqdm import tqdm

from helpers.course.catalogue import course_parts
from helpers.course.content import (
    IN_CLONE,
    ROOT,
    RUN_ALL_FIRST,
    TEACHING_NOTES,
    lesson_scripts,
    notebook_of,
)
from helpers.course.copies.copying import manual_files
from helpers.course.installing import install_command
from helpers.course.site.destination import BUILD_INFO, SITE_MARK, refuse_other_files
from helpers.course.site.outputs import outputs_html, picture_files

_NEEDS = ("sphinx", "myst_parser", "furo", "latex2mathml", "sphinx_revealjs")
_NOTEBOOK_LINK = re.compile(rb"\.ipynb(?=[)#>\r\n]| [\"'])")
_ANCHOR = re.compile(r"(\](?:\(|: +)<?(?:[\w./]+\.ipynb)?)(#[^\s)>]+)")
_MOST_KERNELS = 4  # each takes up to a gigabyte


def build_site(folder: Path, recorded: Sequence[Path] = ()) -> Path:
    """Build into `folder`, and return the front page. A warning or a broken link is an error.

    The explorers of the `recorded` lesson scripts move, and the others are still pictures.
    """
    if not all(map(find_spec, _NEEDS)):
        install = install_command("site", _NEEDS, IN_CLONE)
        raise ValueError(f"site needs more packages. Run: {install}")
    refuse_other_files(folder)
    for script in lesson_scripts():
        if not notebook_of(script).exists():
            raise ValueError(f"{script.name} has no notebook. Run `build {script.name[:2]}` first.")
    from sphinx.cmd.build import build_main

    from helpers.course.site.slides import deck, reveal_files

    (folder / SITE_MARK).touch()  # first, so that an interrupted build can be run again
    notebooks = _notebooks(recorded, folder.absolute() / "recordings")
    _write(reveal_files(), folder)
    for name, notebook in notebooks.items():
        _write(
            picture_files(name, notebook) | {f"slides/{name}.html": deck(name, notebook)}, folder
        )
    with TemporaryDirectory() as scratch:
        _write(site_sources(notebooks), source := Path(scratch, "source"))
        settings = Path(__file__).parent / "theme"
        options = ["--fail-on-warning", "--quiet", "-c", settings, "-d", Path(scratch, "cache")]
        (folder / BUILD_INFO).unlink(missing_ok=True)  # Sphinx warns of one that it cannot read
        failed = build_main([*map(str, options), str(source), str(folder)])
    if failed:
        raise ValueError("The site has the faults listed above.")
    return folder / "index.html"


def _notebooks(recorded: Sequence[Path], folder: Path) -> dict[str, NotebookNode]:
    """Every lesson. A recorded one comes from its fresh run, so that a page agrees with itself."""
    from helpers.course.site.recording import record_lesson

    folder.mkdir(exist_ok=True)
    notebooks = {script.stem: nbformat.read(notebook_of(script), 4) for script in lesson_scripts()}
    workers = Parallel(
        max(1, min(cpu_count(), len(recorded), _MOST_KERNELS)), return_as="generator"
    )
    runs = workers(delayed(record_lesson)(script, folder) for script in recorded)
    shown = tqdm(runs, "Recording explorers", len(recorded), unit="lesson", disable=not recorded)
    return notebooks | {script.stem: run for run, script in zip(shown, recorded, strict=True)}


def _write(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def site_sources(notebooks: dict[str, NotebookNode] | None = None) -> dict[str, bytes]:
    """What Sphinx reads. A lesson that is not in `notebooks` comes from its saved notebook."""
    files = manual_files()
    front = (ROOT / "README.md").read_text("utf-8")
    sections = {
        part.title: [f"notebooks/{lesson.script.stem}" for lesson in part.lessons]
        for part in course_parts()
    }
    notes = [name for name in files if name.startswith(TEACHING_NOTES)]
    manual = [name for name in files if name.endswith(".md") and name not in notes]
    sections |= {"Manual": sorted(manual, key=front.rfind), "Teaching notes": notes}
    for caption, pages in sections.items():
        front += "\n".join(
            ["\n```{toctree}", ":hidden:", f":caption: {json.dumps(caption)}", *pages, "```\n"]
        )
    files["index.md"] = front.encode()
    for script in lesson_scripts():
        notebook = (notebooks or {}).get(script.stem) or nbformat.read(notebook_of(script), 4)
        files[f"notebooks/{script.stem}.md"] = _lesson_page(script.stem, notebook).encode()
    return {
        name: _NOTEBOOK_LINK.sub(b".md", content) if name.endswith(".md") else content
        for name, content in files.items()
    }


def _lesson_page(name: str, notebook: NotebookNode) -> str:
    blocks = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # JupyterLab's anchors keep a heading's capitals, and Sphinx's do not.
            blocks.append(_ANCHOR.sub(lambda link: link[1] + link[2].lower(), cell.source))
        else:
            blocks.append(f"````python\n{cell.source}\n````")
            blocks += [f"````{{raw}} html\n{html}\n````" for html in outputs_html(name, cell)]
    here = (
        f'Read and move the sliders here, or <a href="../slides/{name}.html">open the slides</a>.'
    )
    blocks[0] = re.sub(RUN_ALL_FIRST, f"{here} The exercises need JupyterLab.", blocks[0])
    # The search puts a page first if its index entry matches, and the file's name is the subject.
    subject = name[3:].replace("_", " ")
    return "\n\n".join([f"```{{index}} ! {subject}\n```", *blocks])
