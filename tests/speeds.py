"""The three speeds of the suite: --quick, the default, and --everything."""

import gc
import os


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out notebooks and slow tests")
    parser.addoption("--everything", action="store_true", help="add the tests marked ci")


def pytest_configure(config):
    if config.getoption("numprocesses", None):
        # Workers and their kernels inherit this. Threads of their own would only compete.
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    # Each explorer collects garbage, and so does each call of statsmodels' Holm's method. They
    # need not search the imported modules and the thousands of collected tests every time.
    gc.collect()
    gc.freeze()


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if item.get_closest_marker("ci"):
            everything = config.getoption("everything") or os.environ.get("CI")
            return everything and not config.getoption("quick")
        trains_a_network = "d3f" in getattr(item, "fixturenames", ())
        is_slow = (
            trains_a_network or item.path.suffix == ".ipynb" or item.get_closest_marker("slow")
        )
        return not (is_slow and config.getoption("quick"))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
