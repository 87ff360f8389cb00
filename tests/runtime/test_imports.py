CHECK = """
import sys, jsonschema
waited = "lark" not in sys.modules
formats = jsonschema.FormatChecker()
waited, [formats.conforms(text, "iri") for text in ("http://example.org/é", "no scheme")]
"""


async def test_the_grammar_that_was_put_off_still_works(lab):
    assert (await lab.evaluate(CHECK))["result"] == "(True, [True, False])"
