"""What `scoa train` can be told."""

from dataclasses import dataclass

from scoa_ros.benchmarks.tasks import TEACHERS
from scoa_ros.policy.paper.design import GATES
from scoa_ros.settings import setting


@dataclass(frozen=True)
class Settings:
    seed: int = setting(0, "Of the network's first weights and the order of houses.", 0, 10**6)
    iterations: int = setting(48, "Rounds of searching and then learning.", 1, 10**5)
    searches: int = setting(64, "In each round.", 1, 10**4)
    epochs: int = setting(6, "Times that a step is learned from, on average.", 1, 100)
    learning_rate: float = setting(0.004, "Adam's, at the start.", 1e-6, 1.0)
    questions: float = setting(3.5, "In a search on average. WeTA's price is set by it.", 0.0, 12.0)
    look_metres: float = setting(2.5, "The driving that one more stop is worth.", 0.1, 100.0)
    time_limit: float = setting(400.0, "Seconds of one search.", 10.0, 3600.0)
    absent_targets: float = setting(0.08, "Share of houses with no target.", 0.0, 1.0)
    empty_houses: float = setting(0.35, "Share of houses where nobody answers.", 0.0, 1.0)
    wrong_replies: float = setting(0.1, "Share of replies that half the people flip.", 0.0, 0.5)


@dataclass(frozen=True)
class PaperSettings:
    seed: int = setting(0, "Of the first weights and of every batch.", 0, 10**6)
    iterations: int = setting(1000, "Batches. The paper has 20,000.", 1, 10**7)
    batch: int = setting(80, "Episodes.", 1, 10_000)
    steps: int = setting(20, "The most in an episode.", 1, 80)
    teacher: str = setting(
        "oracle", "Whose path is imitated; `whole` is the shortest way.", *TEACHERS
    )
    learning_rate: float = setting(3e-3, "Adam's, until it falls. The paper has 1e-4.", 1e-7, 1.0)
    weight_decay: float = setting(5e-4, "Adam's.", 0.0, 1.0)
    hidden: int = setting(64, "The size of the state. The paper has 512.", 16, 4096)
    word_size: int = setting(32, "Of word embeddings. The paper has 300.", 4, 4096)
    caption_words: int = setting(128, "The commonest, which make a view's features.", 8, 4096)
    dropout: float = setting(0.2, "Of the state. The authors have 0.5.", 0.0, 0.9)
    feature_dropout: float = setting(0.3, "Of the views.", 0.0, 0.9)
    gate: str = setting("weta", "What decides whether to ask.", *GATES)
    knows_target: bool = setting(True, "False, with `gate: never`, is vision only.")
    weta_loss: bool = setting(True, "Whether equation 3 counts.")
    wata_loss: bool = setting(True, "Whether equation 6 counts.")
    answered_share: float = setting(
        0.5, "Of episodes with an oracle; the rest are self-QA.", 0.0, 1.0
    )
    entropy_margin: float = setting(
        0.25, "Equation 2's epsilon is ln K less this; the authors' 1.", 0.0, 5.0
    )
    imitation_share: float = setting(0.1, "Of the iterations, before the actor joins in.", 0.0, 1.0)
    discount: float = setting(0.9, "Of rewards.", 0.0, 1.0)
    critic_weight: float = setting(0.5, "Lambda of equation 11.", 0.0, 10.0)
    entropy_bonus: float = setting(0.01, "For the action.", 0.0, 1.0)
    held_out: int = setting(10, "Training houses kept for choosing the checkpoint.", 1, 60)
    check_every: int = setting(100, "Iterations between those trials, and between saves.", 1, 10**6)


@dataclass(frozen=True)
class GuideSettings:
    seed: int = setting(0, "Of the first weights and of every batch.", 0, 10**6)
    follower_steps: int = setting(2400, "Batches of 64 of people's directions.", 1, 10**7)
    locator_steps: int = setting(1200, "Batches of 8 descriptions.", 1, 10**7)
    matcher_steps: int = setting(1500, "For the LSTM locator, and for SCAN.", 1, 10**7)
    speaker_steps: int = setting(1500, "For the sequence-to-sequence generator.", 1, 10**7)
    reinforce_steps: int = setting(120, "For each of its three variants.", 1, 10**7)
