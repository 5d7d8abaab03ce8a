"""Where each released module is now. An old path imports the very same module as the new one."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each new folder, and the old modules that went there under their own last name.
_HOMES = {
    # from the first release
    "_core": "inputs results",
    "scores": "classifiers labelled labels",
    "evaluation": "auc confusion coverage little_bootstraps operating_points out_of_bag "
    "resampled_t",
    "sequences": "plan_search planning rate_bands rate_curves sequence trust votes "
    "tails.cautions tails.distribution tails.sampled_means tails.simulation",
    "sequences._tails": "tails.approximations tails.exact tails.lattice tails.spectra tails.tail "
    "tails.tilted_sums tails.tilting",
    "examples": "clinic d3f dice mnist training_study zero_detector",
    "explorers": "error_survey plots.error_picture",
    # from the second
    "_compat": "course.report explorers.upload",
    "course.copies": "course.copying course.editions course.resetting",
    "course.homework": "course.marking course.problem_sets",
    "course.in_kernel": "course.thinning",
    "course.site": "course.mathml course.outputs course.recording course.slides",
    "explorers.toolkit": "explorers.base explorers.controls explorers.lifetime explorers.readout "
    "explorers.still explorers.vector",
}
_RENAMED = {
    "helpers.explorers.writers": "helpers._compat.writers_explorer",
    "helpers.score_files": "helpers.scores.files",
    "helpers.sequence_results": "helpers.sequences.results",
    "helpers.tails": "helpers.sequences._tails",
}
MOVED = _RENAMED | {
    f"helpers.{old}": f"helpers.{home}.{old.split('.')[-1]}"
    for home, modules in _HOMES.items()
    for old in modules.split()
}


class OldPaths:
    """An import finder and loader for `sys.meta_path`."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever the loader has left in sys.modules.
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])


def old_attributes(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for a package, so that `helpers.auc` still works after `import helpers`."""

    def moved_module(name: str) -> ModuleType:
        if f"{package}.{name}" not in MOVED:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{name}")

    return moved_module
