"""Invented stories that try the explorer and the report: markup, scripts, time zones, copies and conflicts."""

import html

MARKUP = "<img src=x onerror=document.title=1>"
ODD_ID = f"odd #1/&%+={MARKUP}"
ODD_SENTENCE = "The keeper of the Norrow lighthouse said that the lamp had burned for ninety years."
JAPANESE = (
    "県は14日、大雨で北川の堤防が決壊したと発表した。\n住民400人が学校に避難した。\n復旧工事は来月始まる見通しだ。"
)

# Reading takes tags out of an article. One that quotes a tag keeps it as text.
_QUOTED = html.escape(MARKUP)
_ODD_ARTICLE = {
    "title": _QUOTED,
    "url": "javascript:document.title=1",
    "text": f"<p>The Norrow lighthouse 🌊🌊🌊 went dark on Friday after {_QUOTED} a storm broke its lamp. "
    f"{ODD_SENTENCE}</p>",
}
_FERRY = (
    "At least {} people died when a ferry capsized off Tolvay Island on Sunday, the coast guard said.\n\n"
    "Rescue boats from three harbours searched the channel through the night in winds of up to 50 knots.\n\n"
    "Survivors were taken to a school gymnasium in Port Ansel, where volunteers handed out blankets and soup.\n\n"
    "The operator, Tolvay Lines, has suspended all crossings until its other two vessels have been examined.\n\n"
    "The harbour master, Odile Lefèvre, said that the ferry had sailed despite a gale warning."
)
_INQUIRY = (
    "The transport ministry opened an inquiry on Tuesday into the ferry that capsized off Tolvay Island.\n\n"
    "Investigators will question the crew of Tolvay Lines in Port Ansel, and the coast guard will raise the wreck."
)
_FIRE = (
    "A fire at the Dunmere paper mill injured {} workers on Thursday, the fire service said.\n\n"
    "Crews from four stations fought the flames in the drying hall until the late afternoon.\n\n"
    "The mill employs most of the town and will stay shut until engineers have checked its roof.\n\n"
    "Smoke closed the coast road and two schools sent their pupils home."
)
_ARABIC = (
    "Zentra أعلنت يوم الاثنين عن افتتاح مصنع جديد للبطاريات في مدينة الساحل.\n\nوقالت الشركة إن المصنع سيوفر ألف وظيفة."
)


def _article(title, source, date, text, path="report"):
    url = f"https://{source.lower().replace(' ', '')}.example/{path}"
    return {"title": title, "source": source, "date": date, "text": text, "url": url}


STORIES = [
    {"id": ODD_ID, "documents": [_ODD_ARTICLE, _ODD_ARTICLE]},
    {"id": "tei", "documents": [JAPANESE]},
    {"id": "zentra", "documents": [_article("Zentra تفتتح مصنعا للبطاريات", "Sahel", "2027-01-11T09:00:00Z", _ARABIC)]},
    {
        "id": "ferry",
        "documents": [
            _article("Ferry capsizes off Tolvay", "Ansel Courier", "2027-01-03T21:30:00-05:00", _FERRY.format(14)),
            _article("Nine dead at sea", "Ansel Courier", "2027-01-03T15:00:00-05:00", _FERRY.format(9)),
            _article("Inquiry into Tolvay ferry", "Island Post", "2027-01-05T10:00:00-05:00", _INQUIRY),
        ],
    },
    {
        "id": "mill",
        "documents": [
            _article("Fire at Dunmere mill", "Dunmere Star", "2027-01-07T12:00:00Z", _FIRE.format(6)),
            _article("Dunmere mill burns", "Island Post", "2027-01-07T12:00:00Z", _FIRE.format(11)),
        ],
    },
    {"id": "nothing-left", "documents": ["* * *"]},
]
