import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tezgah_core.sdk import documents

NAMES = st.sampled_from(["a", "b", "hooks", "ç", "http://x", ""])
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.sampled_from(["// no", "/* no */", 'a"b', "ğ", ",]}"])
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)
GAPS = ["", "", " ", "\n", "\n  ", "\n\t", "\n\n", " // note\n", "//, }  \n ", "/* a // b */", "/*\n*/ "]


@st.composite
def written(draw):
    """Data, and one of the ways in which a person may have written it."""

    def gap():
        return draw(st.sampled_from(GAPS))

    def spell(value):
        if isinstance(value, dict):
            ends, parts = (
                "{}",
                [f"{json.dumps(key)}{gap()}:{gap()}{spell(item)}" for key, item in value.items()],
            )
        elif isinstance(value, list):
            ends, parts = "[]", [spell(item) for item in value]
        else:
            return json.dumps(value, ensure_ascii=False)
        comma = "," if parts and draw(st.booleans()) else ""
        return ends[0] + ",".join(gap() + part + gap() for part in parts) + comma + gap() + ends[1]

    data = draw(st.dictionaries(NAMES, VALUES, max_size=4))
    text = draw(st.sampled_from(["", "\ufeff"])) + gap() + spell(data) + gap()
    return data, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()


def places(value, key=()):
    yield key, value
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, item in items:
        yield from places(item, (*key, name))


@settings(max_examples=200)
@given(written(), VALUES)
def test_each_edit_does_what_it_says_and_has_an_exact_inverse(case, new):
    data, document = case
    assert documents.load(document) == data
    for key, value in places(data):
        if isinstance(value, dict):
            added = documents.put(document, (*key, "new", "deep"), new)
            assert documents.get(added, key) == {**value, "new": {"deep": new}}
            assert documents.put(added, (*key, "new", "deep"), new) == added
            assert (
                documents.remove(added, documents.first_missing(document, (*key, "new", "deep"))) == document
            )
        if isinstance(value, list):
            added = documents.append(document, key, new)
            assert documents.get(added, key) == [*value, new]
            assert documents.remove(added, (*key, len(value))) == document
        if key:
            replaced = documents.put(document, key, new)
            assert documents.get(replaced, key) == new
            assert documents.put(replaced, key, documents.source(document, key)) == document


@settings(max_examples=200)
@given(written())
def test_removing_any_entry_keeps_the_others(case):
    data, document = case
    for key, _ in list(places(data))[1:]:
        expected = documents.get(document, key[:-1])
        del expected[key[-1]]
        assert documents.get(documents.remove(document, key), key[:-1]) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b'{\n  "k": [\n    1\n  ]\n}\n'),
        (b'{"a": 1}', b'{"a": 1, "k": [1]}'),
        (b'{\r\n\t"a": 1 // why\r\n}', b'{\r\n\t"a": 1, // why\r\n\t"k": [\r\n\t\t1\r\n\t]\r\n}'),
        (b'{\n    "a": 1,\n}\n', b'{\n    "a": 1,\n    "k": [\n        1\n    ],\n}\n'),
        (b'{\n  "k": []\n}', b'{\n  "k": [\n    1\n  ]\n}'),
        (b'{"a": "caf\xe9"}', b'{"a": "caf\xe9", "k": [1]}'),
    ],
)
def test_a_new_entry_follows_the_style_of_the_file(before, after):
    assert documents.append(before, ("k",), 1) == after


def test_a_comment_beside_a_removed_entry_stays():
    assert b"// mine" in documents.remove(b'{\n  // mine\n  "a": 1,\n  "b": 2\n}', ("a",))


def test_of_two_equal_keys_the_last_is_the_one_that_counts():
    assert documents.put(b'{"a": 1, "a": 2}', ("a",), 3) == b'{"a": 1, "a": 3}'


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (b'{\n"a": 1\n"b": 2}', "line 3: expecting `,` or `}`"),
        (b'{\n"a": ', "line 2: expecting value"),
        (b"{\na: 1}", "line 2: expecting a key"),
        (b"{}\n{}", "line 2: there is text after"),
        (b"{\n/* open", "line 2"),
        (b"[" * 5000, "nested"),
        (b'{\n"hooks": null}', "line 2: `hooks` is not an object"),
        (b'{"hooks": {"Stop": {}}}', "line 1: `hooks.Stop` is not a list"),
        (b"[]", "the document is not an object"),
    ],
)
def test_a_broken_file_is_named_by_its_line(document, message):
    with pytest.raises(ValueError, match=message):
        documents.append(document, ("hooks", "Stop"), 1)
