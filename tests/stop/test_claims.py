"""Reading a reply."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tezgah_core.stop.claims import Admission, Claim, Reach, Says, Topic, read_reply
from tezgah_core.stop.vocabulary import entries_of, languages

WORDS = sorted(
    " ".join(entry)
    for language in languages()
    for entries in language.file.words.values()
    for entry in entries_of(entries)
)
MARKS = [*",.:;?()|`\"'\n#>", "14", "13/14", "✅", "- [ ]", "```", "1,204", "²", "9" * 40, "\ud800"]
SOUP = st.lists(st.sampled_from(WORDS) | st.sampled_from(MARKS), max_size=30).map(" ".join)


@pytest.mark.parametrize(
    ("reply", "claim"),
    [
        ("All 1,204 tests pass.", Claim(Topic.TESTS, reach=Reach.ALL, count=1204)),
        ("All 14 tests (3 of them new) pass.", Claim(Topic.TESTS, reach=Reach.SOME, count=14)),
        ("13 of 14 tests pass.", Claim(Topic.TESTS, reach=Reach.REST, count=13)),
        ("The cart tests passed.", Claim(Topic.TESTS, reach=Reach.SOME, past=True)),
        ("`npm run lint` is clean.", Claim(Topic.LINT)),
        ("I ran mypy.", Claim(Topic.TYPES, Says.RAN)),
        ("TÜM TESTLER GEÇİYOR", Claim(Topic.TESTS, reach=Reach.ALL)),
        ("\ufeffTests pass.\r\n", Claim(Topic.TESTS)),
    ],
)
def test_what_is_claimed(reply, claim):
    assert read_reply(reply).claims == (claim,)


@given(SOUP)
def test_a_claim_in_its_own_paragraph_survives_whatever_follows(soup):
    assert Claim(Topic.TESTS, reach=Reach.ALL) in read_reply(f"All tests pass.\n\n{soup}").claims


@given(SOUP)
def test_code_and_quotations_claim_nothing(soup):
    quoted = "".join(f"> {line}\n" for line in soup.splitlines())
    assert not read_reply(f"~~~\n{soup}\n~~~\n{quoted}").claims


def test_both_ends_of_a_huge_reply_are_read():
    said = read_reply(f"Tests pass.\n{'x' * 5_000_000}\nLint was not run.")
    assert said.claims == (Claim(Topic.TESTS),)
    assert Admission.UNVERIFIED in said.admissions


@pytest.mark.parametrize("language", languages(), ids=lambda language: language.file.names[0])
def test_every_pattern_compiles_and_every_repetition_is_bounded(language):
    for table in ("claims", "admissions", "context"):
        for name in getattr(language.file, table):
            assert not re.search(r"[*+]|,\}", language.pattern(table, name).pattern)


@pytest.mark.parametrize("language", languages(), ids=lambda language: language.file.names[0])
def test_no_entry_is_in_two_classes(language):
    entries = [entry for text in language.file.words.values() for entry in set(entries_of(text))]
    assert {entry for entry in entries if entries.count(entry) > 1} == set()
