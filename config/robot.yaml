# Settings of `scoa train houses`. A copy may leave out any that it does not change.

# Of the network's first weights and the order of houses. 0 to 1000000.
seed: 0
# Rounds of searching and then learning. 1 to 100000.
iterations: 48
# In each round. 1 to 10000.
searches: 64
# Times that a step is learned from, on average. 1 to 100.
epochs: 6
# Adam's, at the start. 1e-06 to 1.
learning_rate: 0.004
# In a search on average. WeTA's price is set by it. 0 to 12.
questions: 3.5
# The driving that one more stop is worth. 0.1 to 100.
look_metres: 2.5
# Seconds of one search. 10 to 3600.
time_limit: 400.0
# Share of houses with no target. 0 to 1.
absent_targets: 0.08
# Share of houses where nobody answers. 0 to 1.
empty_houses: 0.35
# Share of replies that half the people flip. 0 to 0.5.
wrong_replies: 0.1
