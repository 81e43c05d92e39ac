"""What `scoa train houses` can be told."""

from dataclasses import dataclass

from scoa_ros.settings import setting


@dataclass(frozen=True)
class Settings:
    seed: int = setting(0, "Of the network's first weights and the order of houses.", 0, 10**6)
    iterations: int = setting(100, "Rounds of searching and then learning.", 1, 10**5)
    searches: int = setting(64, "In each round.", 1, 10**4)
    epochs: int = setting(2, "Passes over each round's steps.", 1, 100)
    learning_rate: float = setting(0.003, "Adam's, at the start.", 1e-6, 1.0)
    imitation_share: float = setting(0.25, "Of the rounds, before actor-critic joins in.", 0.0, 1.0)
    entropy_threshold: float = setting(0.4, "WeTA's label is to ask above this.", 0.0, 1.0)
    question_penalty: float = setting(8.0, "Seconds that bothering a person is worth.", 0.0, 600.0)
    time_limit: float = setting(400.0, "Seconds of one search.", 10.0, 3600.0)
    absent_targets: float = setting(0.06, "Share of houses with no target.", 0.0, 1.0)
    empty_houses: float = setting(0.2, "Share of houses where nobody answers.", 0.0, 1.0)
    wrong_replies: float = setting(0.1, "Share of replies that half the people flip.", 0.0, 0.5)
