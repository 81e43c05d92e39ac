# What `scoa train cvdn` changes in robot.yaml. A copy may change any setting of that file.
iterations: 16
searches: 128
epochs: 4
questions: 3.6
