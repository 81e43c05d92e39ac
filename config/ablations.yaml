# The runs of `scoa reproduce`: what each changes in paper.yaml. A line's settings also serve as a
# --config file of `scoa train`.
scoa: {}
navigator: {teacher: navigator, steps: 80, batch: 40}
mixed: {teacher: mixed, steps: 80, batch: 40}
whole-dialogues: {teacher: whole, steps: 80, batch: 40}
reverie: {benchmark: reverie}
vision-only: {gate: never, knows_target: false}
never-ask: {gate: never}
ask-at-random: {gate: random}
always-ask: {gate: always}
ic3net: {gate: ic3net}
when2com: {gate: when2com}
no-weta-loss: {weta_loss: false}
no-wata-loss: {wata_loss: false}
