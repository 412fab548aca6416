"""Invented news on which an encoder's cosines are measured."""

from typing import NamedTuple


class Event(NamedTuple):
    headline: str
    sentence: str
    paraphrase: str  # of the sentence
    opening: str  # of another outlet's article


EVENTS = (
    Event(
        "Thousands flee as Tessel river bursts its banks",
        "More than 4,000 people were evacuated from Orlow on Monday after the Tessel river overflowed.",
        "Over 4,000 residents had to leave Orlow on Monday when the Tessel river burst its banks.",
        "ORLOW — Rescue crews in boats went from house to house overnight as floodwater covered the old town. Three "
        "days of rain have pushed the Tessel to its highest level since 1952, and forecasters expect more on Friday.",
    ),
    Event(
        "Central bank lifts rates to 4.5% as prices keep climbing",
        "The central bank raised its main interest rate by half a point, citing stubborn inflation.",
        "Pointing to persistent inflation, the central bank increased its key rate by half a percentage point.",
        "Mortgages are about to cost more. Policymakers voted seven to two on Thursday for a fifth straight rise in "
        'borrowing costs, and governor Ilse Maren warned that "the job is not done" while wages grow so quickly.',
    ),
    Event(
        "Late Okafor header wins the cup for Harbour City",
        "Harbour City beat Redfield 2-1 in the cup final thanks to a header in stoppage time.",
        "A stoppage-time header gave Harbour City a 2-1 victory over Redfield in the cup final.",
        "Daniel Okafor had not scored since November. On Saturday, in front of 60,000 fans, the defender rose above "
        "Redfield's back line to end his club's 31-year wait for a trophy.",
    ),
    Event(
        "Man charged with murder over Pine Street stabbing",
        "Police said a 34-year-old man was arrested in connection with the fatal stabbing of a shopkeeper.",
        "A man, 34, has been detained over the stabbing death of a shop owner, according to police.",
        "Flowers lay outside a grocery on Pine Street on Wednesday, where Tomas Reyl, 58, was killed with a knife as "
        "he closed up. A suspect is due in court tomorrow. Detectives have asked witnesses to come forward.",
    ),
    Event(
        "Prime minister quits after coalition collapses",
        "Prime Minister Anna Veld announced her resignation after losing a confidence vote in parliament.",
        "Having lost a vote of confidence in parliament, Prime Minister Anna Veld said she would step down.",
        "The country is heading for its third election in four years. The junior partner in Anna Veld's government "
        "walked out on Tuesday in a dispute over pensions, and sided with the opposition hours later.",
    ),
    Event(
        "New pill slows Alzheimer's, trial finds",
        "The drug slowed memory loss by 30 percent in patients with early Alzheimer's disease, researchers reported.",
        "Researchers said the medicine cut the pace of memory decline by 30% in people with early-stage Alzheimer's.",
        "(Medical Wire) - Families facing dementia got rare good news this week. In a study of 1,800 volunteers, those "
        "who took a daily tablet stayed independent for longer, though some doctors worry about side effects.",
    ),
    Event(
        "Singer Lila Marsh dies at 81",
        "Lila Marsh, the soul singer behind a string of hits in the 1970s, has died at her home aged 81.",
        "Soul star Lila Marsh, who had a run of 1970s hits, passed away at home at the age of 81.",
        'She began in a church choir and went on to sell 40 million records. "There will never be another voice like '
        'it," her daughter wrote on Sunday, as musicians around the world paid tribute to Marsh.',
    ),
    Event(
        "Hackers steal data of 12 million Nuvia customers",
        "Nuvia admitted that hackers had obtained the passwords and addresses of 12 million users.",
        "The addresses and passwords of 12 million users were taken by hackers, Nuvia has acknowledged.",
        "If you have an account with Nuvia, change your password now. The phone company says intruders were inside "
        "its systems for months before anyone noticed, and privacy regulators have opened an inquiry.",
    ),
    Event(
        "Ceasefire takes hold in Karsland after weeks of shelling",
        "The army and the rebels agreed to a 72-hour truce so that aid can reach the besieged city.",
        "A three-day ceasefire was agreed by rebels and the army to let aid into the city under siege.",
        "DORAN, Karsland (TWC) — The guns fell silent at dawn, and the first trucks of flour and medicine crossed the "
        "front line soon after. Mediators hope that the pause will lead to peace talks, but earlier ones have failed.",
    ),
    Event(
        "Astronomers spot water on a distant planet",
        "A space telescope has detected water vapor in the atmosphere of a planet 120 light-years away.",
        "Water vapor has been found by an orbiting telescope in the air of a world 120 light-years from Earth.",
        "Could anything live there? Scientists are not saying so yet. But the planet, twice the size of our own, "
        "circles its star at just the distance where oceans could exist, according to a paper published today.",
    ),
    Event(
        "Teachers walk out over pay, closing 300 schools",
        "Teachers began a strike on Tuesday after their union rejected a 2 percent pay offer.",
        "After their union turned down a raise of 2 percent, teachers went on strike Tuesday.",
        'Parents scrambled for child care as classrooms across the district stayed empty. "I work two jobs and I '
        "still can't make rent,\" said Joy Abara, who has taught math for 14 years, from a picket line.",
    ),
    Event(
        "Lost dog turns up 900 miles from home",
        "A beagle that went missing six years ago has been reunited with her family thanks to a microchip.",
        "Thanks to a microchip, a family has got back the beagle that disappeared six years ago.",
        "When the animal shelter called, Beth Conley thought it was a prank. Her kids had long since given up on "
        "Biscuit, who slipped out of the yard as a puppy. Nobody knows how she crossed three states.",
    ),
    Event(
        "Supreme Court strikes down voter ID law",
        "The justices ruled 5-4 that the law requiring photo identification to vote is unconstitutional.",
        "By five votes to four, the court found the photo ID requirement for voters to be unconstitutional.",
        "Civil rights groups celebrated on Friday, and the governor called it an invitation to fraud. The decision "
        "means that some 600,000 people without a driver's license can cast ballots in November.",
    ),
    Event(
        "Jet makes emergency landing after engine fire",
        "All 174 passengers escaped unhurt when the plane returned to the airport with an engine ablaze.",
        "None of the 174 passengers was injured as the aircraft flew back to the airport with a burning engine.",
        "Travelers on Flight 218 heard a bang minutes after takeoff, then saw flames under the left wing. Video "
        "posted online shows them sliding down chutes onto the runway. Investigators suspect a bird strike.",
    ),
    Event(
        "Corvan to shut car plant and cut 5,000 jobs",
        "Corvan Motors will close its oldest factory next year because of falling sales.",
        "Declining sales have led Corvan Motors to shut down its oldest plant next year.",
        "Shares in Corvan rose 6% on Monday after the automaker set out plans to save $2 billion. In Millbrook, where "
        "it has built sedans since 1938, workers learned of the layoffs by text message.",
    ),
    Event(
        "Stolen masterpiece found in a farmhouse attic",
        "A 17th-century painting taken from the national museum in 1994 has been recovered.",
        "The national museum has got back a painting from the 1600s that thieves took in 1994.",
        "A couple renovating their roof nearly threw the canvas away. Experts have now confirmed that it is "
        '"The Lace Seller", worth about €20 million and missing since one of the boldest art heists on record.',
    ),
)
