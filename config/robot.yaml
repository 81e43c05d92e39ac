# Settings of `scoa train houses`. A copy may leave out any that it does not change.

# Of the network's first weights and the order of houses. 0 to 1000000.
seed: 0
# Rounds of searching and then learning. 1 to 100000.
iterations: 100
# In each round. 1 to 10000.
searches: 64
# Passes over each round's steps. 1 to 100.
epochs: 2
# Adam's, at the start. 1e-06 to 1.
learning_rate: 0.003
# Of the rounds, before actor-critic joins in. 0 to 1.
imitation_share: 0.25
# WeTA's label is to ask above this. 0 to 1.
entropy_threshold: 0.4
# Seconds that bothering a person is worth. 0 to 600.
question_penalty: 8.0
# Seconds of one search. 10 to 3600.
time_limit: 400.0
# Share of houses with no target. 0 to 1.
absent_targets: 0.06
# Share of houses where nobody answers. 0 to 1.
empty_houses: 0.2
# Share of replies that half the people flip. 0 to 0.5.
wrong_replies: 0.1
