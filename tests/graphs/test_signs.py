"""A sign column without negative values."""

import pickle

import numpy as np
import pytest

from harary.core.errors import InputError
from harary.core.options.reading import ReadOptions
from harary.graphs.signs import range_of, require_signs
from views import warned


def path_of(values):
    return "source,target,sign\n" + "".join(f"{u},{u + 1},{value}\n" for u, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "option", "setting"),
    [
        ([0, 1, 1, 0], "sign-map", "0=-,1=+"),
        (["-0.0", 1], "sign-map", "0=-,1=+"),
        ([2, 1, 1], "sign-map", "1=-,2=+"),
        ([1, 2, 3, 4, 5], "threshold", "3"),
        ([2, 4, 5], "threshold", "3"),
        ([0, 3, 10], "threshold", "5"),
        ([0.03, 0.4, 0.8], "threshold", "0.5"),
        ([0.6, 0.7, 0.95], "threshold", "0.7"),
        ([3, 45.5, 97], "threshold", "50"),
        ([1, 2, 8, 30, 4000], "threshold", "8"),
        ([1, 1, 1, 7, 999], "threshold", "500"),
    ],
)
def test_the_suggestion_gives_both_signs(read_text, values, option, setting):
    graph = read_text(path_of(values))
    assert warned(graph, f"Give --{option} {setting} to")
    with pytest.raises(InputError) as stop:
        require_signs(pickle.loads(pickle.dumps(graph.origin)), graph.options)
    assert f"Give --{option} {setting} to" in str(stop.value)
    graph = read_text(path_of(values), **{option.replace("-", "_"): setting})
    require_signs(graph.origin, graph.options)
    assert set(graph.edges.sign.tolist()) == {-1, 1}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (path_of([1, 5]), {"threshold": 0}),
        (path_of([1, 5]), {"sign_map": "1=2"}),
        (path_of([0, 1]), {"zeros": "negative"}),
        (path_of([1, 1]), {}),
        (path_of([1, 5, -1e-300]), {}),
        ("1,2\n2,3\n", {}),
        ("MULTICUT\n0 1 0.5\n1 2 3\n", {}),
    ],
)
def test_what_goes_on(read_text, text, options):
    graph = read_text(text, **options)
    assert require_signs(graph.origin, ReadOptions.parse(graph.options.model_dump(mode="json"))) is None


@pytest.mark.parametrize("values", [[3, 1, 2], [-3, -1, -2], [-2, 0.5, -7, 4], [-0.0, 2], [-0.0, -1], [-0.0]])
def test_the_range_of_values(device, values):
    assert range_of(device.put(np.array(values, float)))[:2] == (min(values), max(values))
