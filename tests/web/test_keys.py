from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.web import keys
from panel_live_server.web.keys import Keys


def test_a_link_key_holds_for_one_snippet_until_the_token_changes():
    key = Keys("secret", "token").make("link", "a")
    assert Keys("secret", "token").kind_of(key, "a") == "link"
    assert Keys("secret", "token").kind_of(key, "b") is None
    assert Keys("secret", "other").kind_of(key, "a") is None


def test_a_frame_key_expires(monkeypatch):
    own = Keys("secret", "token")
    assert own.kind_of(own.make("frame", "a"), "a") == "frame"
    monkeypatch.setattr(keys, "SHORT_LIFETIME", -1)
    assert own.kind_of(own.make("frame", "a"), "a") is None


@given(st.text())
def test_no_other_text_is_a_key(text):
    own = Keys("secret", "token")
    assert own.kind_of(text, "a") is None
    assert own.kind_of(text + "x" + own.make("frame", "a"), "a") is None
