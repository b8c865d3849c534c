"""The house bots' fixed ratings, from which the ratings of declared bots take their meaning."""

from cubematch_server.rooms.skill import Skill

_RATINGS = {"hard": 1750, "medium": 1500, "easy": 1180}
"""Best first. `bench/anchors.py` fits them: run it again after any change to a house bot."""

ANCHORS = {level: Skill(25 + (rating - 1500) / 40, 1.0) for level, rating in _RATINGS.items()}
