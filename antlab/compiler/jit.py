"""The one place that calls Numba's compiler and minds its disk cache."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import types
from numba.core import ir
from numba.core.caching import FunctionCache
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites

Function = TypeVar("Function", bound=Callable[..., Any])


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """No kernel counts from an array's end, but Numba would test for that on every access."""

    _name = "antlab_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                is_tuple = isinstance(index, types.BaseTuple)
                index = types.UniTuple(types.uintp, len(index)) if is_tuple else types.uintp
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, index, *value))
        return True


class _Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_UnsignedIndices, NopythonRewrites)
        pipeline.finalize()
        return [pipeline]


# With no runtime there are no reference counts, which otherwise cost an atomic operation each
# time an array is passed on.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": _Compiler,
}


def _cache_folder() -> Path:
    """Numba looks only at a kernel's own file, so the folder is named after all the sources."""
    package = Path(__file__).parent.parent
    # The processor too: a cluster's machines may share a home, and race to fill one folder.
    target = numba.__version__, sys.version, numba.config.BOUNDSCHECK, get_host_cpu_features()
    digest = hashlib.sha256(repr(target).encode())
    sources = [
        p for part in ("compiler", "gp", "problems/ant") for p in package.glob(f"{part}/*.py")
    ]
    for source in [*sorted(sources), package / "limits.py"]:
        digest.update(source.read_bytes())
    root = os.environ.get("ANTLAB_CACHE") or platformdirs.user_cache_dir("antlab")
    return Path(root).absolute() / digest.hexdigest()[:16]


CACHE_FOLDER = _cache_folder()
_listeners: list[Callable[[], object]] = []


def when_compiling(listener: Callable[[], object]) -> None:
    """Set what is called, from any thread, each time that a kernel is not in the cache."""
    _listeners[:] = [listener]


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache that is damaged or cannot be written only costs a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            loaded = super().load_overload(signature, context)
        except Exception:
            loaded = None
            with contextlib.suppress(OSError):
                self.flush()
        for listener in _listeners if loaded is None else ():
            listener()
        return loaded

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, result)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and runs without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        cache = _ForgivingCache(function)
        # Where our folder is not writable Numba picks another, which would not follow the sources.
        if Path(cache.cache_path).is_relative_to(CACHE_FOLDER):
            dispatcher._cache = cache
    except RuntimeError:
        pass
    finally:
        numba.config.CACHE_DIR = users_folder
    return cast(Function, dispatcher)


def routine(function: Function, **options: bool) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS, **options)(function))


def inline(function: Function) -> Function:
    """Compile a small or hot routine into each of its callers."""
    return routine(function, forceinline=True)
