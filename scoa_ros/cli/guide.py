"""`scoa guide`."""

import sys
from argparse import Namespace
from functools import cache, partial
from pathlib import Path
from typing import Any

from scoa_ros.cli.records import failed
from scoa_ros.errors import ScoaError
from scoa_ros.files import writable, write_atomically

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    words = " ".join(arguments.words)
    if not arguments.robot:
        return _here(arguments, words)
    if arguments.memory or arguments.person != "keyboard":
        raise ScoaError(
            "A running robot has its own memory and voice. Leave out --memory and --person."
        )
    from scoa_ros.cli.find import follow

    return follow("guide", words, arguments)


def _here(arguments: Namespace, words: str) -> dict[str, Any]:
    out = writable(arguments.out)
    if arguments.memory and arguments.person == "simulated":
        raise ScoaError("No simulated person knows that house. Use --person keyboard or voice.")
    import numpy as np

    from scoa_ros.cli.people import Speaker, Typist
    from scoa_ros.guide.clues import Index
    from scoa_ros.guide.homes import Home
    from scoa_ros.guide.meanings import Meanings
    from scoa_ros.guide.session import Guidance, Session, Visitor
    from scoa_ros.perception.detector import Detector
    from scoa_ros.report import route
    from scoa_ros.sim.house import House
    from scoa_ros.sim.lost import LostPerson
    from scoa_ros.sim.tour import toured

    memory, detector = arguments.memory, cache(partial(Detector, arguments.models))
    known = _remembered(memory) if memory else toured(arguments.house, arguments.models)
    home = Home(known, lambda seen, label: detector().recall(seen, label))
    index = Index(home.atlas, Meanings(arguments.models))
    visitor: Visitor = Typist()
    if arguments.person == "voice":
        visitor = Speaker(arguments.models)
    elif arguments.person == "simulated":
        visitor = LostPerson(
            House.generate(arguments.house), np.random.default_rng(arguments.house)
        )
        print(words := words or visitor.request(), file=sys.stderr)
    if not (words or memory):
        write_atomically(
            plan := out / f"house-{arguments.house}.png", route.picture(home, Guidance())
        )
        print(f"Pick a spot to be lost at in {plan}", file=sys.stderr)
    guidance = Session(index, visitor).guide(words)
    if guidance.outcome == "located":
        guidance.reason += " Only a running robot can come to you: add --robot."
    if isinstance(visitor, Speaker):
        visitor.tell(guidance.reason)
    record = route.write(guidance, home, out)
    print(f"Map: {record['map']}", file=sys.stderr)
    return record


def _remembered(folder: Path) -> Any:
    from scoa_ros.search.houses import HouseMemory

    folder = folder.expanduser()
    houses = sorted(
        index.parent
        for where in ("", "*/", "houses/*/")
        for index in folder.glob(f"{where}house.json")
    )
    if not houses:
        raise ScoaError(
            f"{folder} holds no house memory. A robot keeps them in ~/.ros/scoa/houses."
        )
    if len(houses) > 1:
        raise ScoaError(f"{folder} holds several houses. Name one: {', '.join(map(str, houses))}.")
    return HouseMemory(houses[0], warn=print)


def describe(record: dict[str, Any]) -> str:
    return str(record["reason"]).replace(". ", ".\n")
