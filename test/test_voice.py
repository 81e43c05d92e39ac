import numpy as np

from scoa_ros.speech.voice import synthesise


def test_a_question_becomes_sound_and_markup_in_it_stays_words():
    samples, rate = synthesise("Should I go towards the sofa?")
    assert 1 < len(samples) / rate < 4
    assert np.abs(samples).max() > 0.1
    samples, rate = synthesise('--help <break time="60s"/> $(exit 1)')
    assert 2 < len(samples) / rate < 20
