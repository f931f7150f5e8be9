"""The order of a group, against Python's own integers."""

import math
from decimal import Decimal

import numpy as np
import pytest

from harary.algorithms.canonical.order_of_group import product
from harary.core.deadline import Deadline


@pytest.mark.parametrize("count", [0, 1, 5, 3000])
@pytest.mark.parametrize("largest", [2, 3, 4, 9, 49, 64, 121, 5000])
def test_the_product_of_factors_is_exact(count, largest):
    random = np.random.default_rng([count, largest])
    factors = np.r_[largest, random.integers(2, largest + 1, count)][:count]
    whole = math.prod(factors.tolist())
    twos = (whole & -whole).bit_length() - 1
    for halvings in {0, twos // 2, twos}:
        assert product(factors, halvings, Deadline(None)) == str(Decimal(whole >> halvings))
