"""The running nodes as another program meets them, with the simulator at a real robot's pace."""

import json
import math
import signal
import time
from contextlib import ExitStack

import pytest
from action_msgs.msg import GoalStatus
from bystander import LIVE, beside
from launching import nav2, needs_nav2
from sensor_msgs.msg import BatteryState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from scoa_ros.nodes.base import LATCHED
from scoa_ros.nodes.team import Team
from scoa_ros.nodes.waiting import poll


@pytest.fixture(scope="module", params=["stand-in", pytest.param("Nav2", marks=needs_nav2)])
def robot(request, tmp_path_factory, detector):
    settings = {"house": 7, "pace": 2, "person": False, "out": str(tmp_path_factory.mktemp("runs"))}
    settings |= {
        "reply_timeout": 3,
        "speak": False,
        "listen": False,
        "nav2": request.param == "Nav2",
    }
    nodes = "simulator", "panorama", "policy", "speech", "guard"
    with beside(nodes, settings) as bystander, ExitStack() as bystander.nav2:
        if settings["nav2"]:
            bystander.nav2.enter_context(nav2(bystander.team.namespace))
        yield bystander


def lasting_goal(robot):
    """The id of a goal that the status and the action server both still have after a second."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        named = robot.status["goal"]
        time.sleep(1 if named else 0.05)
        if named and robot.goals.get(goal := bytes.fromhex(named["id"])) in LIVE:
            return goal
    raise AssertionError(robot.status)


def drives(robot):
    """The id of the goal, once Nav2 drives to one. It rejects those that come as it starts."""
    live = []

    def driving():
        named = robot.status["goal"]
        if named and named["pose"] and robot.goals.get(goal := bytes.fromhex(named["id"])) in LIVE:
            live.append(goal)
        return live

    assert poll(driving, 120), robot.status
    return live[0]


def test_nothing_moves_without_a_target(robot):
    robot.target.publish(String(data="  "))
    assert poll(lambda: "name is empty" in robot.team.log("policy"), 10)
    assert not robot.cancel.call(Trigger.Request()).success
    assert robot.idle()
    assert not robot.goals


def test_cancel_stops_the_goal(robot):
    robot.set_moving()
    assert robot.cancel.call(Trigger.Request()).success
    assert robot.ending()["outcome"] == "cancelled"
    assert poll(lambda: GoalStatus.STATUS_CANCELED in robot.goals.values(), 5)
    assert not robot.moving()


def test_a_new_target_replaces_the_search_and_stop_ends_it(robot):
    robot.set_moving()
    robot.search("The Bed")
    assert robot.status["target"] == "bed"
    robot.reply.publish(String(data="Stop!"))
    assert robot.ending()["reason"] == "I was told to stop."
    assert poll(lambda: not robot.moving(), 5)


def test_a_silence_is_none_and_a_reply_to_another_question_is_ignored(robot):
    robot.search()
    assert poll(lambda: robot.questions, 180), robot.status
    robot.reply.publish(String(data=json.dumps({"id": "old", "reply": "yes"})))
    robot.reply.publish(String(data="{broken"))
    assert poll(lambda: any(event.startswith("Reply") for event in robot.status["events"]), 20)
    robot.cancel.call(Trigger.Request())
    first = robot.ending()["questions"][0]
    assert (first["reply"], first["text"]) == ("none", robot.questions[0]["text"])
    assert first["self_answer"] in ("yes", "no")
    assert [view["covered"] for view in robot.views[0]["views"]] == [
        i // 12 == 1 for i in range(36)
    ]


def test_it_looks_ahead_while_it_drives_and_knows_the_house_next_time(robot):
    glances = []
    robot.node.create_subscription(String, "scoa/glance", glances.append, 10)
    robot.search("giraffe")
    assert poll(lambda: any("sightings" in glance.data for glance in glances), 90), robot.status
    events = len(robot.status["events"])
    assert poll(lambda: len(robot.status["events"]) > events, 60)
    first = robot.stop()
    assert first["glances"]
    robot.search("bed")
    assert poll(lambda: robot.said("Panorama 1"), 60)
    record = robot.stop()
    assert record["remembered"] >= len(first["panoramas"]) - 1
    assert not record["notes"]


def test_a_silent_camera_stops_the_robot_until_it_is_back(robot):
    robot.set_moving()
    robot.team.processes["panorama"].send_signal(signal.SIGSTOP)
    try:
        assert poll(lambda: any("not answering" in event for event in robot.status["events"]), 20)
        assert poll(lambda: not robot.moving(), 5)
    finally:
        robot.team.processes["panorama"].send_signal(signal.SIGCONT)
    assert poll(robot.moving, 20), robot.status
    robot.cancel.call(Trigger.Request())
    assert robot.ending()["outcome"] == "cancelled"


def test_it_stays_on_its_dock_and_goes_back_on_a_low_battery(robot):
    battery = robot.node.create_publisher(BatteryState, "battery_state", LATCHED)

    def report(**state):
        battery.publish(BatteryState(**state))
        assert poll(battery.get_subscription_count, 10)
        time.sleep(0.5)

    report(percentage=0.9, power_supply_status=BatteryState.POWER_SUPPLY_STATUS_CHARGING)
    goals = len(robot.goals)
    robot.search()
    assert "Undock" in robot.ending()["reason"]
    assert len(robot.goals) == goals

    report(percentage=90.0)
    robot.search("giraffe")
    assert poll(lambda: (robot.status["goal"] or {}).get("pose"), 90), robot.status
    report(percentage=8.0)
    record = robot.ending()
    report(percentage=90.0)
    assert "battery is low" in record["reason"]
    assert (
        math.dist(record["pose"][:2], record["path"][0][:2])
        < 0.5
        < math.dist(record["goals"][0][:2], record["path"][0][:2])
    )


def test_it_yields_to_someone_elses_goal(robot):
    robot.search("giraffe")
    drives(robot)
    theirs = robot.send_someone_elses_goal(*robot.status["goal"]["pose"][:2])
    assert robot.ending()["reason"] == "Someone else has taken Nav2 over."
    assert robot.goals[bytes(theirs.goal_id.uuid)] != GoalStatus.STATUS_CANCELED
    theirs.cancel_goal()


@pytest.mark.parametrize("how", ["cancel", "target", "SIGINT", "SIGTERM", "SIGKILL", "SIGSTOP"])
def test_no_goal_outlives_its_search_or_the_policy_node(robot, how):
    if not robot.settings["nav2"] and how in ("cancel", "target", "SIGINT", "SIGSTOP"):
        pytest.skip("The stand-in is spared the cases that add little to the others.")
    if not robot.settings["nav2"]:
        robot.start("simulator", pace=0.05)
        time.sleep(3)  # Until the old simulator's odometry is stale.
    robot.search("giraffe")
    goal = drives(robot) if robot.settings["nav2"] else lasting_goal(robot)
    policy = robot.team.processes["policy"]
    began = time.monotonic()
    if how.startswith("SIG"):
        policy.send_signal(signal.Signals[how])
    else:
        robot.stop() if how == "cancel" else robot.target.publish(String(data="mug"))
    assert poll(lambda: robot.goals[goal] not in LIVE, 10)
    print(f"{how}: the goal ended after {time.monotonic() - began:.2f} s")
    assert robot.goals[goal] == GoalStatus.STATUS_CANCELED
    if how.startswith("SIG"):
        policy.kill()
        robot.start("policy")
        assert robot.status["search"] is None


def test_the_search_outlasts_a_restart_of_the_real_nav2(robot):
    if not robot.settings["nav2"]:
        pytest.skip("test_field.py restarts the stand-in.")
    robot.search("giraffe")
    first = drives(robot)
    robot.nav2.close()
    robot.nav2.enter_context(nav2(robot.team.namespace))
    assert poll(lambda: (robot.status["goal"] or {}).get("id") != first.hex(), 60)
    drives(robot)
    assert robot.stop()["outcome"] == "cancelled"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [({"raduis": 3}, "Did you mean radius?"), ({"odom_topic": "my odom"}, "my odom")],
)
def test_a_bad_parameter_ends_a_node_with_one_message(robot, mistake, words):
    with Team() as team:
        team.start("policy", robot.settings | mistake)
        assert team.processes["policy"].wait(60) == 2
        assert words in team.log("policy")
        assert "Traceback" not in team.log("policy")
