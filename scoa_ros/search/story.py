"""A search told line by line as it goes."""

from collections.abc import Callable

from scoa_ros.search.record import Run


class Narrator:
    """Give it the run whenever that has grown. Whoever puts a question aloud tells that."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._panoramas = self._questions = self._goals = self._notes = 0

    def __call__(self, run: Run) -> None:
        if run.remembered and not self._panoramas:
            self._tell(f"I know this house from {run.remembered} earlier views.")
        for note in run.notes[self._notes :]:
            self._notes += 1
            self._tell(note)
        for seen in run.panoramas[self._panoramas :]:
            self._panoramas += 1
            labels = dict.fromkeys(s.label for s in seen.sightings if s.believed)
            self._tell(f"Panorama {self._panoramas}: {', '.join(labels) or 'nothing that I know'}.")
        for exchange in run.questions[self._questions :]:
            self._questions += 1
            guess = exchange.to_json()["self_answer"]
            if not exchange.ask.aloud:
                self._tell(f"Robot, to itself: {exchange.ask.question.text} I think {guess}.")
            else:
                self._tell(f"Reply: {exchange.reply.value}." + f" I think {guess}." * bool(guess))
        for goal in run.goals[self._goals :]:
            self._goals += 1
            metres = run.panoramas[-1].pose.distance_to(goal.point)
            self._tell(f"Driving to ({goal.x:.1f}, {goal.y:.1f}), {metres:.1f} m away.")
