import math

import pytest

from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.seeing import Labelled, metrics
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.sighting import Sighting
from scoa_ros.perception.vocabulary import clean_name, singular


def test_look_finds_what_a_real_room_holds(scoa, data):
    image = data / "panoramas/hotel_room.jpg"
    (result,), _ = scoa("look", image, "--labels", "A Bed, television,toilet, bicycle")
    assert result["image"] == str(image)
    assert {seen["label"] for seen in result["sightings"]} == {"A Bed", "television"}


def test_headings_turn_with_the_picture_and_ignore_other_labels(detector, data):
    room = Panorama.read(data / "panoramas/hotel_room.jpg")
    quarter = room.image.shape[1] // 4
    to_the_left = Panorama(
        room.image.take(range(quarter, 5 * quarter), 1, mode="wrap"), room.covered
    )

    def screens(panorama, *others):
        found = detector.detect(panorama, [*others, "television"])
        return sorted((s for s in found if s.label == "television"), key=lambda s: -s.score)

    best = screens(room)[0]
    assert screens(room, "lamp")[0].score == pytest.approx(best.score, abs=0.01)
    turns = [(seen.heading - best.heading) % math.tau for seen in screens(to_the_left)]
    assert pytest.approx(math.pi / 2, abs=0.15) in turns


def test_seeing_scores_only_the_best_believed_sighting(tmp_path):
    def seen(label, score, heading):
        return Sighting(label, score, heading, 0, 0.1, 0.1)

    truth = Labelled(tmp_path, {"bed": [3.1], "sofa": [0.0]}, ["oven", "sink"])
    sightings = [seen("bed", 0.7, -3.1), seen("sofa", 0.7, 0), seen("sofa", 0.9, 1)]
    score = truth.score([*sightings, seen("oven", 0.7, 0), seen("sink", 0.3, 0)])
    assert (score["found"], score["false_alarms"]) == (["bed"], ["oven"])
    assert metrics([score]) == {"recall": 0.5, "false_alarms": 0.5, "present": 2, "absent": 2}


@pytest.mark.parametrize(
    "typed", ["red mug", " The  Red mug. ", "my red_mug", "\ufeffred\u00a0mug\n"]
)
def test_names_as_people_type_them(typed):
    assert clean_name(typed) == "red mug"


@pytest.mark.parametrize("typed", ["", "  ", "?!", "\u200b", "mug " * 40])
def test_what_is_no_name_is_refused(typed):
    with pytest.raises(ScoaError):
        clean_name(typed)


def test_a_plural_a_synonym_and_the_right_colour_find_the_same_bed(detector, data):
    room = Panorama.read(data / "panoramas/hotel_room.jpg")
    names = "bed", "beds", "green bed", "blue bed", "tv", "television"
    found = sorted(detector.detect(room, names), key=lambda seen: seen.score)
    best = {seen.label: seen for seen in found if seen.believed}
    assert set(best) == set(names) - {"blue bed"}
    assert best["beds"].score == pytest.approx(best["bed"].score, abs=0.01)
    assert best["tv"].heading == pytest.approx(best["television"].heading, abs=0.1)


def test_one_of_several():
    several = "red mugs, keys, boxes, knives, shelves, batteries, ties, dishes, vases, tvs"
    one = "red mug, key, box, knife, shelf, battery, tie, dish, vase, tv"
    assert ", ".join(map(singular, several.split(", "))) == one
    assert all(singular(name) == name for name in ("glasses", "cactus", "mattress", "shoes", "gas"))
