import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def quick_garbage_collection():
    """statsmodels collects garbage at each call of Holm's method, and the keys make hundreds."""
    gc.freeze()
    yield
    gc.unfreeze()
