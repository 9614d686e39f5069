import pytest

from tests.normalizer.posts import DICTIONARY, SETTINGS
from unslang import Normalizer


@pytest.fixture(scope="module", params=SETTINGS, ids=["default", "mask", "strip", "words"])
def configured(request):
    return Normalizer(request.param, DICTIONARY)
