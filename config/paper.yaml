# Settings of `scoa train cvdn|reverie`. A copy may leave out any that it does not change.

# Of the first weights and of every batch. 0 to 1000000.
seed: 0
# Batches. The paper has 20,000. 1 to 10000000.
iterations: 1000
# Episodes. 1 to 10000.
batch: 80
# The most in an episode. 1 to 80.
steps: 20
# Whose path is imitated; `whole` is the shortest way. One of: oracle, navigator, mixed, whole.
teacher: "oracle"
# Adam's, until it falls. The paper has 1e-4. 1e-07 to 1.
learning_rate: 0.003
# Adam's. 0 to 1.
weight_decay: 0.0005
# The size of the state. The paper has 512. 16 to 4096.
hidden: 64
# Of word embeddings. The paper has 300. 4 to 4096.
word_size: 32
# The commonest, which make a view's features. 8 to 4096.
caption_words: 128
# Of the state. The authors have 0.5. 0 to 0.9.
dropout: 0.2
# Of the views. 0 to 0.9.
feature_dropout: 0.3
# What decides whether to ask. One of: weta, never, random, always, ic3net, when2com.
gate: "weta"
# False, with `gate: never`, is vision only.
knows_target: true
# Whether equation 3 counts.
weta_loss: true
# Whether equation 6 counts.
wata_loss: true
# Of episodes with an oracle; the rest are self-QA. 0 to 1.
answered_share: 0.5
# Equation 2's epsilon is ln K less this; the authors' 1. 0 to 5.
entropy_margin: 0.25
# Of the iterations, before the actor joins in. 0 to 1.
imitation_share: 0.1
# Of rewards. 0 to 1.
discount: 0.9
# Lambda of equation 11. 0 to 10.
critic_weight: 0.5
# For the action. 0 to 1.
entropy_bonus: 0.01
# Training houses kept for choosing the checkpoint. 1 to 60.
held_out: 10
# Iterations between those trials, and between saves. 1 to 1000000.
check_every: 100
