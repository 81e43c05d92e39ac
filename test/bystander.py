"""Another program on the same ROS domain as a team of our nodes."""

import json
import threading
import time
from contextlib import contextmanager
from functools import partial

import rclpy
from action_msgs.msg import GoalStatus, GoalStatusArray
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from std_msgs.msg import String
from std_srvs.srv import Trigger

from scoa_ros.nodes.base import LATCHED
from scoa_ros.nodes.team import Team
from scoa_ros.nodes.waiting import poll
from scoa_ros.nodes.wire import NavigateToPose

LIVE = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING


class Bystander:
    def __init__(self, team, settings, node, puppet):
        self.team, self.settings, self.node, self.puppet = team, settings, node, puppet
        self.status, self.goals, self.questions, self.views = {}, {}, [], []
        listen = node.create_subscription
        listen(
            String, "scoa/status", lambda m: setattr(self, "status", json.loads(m.data)), LATCHED
        )
        listen(String, "scoa/question", self.note_question, 10)
        listen(String, "scoa/views", lambda m: self.views.append(json.loads(m.data)), 10)
        self.spoken, self.replies = [], []
        listen(String, "scoa/spoken", lambda m: self.spoken.append(json.loads(m.data)), 10)
        listen(String, "scoa/reply", lambda m: self.replies.append((time.monotonic(), m.data)), 10)
        for action in "spin", "navigate_to_pose":
            listen(GoalStatusArray, f"{action}/_action/status", self.note_goals, LATCHED)
        self.target = node.create_publisher(String, "scoa/target", 1)
        self.reply = node.create_publisher(String, "scoa/reply", 5)
        self.question = node.create_publisher(String, "scoa/question", 5)
        self.navigator = ActionClient(node, NavigateToPose, "navigate_to_pose")
        self.cancel = node.create_client(Trigger, "scoa/cancel")

    def note_question(self, message):
        self.questions.append(json.loads(message.data))
        if self.puppet:
            self.reply.publish(String(data="unsure"))

    def note_goals(self, message):
        self.goals |= {bytes(s.goal_info.goal_id.uuid): s.status for s in message.status_list}

    def moving(self):
        return any(status in LIVE for status in list(self.goals.values()))

    def idle(self):
        return self.status.get("state") == "idle"

    def start(self, name, **changes):
        if old := self.team.processes.get(name):
            old.terminate()
            old.wait()
        if name == "policy":
            time.sleep(0.3)
            self.status = {}
        self.team.start(name, self.settings | changes)
        if name == "panorama":
            assert poll(lambda: not self.node.count_publishers("scoa/camera"), 10)
            assert poll(lambda: self.node.count_publishers("scoa/camera"), 60), self.team.log(name)
        assert poll(self.idle, 120), self.team.log(name)

    def search(self, target="mug"):
        before, deadline = self.status["search"], time.monotonic() + 30
        while self.status["search"] == before and time.monotonic() < deadline:
            self.target.publish(String(data=target))
            poll(lambda: self.status["search"] != before, 3)

    def set_moving(self):
        self.search("giraffe")  # No house has one, so the search goes on.
        assert poll(self.moving, 90), self.status

    def said(self, words):
        return any(words in event for event in self.status["events"])

    def stop(self):
        assert poll(self.cancel.call_async(Trigger.Request()).done, 10)
        return self.ending()

    def send_someone_elses_goal(self, x, y):
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id = "map"
        goal.pose.pose.position.x, goal.pose.pose.position.y = x, y
        assert self.navigator.wait_for_server(20)
        sent = self.navigator.send_goal_async(goal)
        assert poll(sent.done, 10)
        return sent.result()

    def ending(self):
        assert poll(self.idle, 90), self.status
        return self.status["record"]


@contextmanager
def beside(nodes, settings, puppet=None):
    with Team() as team:
        context = rclpy.Context()
        rclpy.init(context=context)
        node = rclpy.create_node("bystander", namespace=team.namespace, context=context)
        bystander = Bystander(team, settings, node, puppet and puppet(node))
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(node)
        threading.Thread(target=executor.spin, daemon=True).start()
        try:
            for name in nodes:
                team.start(name, settings)
            assert poll(bystander.idle, 120), team.log("policy")
            for name, topic in ("panorama", "scoa/camera"), ("speech", "scoa/spoken"):
                if name in nodes:
                    assert poll(partial(node.count_publishers, topic), 300), team.log(name)
            yield bystander
        finally:
            executor.shutdown()
            for action in list(node.waitables):
                action.destroy()
            node.destroy_node()
            context.shutdown()
