"""Arguments that have been renamed since a release."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])


def old_keywords(**renamed: str) -> Callable[[_Function], _Function]:
    """Let a function take each old keyword, given as old="new", in place of the new one."""

    def decorate(function: _Function) -> Any:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            for old in renamed.keys() & keywords.keys():
                if renamed[old] in keywords:
                    raise ValueError(f"{old}= is the old name of {renamed[old]}=. Give only one.")
                keywords[renamed[old]] = keywords.pop(old)
            return function(*arguments, **keywords)

        vars(call)["old_keywords"] = renamed
        return call

    return decorate
