"""Turns a function and its arguments into the text that nodes run."""

from __future__ import annotations
import __future__

import ast
import builtins
import inspect
import math
import symtable
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

_DEEPEST_JSON = 20
_CALLER_OF_TRAIN = 6


def function_code(func: Callable[..., Any], arguments: Mapping[str, Any] | None) -> dict[str, Any]:
    if not inspect.isfunction(func) or func.__name__ == "<lambda>":
        raise ValueError(f"func must be a function that was defined with def, but it is {func!r}")
    if inspect.isgeneratorfunction(func) or inspect.isasyncgenfunction(func):
        raise ValueError(f"{func.__name__} is a generator, so calling it would run nothing")
    source = _source_of(func)
    name = inspect.unwrap(func).__code__.co_name
    _warn_of_outer_names(source, name)
    try:
        inspect.signature(func).bind(**(arguments or {}))
    except TypeError as error:
        raise ValueError(f"func_args do not fit {name}: {error}") from None
    if arguments is None or _survives_json(arguments):
        return {"source": source, "function": name, "func_args": arguments}
    call = f"\n\ndef call_{name}():\n    return {name}(**{_literal(arguments)})\n"
    return {"source": source + call, "function": f"call_{name}"}


def _source_of(func: Callable[..., Any]) -> str:
    try:
        source = inspect.getsource(func)
    except OSError:
        raise ValueError(
            f"the source of {func.__name__} cannot be found; define it in a file or a notebook"
        ) from None
    if source[0].isspace():
        source = _unindented(source)
    if func.__code__.co_flags & __future__.annotations.compiler_flag:
        source = "from __future__ import annotations\n" + source
    return source


def _unindented(source: str) -> str:
    """Dedenting would change a string of several lines, so then the indentation stays."""
    wrapped = "if True:\n" + source
    dedented = textwrap.dedent(source)
    block = ast.parse(wrapped).body[0]
    assert isinstance(block, ast.If)
    is_same = not dedented[0].isspace() and (
        ast.dump(ast.parse(dedented).body[0]) == ast.dump(block.body[0])
    )
    return dedented if is_same else wrapped


def _warn_of_outer_names(source: str, name: str) -> None:
    try:
        symbols = list(_global_symbols(symtable.symtable(source, name, "exec")))
    except SyntaxError as error:
        raise ValueError(f"{name} cannot run apart from its surroundings: {error.msg}") from None
    own = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    used = {s.get_name() for s in symbols if s.is_referenced()}
    outer = sorted(n for n in used - own - vars(builtins).keys() if not n.startswith("__"))
    if outer:
        warnings.warn(
            f"{name} uses {', '.join(outer)} from outside itself, but only its own source travels "
            "to the nodes; import or define them inside it, or pass them in func_args",
            stacklevel=_CALLER_OF_TRAIN,
        )


def _global_symbols(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _global_symbols(inner)


def _survives_json(value: object, depth: int = 0) -> bool:
    if depth > _DEEPEST_JSON:
        return False
    if type(value) is dict:
        return all(type(key) is str for key in value) and _survives_json(
            [*value, *value.values()], depth
        )
    if type(value) is list:
        return all(_survives_json(item, depth + 1) for item in value)
    if type(value) is float:
        return math.isfinite(value)
    if type(value) is str:
        return value == value.encode(errors="ignore").decode()
    return value is None or type(value) in (bool, int)


def _literal(value: object) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [_literal(item) for item in value]
        if isinstance(value, list):
            return f"[{', '.join(items)}]"
        if isinstance(value, tuple):
            return f"({''.join(item + ', ' for item in items)})"
        return f"{type(value).__name__}([{', '.join(sorted(items))}])"
    if type(value) is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, complex, str, bytes):
        return repr(value)
    raise ValueError(
        f"func_args holds a {type(value).__name__}, but only Python's literals travel to the "
        "nodes: numbers, strings, bytes, None, and lists, tuples, sets and dicts of them"
    )
