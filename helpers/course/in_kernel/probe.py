"""Trying, while a lesson is built, what the site will later do with each cell."""

from helpers.course.in_kernel.marks import Marks
from helpers.course.in_kernel.states import needed_states
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.lifetime import on_page

_seen: set[Explorer] = set()


def probe(marks: Marks) -> None:
    """Print why the site could not record the cell above."""
    new = [one for one in on_page() - _seen if isinstance(one, Explorer)]
    _seen.update(new)
    if len(new) > 1:
        print("The site can record one explorer from a cell. Split this cell.")
    elif marks and not new:
        print("The marks states and stops belong on a cell that shows an explorer.")
    elif marks:
        try:
            needed_states(new[0], marks)
        except ValueError as error:
            print(error)
