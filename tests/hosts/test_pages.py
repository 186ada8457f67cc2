from tests.hosts import pages


def test_the_hosts_page_says_what_the_hosts_describe():
    assert pages.PAGE.read_text() == pages.current(), "Run: python -m tests.hosts.pages"
