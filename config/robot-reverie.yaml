# What `scoa train reverie` changes in robot.yaml. A copy may change any setting of that file.
iterations: 14
searches: 128
epochs: 4
questions: 4.6
empty_houses: 0.15
