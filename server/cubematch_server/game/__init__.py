"""The rules, the deal and the view of a seat. Pure: randomness is an argument."""
