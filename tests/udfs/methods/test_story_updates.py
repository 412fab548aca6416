import pytest

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.methods.update import update_of
from mdsum_udfs.settings import Settings

EARLIER = (
    "At least 14 people died when a ferry capsized off Tolvay Island on Sunday, the coast guard said. "
    "The ferry was carrying 84 passengers from Port Ansel. The operator was warned of the gale."
)
NEWS = "Police arrested the captain, Ivo Brandt, on suspicion of manslaughter."


def update(text):
    story = Cluster("ferry", (Document("old", EARLIER, date="2027-03-01"), Document("new", text, date="2027-03-02")))
    sentences = update_of(story, {"new"}, [EARLIER], Settings())
    assert all(each.doc_id == "new" and text[each.start : each.end] == each.text for each in sentences)
    return [each.text for each in sentences]


@pytest.mark.parametrize(
    "text",
    [
        EARLIER,
        EARLIER + " Sign up for our newsletter.",
        "A ferry from Port Ansel with 84 passengers capsized off Tolvay Island. The coast guard said that 14 died.",
        "The coast guard said on Monday that at least 14 people were dead after the ferry capsized off Tolvay Island.",
    ],
)
def test_a_copy_or_a_retelling_adds_nothing(text):
    assert update(text) == []


def test_only_the_new_sentence_is_told():
    assert update(f"{EARLIER} {NEWS}") == [NEWS]


@pytest.mark.parametrize(("before", "after"), [("14", "9"), ("was warned", "was not warned"), ("Ansel", "Hale")])
def test_a_correction_is_news(before, after):
    [sentence] = update(EARLIER.replace(before, after))
    assert after in sentence


def test_news_in_common_words_is_told():
    text = "The coast guard called off its search for five passengers of the ferry off Tolvay Island on Wednesday."
    assert update(text) == [text]


def test_news_that_two_sentences_bring_is_told_once():
    assert len(update(f"{EARLIER} {NEWS} The captain, Ivo Brandt, was arrested on suspicion of manslaughter.")) == 1
