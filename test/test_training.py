import numpy as np
import pytest
import torch

from scoa_ros.errors import ScoaError
from scoa_ros.policy import checkpoint
from scoa_ros.sim.sensor import SHARES
from scoa_ros.training import houses
from scoa_ros.training.sensor import tabled
from scoa_ros.training.settings import Settings

TINY = Settings(iterations=2, searches=2, epochs=2, time_limit=60.0)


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


def test_the_sensor_model_draws_the_scores_that_were_measured():
    rng = np.random.default_rng(0)
    scores = np.where(rng.random(5000) < 0.02, 0.9, 0)
    rare, unmet = tabled(scores, np.zeros(5000), 2)
    assert (np.interp(rng.random(50_000), SHARES, rare) > 0.5).mean() == pytest.approx(
        0.02, abs=0.006
    )
    assert not any(unmet)
