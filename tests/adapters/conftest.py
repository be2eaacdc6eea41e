from functools import cache

import pytest
from support import library

import rulekit


@cache
def interpreted(name):
    return rulekit.load(name, backend="interpreter")


@pytest.fixture(params=library())
def bundled(request):
    return interpreted(request.param)


@pytest.fixture
def load():
    return interpreted
