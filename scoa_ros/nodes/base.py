"""What all nodes share: checked parameters, JSON topics, and a clean start and stop."""

import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any, TypeVar

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import Header, String

from scoa_ros.errors import ScoaError
from scoa_ros.nodes.parameters import of_node

T = TypeVar("T")
N = TypeVar("N", bound="ScoaNode")
Json = dict[str, Any]
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_NAP, _MOST_CALLBACKS = 0.2, 40
_RCLPY_OWN = ("use_sim_time", "qos_overrides.", "start_type_description_service")


class ScoaNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.stopping = threading.Event()
        self.failure: Exception | None = None

    def read_parameters(self, kind: type[T]) -> T:
        given = {
            name: parameter.value
            for name, parameter in self.get_parameters_by_prefix("").items()
            if not name.startswith(_RCLPY_OWN)
        }
        settings = of_node(kind, given, source=f"The node {self.get_name()}")
        for name in given:
            self.undeclare_parameter(name)
        for field in fields(kind):  # type: ignore[arg-type]
            value, allowed = getattr(settings, field.name), field.metadata["allowed"]
            about = ParameterDescriptor(description=field.metadata["about"], read_only=True)
            ends = dict(zip(("from_value", "to_value"), allowed, strict=False))
            if allowed and type(value) is float:
                about.floating_point_range = [FloatingPointRange(**ends)]
            elif allowed and type(value) is int:
                about.integer_range = [IntegerRange(**ends)]
            self.declare_parameter(field.name, value, about, ignore_override=True)
        return settings

    def json_publisher(self, topic: str, qos: QoSProfile | int = 10) -> Callable[[Json], None]:
        publisher = self.create_publisher(String, topic, qos)
        return lambda content: publisher.publish(String(data=json.dumps(content)))

    def on_json(self, topic: str, take: Callable[[Json], None], qos: QoSProfile | int = 10) -> None:
        def receive(message: String) -> None:
            try:
                take(dict(json.loads(message.data)))
            except (ValueError, TypeError, KeyError) as error:
                self.get_logger().warning(f"Ignored a malformed message on {topic}: {error!r}")

        self.create_subscription(String, topic, receive, qos)

    def every(self, seconds: float, work: Callable[[], None]) -> Any:
        """By the wall clock, since simulated time may stand still."""
        return self.create_timer(seconds, work, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def diagnose(self, health: Callable[[], tuple[str, Json]]) -> None:
        """Publishes on /diagnostics what `health` gives: a problem or none, and some figures."""
        publisher = self.create_publisher(DiagnosticArray, "/diagnostics", 1)

        def publish() -> None:
            problem, figures = health()
            status = DiagnosticStatus(
                level=DiagnosticStatus.ERROR if problem else DiagnosticStatus.OK,
                name=self.get_fully_qualified_name(),
                hardware_id=self.get_namespace(),
                message=problem or "OK",
                values=[KeyValue(key=key, value=str(value)) for key, value in figures.items()],
            )
            header = Header(stamp=self.get_clock().now().to_msg())
            publisher.publish(DiagnosticArray(header=header, status=[status]))

        self.every(1, publish)

    def in_background(self, work: Callable[[], None]) -> threading.Thread:
        """If it fails, the node ends with its error."""

        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.failure = self.failure or error
                self.stopping.set()

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def is_idle(self) -> bool:
        """While it is, messages are taken in batches, which costs a fraction of the CPU."""
        return False

    def finish(self) -> None:
        """Called after a signal, while messages still flow."""


def spin(make: Callable[[], N], arguments: list[str] | None = None) -> N:
    """Runs a node until it stops or is signalled. rclpy's own handlers would cut it off first."""
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    node, executor, ended = make(), SingleThreadedExecutor(), threading.Event()
    signalled: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda number, _: signalled.append(number))
    executor.add_node(node)
    spinner = node.in_background(lambda: _serve(node, executor, ended))
    while not (signalled or node.stopping.wait(0.05)):
        pass
    node.stopping.set()
    node.finish()
    ended.set()
    executor.wake()
    spinner.join(1)
    executor.shutdown(1)
    for action in list(node.waitables):  # They would keep DDS's shared memory from being freed.
        action.destroy()
    node.destroy_node()
    rclpy.shutdown()
    if node.failure:
        raise node.failure
    return node


def _serve(node: ScoaNode, executor: SingleThreadedExecutor, ended: threading.Event) -> None:
    while not ended.is_set():
        if not node.is_idle():
            executor.spin_once(_NAP)
        elif not ended.wait(_NAP):
            # The executor would set its wait up afresh for each message.
            for subscription in list(node.subscriptions):
                for _ in range(subscription.qos_profile.depth):
                    if not (
                        taken := subscription.handle.take_message(
                            subscription.msg_type, subscription.raw
                        )
                    ):
                        break
                    subscription.callback(taken[0])
            with suppress(TimeoutException):
                for _ in range(_MOST_CALLBACKS):
                    (handler := executor.wait_for_ready_callbacks(0)[0])()
                    handler.result()


def main(make: Callable[[], ScoaNode]) -> None:
    status = 0
    try:
        spin(make)
    except (ScoaError, InvalidTopicNameException) as error:
        print(error, file=sys.stderr)
        status = 2
    except KeyboardInterrupt:
        pass
    except Exception:
        traceback.print_exc()
        status = 1
    sys.stderr.flush()
    os._exit(status)  # A worker may be deep in native code, which aborts if Python unloads.
