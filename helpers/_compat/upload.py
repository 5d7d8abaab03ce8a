"""The upload button in earlier copies of lesson 13, with fields for `load_scores`' arguments.

Their analysis is in later cells, which a button cannot run or clear. It can only say when they are
out of date. Today's lesson names its file in the cell that analyses it, and needs no button.
"""

import io
import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from helpers.explorers.toolkit.lifetime import Shown, watch
from helpers.explorers.toolkit.readout import Readout
from helpers.scores.files import load_scores, sample_scores_path
from helpers.scores.labelled import LabelledScores

_MEMORY = ".score-upload.json"
_ADVICE = (
    "An upload is saved beside this notebook, and your choice is remembered there. Choosing a file "
    "empties the other fields. For the sample, empty the path.",
    # Jupyter's server drops a larger message before the kernel hears of it: we can only forewarn.
    "The button takes up to 100 MB (10 MB unless the course's own command started Jupyter). "
    "A larger file never arrives, and jams it until you run this cell again. Put such a file "
    "beside this notebook instead, and type its name as the path.",
)
_FIELDS = {
    "label": ("label=", "column, if not obvious"),
    "score": ("score=", "column, if not obvious"),
    "positive": ("positive=", "class, if not obvious"),
    "group": ("group=", "column, if cases come in groups"),
    "count": ("count=", "column, if a row is several cases"),
    "encoding": ("encoding=", "utf-8"),
}


class ScoreUpload(Shown):
    """`cases` holds the scores of the file chosen last in this folder, or else the sample's."""

    def __init__(self) -> None:
        self.button = widgets.FileUpload(description="Upload a CSV", layout={"width": "180px"})
        self.path = _field("or a path", "such as my_scores.csv, then Enter", "480px")
        self.fields = {name: _field(*words, "300px") for name, words in _FIELDS.items()}
        self.readout = Readout()
        self._folder = Path.cwd()
        self._unsaved: tuple[str, bytes] | None = None  # an upload that the folder would not take
        self._analysed = ""  # the name under which `cases` last gave scores
        self._is_remembered = True
        self._is_choosing = False
        self._text = widgets.HTML()
        rows = [[self.button, self.path], list(self.fields.values())]
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        super().__init__(widgets.VBox([*boxes, self._text]).add_class("score-upload"))
        self._recall()
        self._load()
        watch(self.button, self._received)
        watch(self.path, self._typed)
        for field in self.fields.values():
            watch(field, self._changed)

    @property
    def cases(self) -> LabelledScores:
        """The file as it is now. A refusal raises, so that no other file is analysed for it."""
        outcome = self._load(for_analysis=True)
        if isinstance(outcome, str):
            raise ValueError(outcome)
        return outcome

    def _received(self, change: dict[str, Any]) -> None:
        if not change["new"]:
            return
        name, content = Path(change["new"][0]["name"]).name, bytes(change["new"][0]["content"])
        self.button.value = ()  # or the same file, chosen again, would be no change
        try:
            saved = _save(self._folder, name, content)
        except OSError:
            self._choose("", unsaved=(name, content))
        else:
            self._choose(saved)

    def _typed(self, change: dict[str, Any]) -> None:
        if not self._is_choosing:
            self._choose(change["new"])

    def _choose(self, path: str, unsaved: tuple[str, bytes] | None = None) -> None:
        self._is_choosing = True
        self._unsaved, self.path.value = unsaved, path
        for field in self.fields.values():
            field.value = ""
        self._is_choosing = False
        self._changed()

    def _changed(self, change: object = None) -> None:
        if not self._is_choosing:
            self._remember()
            self._load()

    def _boxes(self) -> dict[str, widgets.Text]:
        return {"path": self.path, **self.fields}

    def _remember(self) -> None:
        choice = {name: box.value for name, box in self._boxes().items()}
        self._is_remembered = False
        with suppress(OSError):
            (self._folder / _MEMORY).write_text(json.dumps({} if self._unsaved else choice))
            self._is_remembered = not self._unsaved

    def _recall(self) -> None:
        with suppress(OSError, ValueError):
            choice = json.loads((self._folder / _MEMORY).read_bytes())
            for name, box in self._boxes().items():
                box.value = str(choice.get(name, "")) if isinstance(choice, dict) else ""

    def _source(self) -> tuple[str, Path | io.BytesIO]:
        # Windows copies a path with quotation marks round it.
        if typed := self.path.value.strip().strip('"'):
            return typed, self._folder / os.path.expanduser(typed)
        if self._unsaved:
            stream = io.BytesIO(self._unsaved[1])
            stream.name = self._unsaved[0]  # whose ending says if it is compressed
            return stream.name, stream
        return "The sample file", sample_scores_path()

    def _load(self, for_analysis: bool = False) -> LabelledScores | str:
        """The scores, or why there are none. The readout says the same."""
        name, source = self._source()
        options = {key: text for key, box in self.fields.items() if (text := box.value.strip())}
        outcome: LabelledScores | str = f"{name} has not been read to its end. Choose it again."
        self._show(Readout([f"Reading {name}…"]))
        try:
            outcome = load_scores(source, **options)
        except ValueError as error:
            outcome = f"{name} was not loaded. {error}"
        finally:
            self._show(self._account(name, outcome, for_analysis))
        return outcome

    def _account(self, name: str, outcome: LabelledScores | str, for_analysis: bool) -> Readout:
        is_refused = isinstance(outcome, str)
        lines = [] if is_refused else f"{name} has {outcome}".splitlines()
        warnings = [str(outcome)] if is_refused else []
        if for_analysis and not is_refused:
            self._analysed = name
        elif self._analysed:
            warnings.append(
                f"The results below are out of date: they are from an earlier reading "
                f"({self._analysed}). Once your file is loaded, run all the cells below this one."
            )
        if not self._is_remembered:
            warnings.append(
                "This folder cannot be written to, so running this cell again loses your choice. "
                "Run only the cells below it."
            )
        return Readout([*lines, *_ADVICE], warnings=warnings)

    def _show(self, readout: Readout) -> None:
        self.readout, self._text.value = readout, readout.html()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = self.widget._repr_mimebundle_(**options)
        return bundle | {"text/plain": "An upload button. Run this cell in JupyterLab to see it."}


def _save(folder: Path, name: str, content: bytes) -> str:
    """The name under which `content` now lies in `folder`. No file there is ever replaced."""
    stem, dot, endings = name.partition(".")
    for number in count(1):
        target = folder / (name if number == 1 else f"{stem}-{number}{dot}{endings}")
        if not os.path.lexists(target):
            break
        if target.is_file() and target.read_bytes() == content:
            return target.name
    stream = target.open("xb")
    try:
        with stream:
            stream.write(content)
    except OSError:
        target.unlink()  # half a file would load tomorrow as if it were whole
        raise
    return target.name


def _field(label: str, hint: str, width: str) -> widgets.Text:
    return widgets.Text(
        description=label,
        placeholder=hint,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": width, "margin": "2px 6px"},
    )
