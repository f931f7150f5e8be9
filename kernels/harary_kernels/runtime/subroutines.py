"""Compiles a kernel that another kernel calls as a mere part of its caller.

Numba makes each function callable from Python: it adds wrappers, links in all that the function calls,
optimises the whole and generates machine code. So a function at depth d goes through LLVM d + 1 times, and
again for each constant that it is called with. Here only a function that Python calls does.
"""

import gc
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from numba.core import codegen, compiler, registry, types
from numba.core.typing.templates import AbstractTemplate

from .clock import SEARCH_CLOCK
from .compiling import announce_compiling


class _Unfinished(codegen.JITCodeLibrary):
    """LLVM code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Flags(compiler.Flags):
    """Numba compiles its own `min` or `zeros` anew for each set of flags, and compares sets very often.

    Those of kernels differ in only one way that matters there.
    """

    __slots__ = ()

    def __hash__(self) -> int:
        return hash(self.nrt)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Flags) and self.nrt == other.nrt


class _Compiler(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.flags = _Flags(self.state.flags)

    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects. They are searched for garbage once, afterwards."""
        announce_compiling()
        collects = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collects:
                gc.enable()


class Kernel(registry.CPUDispatcher):
    """What `numba.njit` returns, except that other kernels see its subroutines."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, {}, options | {"no_cfunc_wrapper": True}, _Compiler)

    @SEARCH_CLOCK.stopped()
    def compile(self, signature: Any) -> Any:
        """Numba calls this at the first call with new types, to load the kernel or else to compile it."""
        return super().compile(signature)

    @cached_property
    def _numba_type_(self) -> Any:
        kernel, subroutine = self, cache(self._subroutine)

        class Call(AbstractTemplate):
            key = kernel

            def generic(self, arguments: Any, keywords: Any) -> Any:
                parameters, folded = kernel.fold_argument_types(arguments, keywords)
                return subroutine(tuple(folded)).signature.replace(pysig=parameters)

            def get_impl_key(self, signature: Any) -> Any:
                return subroutine(signature.args).fndesc

        return types.Function(Call)

    def _subroutine(self, arguments: tuple[Any, ...]) -> Any:
        flags = self.targetdescr.options.parse_as_flags(compiler.Flags(), self.targetoptions)
        flags.no_compile = flags.no_cpython_wrapper = True
        library = _Unfinished(self.targetctx.codegen(), self.__name__)
        compiled = compiler.compile_extra(
            self.typingctx, self.targetctx, self.py_func, arguments, None, flags, {}, library, _Compiler
        )
        self.targetctx.insert_user_function(compiled.fndesc, compiled.fndesc, [library])
        return compiled
