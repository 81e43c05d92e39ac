"""The nodes with a virtual loudspeaker and microphone, in one room: the robot hears itself."""

import json
import os
import shutil
import subprocess
import threading
import time

import numpy as np
import pytest
import soundfile
from bystander import beside
from std_msgs.msg import String

from scoa_ros.dialogue.questions import Question
from scoa_ros.nodes.waiting import poll
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.person import truth
from scoa_ros.speech.sound import RATE
from scoa_ros.speech.whisper import Whisper

RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=20"]


class Room:
    """A PulseAudio server of our own, whose only sink is also its only source."""

    def __init__(self, folder):
        self.folder, self.last_sound = folder, 0.0

    def open(self):
        modules = [
            "module-null-sink sink_name=room rate=48000 channels=2 norewinds=1",
            f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/socket",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        self.server = subprocess.Popen(
            [*command, *(f"-L{m}" for m in modules)], stderr=subprocess.DEVNULL
        )
        assert poll(
            lambda: not subprocess.run(["pactl", "info"], capture_output=True).returncode, 20
        )
        self.ear = subprocess.Popen(["parec", *RAW], stdout=subprocess.PIPE)
        threading.Thread(target=self.listen, args=[self.ear.stdout], daemon=True).start()

    def close(self):
        for process in self.ear, self.server:
            process.terminate()
            process.wait()

    def listen(self, stream):
        while block := stream.read(4 * 160):
            if np.abs(np.frombuffer(block, "<f4")).max() > 1e-3:
                self.last_sound = time.monotonic()

    def play(self, sound):
        subprocess.run(["pacat", *RAW], input=sound.astype("<f4").tobytes(), check=True)

    def speak(self, text):
        command = ["espeak-ng", "-v", "en-gb", "-s", "140", "--stdout", text]
        subprocess.run(["paplay"], input=subprocess.check_output(command), check=True)

    def wait_for_robot(self):
        since = time.monotonic()
        assert poll(lambda: self.last_sound > since + 0.3, 60)
        assert poll(lambda: time.monotonic() - self.last_sound > 0.5, 20)

    def request(self, text, yes, taken):
        """Asks, and confirms with `yes`. True once the robot has `taken` it."""
        self.speak(text)
        self.wait_for_robot()
        assert not taken()
        self.play(yes)
        return poll(taken, 15)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    if not shutil.which("pulseaudio"):
        pytest.skip("Needs pulseaudio, pulseaudio-utils and libasound2-plugins.")
    room = Room(folder := tmp_path_factory.mktemp("room"))
    (folder / "alsa.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH":
            patch.setenv(name, str(folder))
        patch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        room.open()
        yield room
        room.close()


@pytest.fixture(scope="module")
def robot(data, room, tmp_path_factory, detector):
    Whisper()
    settings = {"house": 5, "person": False, "out": str(tmp_path_factory.mktemp("runs"))}
    settings |= {
        "recognizer": "whisper",
        "spoken_requests": True,
        "reply_timeout": 4,
        "stale_after": 10,
    }
    with beside(["simulator", "panorama", "policy", "speech"], settings) as bystander:
        yield bystander


@pytest.fixture(autouse=True)
def hush(robot, room):
    """However a test ends, the next does not speak over the robot."""
    search = robot.status["search"]
    yield
    if robot.status["search"] != search:
        robot.stop()
        since = time.monotonic()
        assert poll(lambda: time.monotonic() - max(room.last_sound, since) > 3, 60)


def people_saying(word, data):
    """Each clip is cut where it falls 30 dB below its peak. Those in which it never does are
    passed over, since they have no clear end."""
    for sound, _ in map(soundfile.read, sorted((data / "speech" / word).glob("*.wav"))):
        level = np.convolve(sound**2, np.ones(320), "same")
        if (end := np.flatnonzero(level > level.max() / 1000)[-1]) < len(sound) - 800:
            yield sound[:end]


@pytest.fixture
def voices(data):
    """Each call gives another person's word. The first two people speak plainly; some later ones
    are heard right only now and then."""
    people = {word: people_saying(word, data) for word in ("yes", "no")}
    return lambda word: next(people[word])


def test_a_spoken_request_starts_a_search_that_real_voices_guide(robot, room, voices):
    episode, given = Episode.generate(5), []
    room.speak("Robot, find my keys.")
    room.wait_for_robot()
    room.play(voices("no"))
    time.sleep(2)
    assert robot.status["search"] is None
    request = f"Robot, find the {episode.target}, please."
    taken = room.request(request, voices("yes"), lambda: robot.status["target"] == episode.target)
    assert taken, robot.team.log("speech")

    # Where a search ends is for other tests: a single missed word would change that.
    while len(given) < 3 and poll(lambda: robot.spoken or robot.idle(), 120) and not robot.idle():
        asked, before = robot.spoken.pop(), len(robot.replies)
        given.append("yes" if truth(episode, Question.from_json(asked)) else "no")
        room.play(voices(given[-1]))
        assert poll(lambda count=before: len(robot.replies) > count, 20)
    assert poll(lambda: robot.status["question"] != asked["id"], 10)
    record = robot.stop()
    heard = [question["reply"] for question in record["questions"] if question["aloud"]]
    assert set(heard) & {"yes", "no"}, robot.status["events"]
    for reply, said in zip(heard[: len(given)], given, strict=True):
        assert reply in (said, "none")


def test_a_spoken_request_for_the_way_reaches_the_guide_after_a_yes(robot, room, voices):
    requests, before = [], robot.status["search"]
    robot.node.create_subscription(String, "scoa/guide", lambda m: requests.append(m.data), 1)
    taken = room.request("Robot, how do I get to the living room?", voices("yes"), lambda: requests)
    assert taken and poll(lambda: robot.status["search"] != before, 10), robot.team.log("speech")
    assert "living room" in requests[0]


def put(robot, identity, text="Should I go towards the sofa?"):
    """A question straight to the speech node."""
    robot.replies.clear()
    robot.spoken.clear()
    robot.question.publish(String(data=json.dumps({"id": identity, "text": text})))


def reply_to(robot, identity):
    assert poll(lambda: robot.replies, 30)
    content = json.loads(robot.replies[0][1])
    assert content["id"] == identity
    return content["reply"]


def test_replies_in_a_row(robot, room, voices):
    """With -s it prints how soon they come. SCOA_VOICES says how many people speak."""
    delays, words = [], ["yes", "no"] * (int(os.environ.get("SCOA_VOICES", 4)) // 2)
    for number, word in enumerate(words):
        put(robot, f"row {number}", "Left?")
        assert poll(lambda: robot.spoken, 20)
        room.play(voices(word))
        reply = reply_to(robot, f"row {number}")
        assert reply in (word, "none")
        delays += [robot.replies[0][0] - room.last_sound] * (reply == word)
    assert len(delays) >= 0.75 * len(words)
    print(f"\n{len(delays)} of {len(words)} heard. Seconds from the end of speech to the reply:")
    print(np.sort(delays).round(2))


def test_it_does_not_answer_itself_and_a_late_reply_is_lost(robot, room, voices):
    put(robot, "first", "Yes. No.")
    assert reply_to(robot, "first") == "none"
    room.play(voices("yes"))
    put(robot, "second")
    assert reply_to(robot, "second") == "none"


def test_unclear_speech_gets_one_more_chance_and_a_prompt_reply_is_heard(robot, room, voices):
    put(robot, "unclear")
    assert poll(lambda: robot.spoken, 20)
    room.speak("Somewhere in the garden.")
    since = time.monotonic()
    assert poll(lambda: room.last_sound > since + 0.3, 20)
    poll(lambda: time.monotonic() - room.last_sound > 0.2, 20)
    room.play(voices("yes"))
    assert reply_to(robot, "unclear") == "yes"


def test_stop_is_heard_while_the_robot_speaks(robot, room, data):
    put(robot, "long", "Should I go back and to my left, towards the washing machine?")
    since = time.monotonic()
    assert poll(lambda: room.last_sound > since + 0.8, 20)
    room.play(soundfile.read(sorted((data / "speech/other").glob("stop_*.wav"))[0])[0])
    assert reply_to(robot, "long") == "stop"


def test_an_unplugged_device_is_reported_and_used_again_when_it_is_back(robot, room, voices):
    room.close()
    put(robot, "mute")
    assert reply_to(robot, "mute") == "none"
    assert "Questions are not spoken" in robot.team.log("speech")
    room.open()
    time.sleep(6)
    put(robot, "back")
    assert poll(lambda: robot.spoken, 20)
    room.play(voices("no"))
    assert reply_to(robot, "back") == "no"
