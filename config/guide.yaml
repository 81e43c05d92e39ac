# Settings of `scoa train guide`. A copy may leave out any that it does not change.

# Of the first weights and of every batch. 0 to 1000000.
seed: 0
# Batches of 64 of people's directions. 1 to 10000000.
follower_steps: 2400
# Batches of 8 descriptions. 1 to 10000000.
locator_steps: 1200
# For the LSTM locator, and for SCAN. 1 to 10000000.
matcher_steps: 1500
# For the sequence-to-sequence generator. 1 to 10000000.
speaker_steps: 1500
# For each of its three variants. 1 to 10000000.
reinforce_steps: 120
