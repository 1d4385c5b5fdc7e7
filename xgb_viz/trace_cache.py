"""Caches for functions of a trace."""

import weakref
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from xgb_core.trace import Trace

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(size: int) -> Callable[[Function], Function]:
    """Like `lru_cache`, but it does not keep the trace alive. So the result must not refer to the trace."""

    def decorate(function: Function) -> Function:
        @lru_cache(size)
        def cached(trace: Callable[[], Trace], /, *args: Any, **options: Any) -> Any:
            return function(trace(), *args, **options)

        @wraps(function)
        def wrapper(trace: Trace, /, *args: Any, **options: Any) -> Any:
            return cached(weakref.ref(trace), *args, **options)

        return cast(Function, wrapper)

    return decorate


def kept_with_trace(function: Function) -> Function:
    """For a few small results, which last as long as the trace does, however many runs a class has open."""
    results: weakref.WeakKeyDictionary[Trace, dict[Any, Any]] = weakref.WeakKeyDictionary()

    @wraps(function)
    def wrapper(trace: Trace, /, *args: Any) -> Any:
        own = results.setdefault(trace, {})
        if args not in own:
            own[args] = function(trace, *args)
        return own[args]

    return cast(Function, wrapper)
