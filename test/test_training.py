import numpy as np
import pytest
import torch
from scipy.special import expit

from scoa_ros.errors import ScoaError
from scoa_ros.policy import checkpoint
from scoa_ros.training import houses
from scoa_ros.training.losses import advantages
from scoa_ros.training.sensor import fit_censored
from scoa_ros.training.settings import Settings

TINY = Settings(iterations=2, searches=4, imitation_share=0.5, time_limit=120.0)


def test_an_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    (whole := tmp_path / "whole").mkdir()
    expected = checkpoint.load(houses.train_houses(whole, TINY)).state_dict()

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "save", interrupt)
        houses.train_houses(tmp_path, TINY)
    resumed = checkpoint.load(houses.train_houses(tmp_path, TINY)).state_dict()
    torch.testing.assert_close(resumed, expected)
    assert resumed["weta.2.weight"].any()

    with pytest.raises(ScoaError, match="other settings"):
        houses.train_houses(tmp_path, Settings(seed=1))
    (whole / "state.pt").unlink()
    with pytest.raises(ScoaError, match="would be lost"):
        houses.train_houses(whole, TINY)


def test_advantages_of_a_case_worked_by_hand():
    # The second step cost 1 more than foreseen, and the first bears half of that.
    assert advantages(np.array([2.0, 4]), np.array([5.0, 3]), decay=0.5).tolist() == [-0.5, -1]


def test_the_sensor_fit_sees_through_the_detectors_floor():
    rng = np.random.default_rng(0)
    columns = np.column_stack([same := rng.random(4000) < 0.5, ~same, rng.normal(size=4000)])
    scores = expit(columns @ (1, -4, 1.5) + np.where(same, 1, 2) * rng.normal(size=4000))
    weights, spreads = fit_censored(columns, scores * (scores > 0.05))
    assert [*weights, *spreads] == pytest.approx([1, -4, 1.5, 2, 1], abs=0.2)
