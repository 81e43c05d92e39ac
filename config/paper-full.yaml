# The published sizes and schedule, for a GPU. The rest is as in paper.yaml.
iterations: 20000
learning_rate: 0.0001
hidden: 512
word_size: 300
dropout: 0.5
entropy_margin: 1.0
imitation_share: 0.0
check_every: 500
