import pytest
from attrs import frozen

from tezgah_core.sdk.codec import ShapeError, structure
from tezgah_core.sdk.verdicts import Decision


@frozen
class Sample:
    name: str = ""
    on: bool = False
    globs: tuple[str, ...] = ()
    decision: Decision = Decision.PASS


def test_data_of_the_right_shape_is_read():
    data = {"name": "a", "on": True, "globs": ["b"], "decision": "deny", "other": 1}
    assert structure(data, Sample) == Sample("a", True, ("b",), Decision.DENY)
    assert structure(data, Sample).decision is Decision.DENY


@pytest.mark.parametrize(
    ("key", "value"),
    [("name", None), ("name", 7), ("on", "false"), ("globs", "src"), ("globs", [1]), ("decision", "no")],
)
def test_nothing_is_coerced_and_the_key_is_named(key, value):
    with pytest.raises(ShapeError, match=key):
        structure({key: value}, Sample)
