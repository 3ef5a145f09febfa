"""What nodes get of a function, run here without a service."""

import functools
import math
from typing import Any

import numpy as np
import pytest

from boostyard import CommandTrainer, CustomTrainer, TrainerClient, options
from boostyard._function import function_code


def run(func: Any, arguments: Any = None) -> Any:
    code = function_code(func, arguments)
    names: dict[str, Any] = {}
    exec(code["source"], names)
    return names[code["function"]](**(code.get("func_args") or {}))


def echo(value: object) -> object:
    return value


def test_an_indented_function_keeps_its_strings() -> None:
    def indented() -> str:
        return """a
          b
        """

    def unindented() -> str:
        return """a
b"""

    assert run(indented) == indented()
    assert run(unindented) == unindented()


@pytest.mark.parametrize(
    "value",
    [(1,), {1: "a"}, {"a": [(), {2, 3}]}, set(), b"\0", -math.inf, "\ud800", 1j, [1.0, None, "é"]],
)
def test_arguments_keep_their_types(value: object) -> None:
    assert repr(run(echo, {"value": value})) == repr(value)


def test_numpy_numbers_become_plain_ones() -> None:
    assert repr(run(echo, {"value": [np.int64(3), np.float32(0.5)]})) == "[3, 0.5]"


def test_names_that_do_not_travel_are_warned_of() -> None:
    rounds = 3

    def leaky() -> None:
        import os

        print(os.name, [np.ones(rounds) for _ in range(2)], leaky, __name__)

    with pytest.warns(UserWarning, match="leaky uses np, rounds from outside"):
        function_code(leaky, None)


def generator() -> Any:
    yield


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"trainer": CustomTrainer(lambda: 1)}, "defined with def"),
        ({"trainer": CustomTrainer(functools.partial(echo, 1))}, "defined with def"),
        ({"trainer": CustomTrainer(generator)}, "would run nothing"),
        ({"trainer": CustomTrainer(echo, {"valu": 1})}, "func_args do not fit"),
        ({"trainer": CustomTrainer(echo, {"value": np.ones(2)})}, "holds a ndarray"),
        ({"trainer": CustomTrainer(echo, {"value": 1}, image="a/b")}, "packages_to_install"),
        ({"trainer": CommandTrainer("ls -l")}, "one string"),
        ({"trainer": CommandTrainer(["ls"], resources_per_node={"tpu": 1})}, "no resource 'tpu'"),
        ({"trainer": CommandTrainer(["ls"]), "runtime": "hist"}, "cannot run this trainer"),
        ({"options": [options.Name("a")]}, "nothing to run"),
        ({"options": ["a"]}, "not one of boostyard.options"),
        ({"initializer": CommandTrainer(["ls"])}, "no initializers"),
    ],
)
def test_mistakes_are_refused_before_anything_is_sent(arguments: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        TrainerClient().train(**arguments)
