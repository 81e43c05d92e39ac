"""What WeTA, WaTA and self-QA each add, in reporting houses seen through the sensor model.

python test/benchmark_ablations.py PLOT.svg [HOUSES]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from scoa_ros.cli.tables import table
from scoa_ros.evaluation.houses import Conditions, evaluate
from scoa_ros.evaluation.intervals import interval
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Frontier, Scoa


class Priced(Scoa):
    def __init__(self, network, factor):
        super().__init__(network)
        self.price *= factor


class EntropyGate(Scoa):
    """Asks whenever the action's entropy is over a threshold."""

    def __init__(self, network, threshold):
        super().__init__(network)
        self.threshold = threshold

    def settle(self, situation, choice):
        choice = super().settle(situation, replace(choice, worth=0 * choice.worth))
        eagerness = -np.inf if choice.question is None else choice.uncertainty - self.threshold
        return replace(choice, eagerness=float(eagerness))


class RandomQuestion(Scoa):
    """Asks when WeTA would, but any question."""

    def settle(self, situation, choice):
        choice = super().settle(situation, choice)
        if choice.question is None:
            return choice
        rng = np.random.default_rng(round(1e4 * situation.metres.sum()) + len(situation.yes))
        return replace(choice, question=int(rng.integers(len(situation.yes))))


class NoSelfQa(Scoa):
    """Has no idea where the target is kept, and takes no guess at an answer."""

    def choose(self, situation):
        name = np.random.default_rng(0).normal(size=len(situation.target))
        choice = super().choose(replace(situation, target=name / np.linalg.norm(name)))
        return replace(choice, self_lean=0 * choice.self_lean)


def plot(curves):
    """Success and SPL against the questions of a search."""
    parts = ['<rect x="-50" y="-30" width="600" height="330" fill="white"/>']
    for tick in range(6):
        parts.append(f'<path d="M0 {50 * tick}H400M{80 * tick} 0V250" stroke="#ddd"/>')
        parts.append(f'<text x="-28" y="{50 * tick + 4}">{1 - tick / 5:.1f}</text>')
        parts.append(f'<text x="{80 * tick - 3}" y="268">{tick}</text>')
    parts.append('<text x="140" y="288">Questions in a search</text>')
    for row, (name, metric) in enumerate((n, m) for m in ("success", "spl") for n in curves):
        points = sorted((80 * m["questions"], 250 * (1 - m[metric])) for m in curves[name])
        line = " ".join(f"{x:.0f},{y:.0f}" for x, y in points if x <= 400)
        colour, dashes = ("#1f62c9", "#c9571f")[row % 2], 'stroke-dasharray="6 3"' * (row > 1)
        style = f'fill="none" stroke="{colour}" stroke-width="2" {dashes}'
        parts.append(f'<polyline points="{line}" {style}/><path d="M410 {20 * row}h20" {style}/>')
        label = "SPL" if row > 1 else "Success"
        parts.append(f'<text x="435" y="{20 * row + 4}">{label}, {name}</text>')
    frame = 'viewBox="-50 -30 600 330" width="600" font-family="sans-serif" font-size="12"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n' + "\n".join(parts) + "\n</svg>\n"


def main(picture, count=100):
    network, rows, results = checkpoint.load(), [], {}
    seeds = [seed for seed in range(1_000_000, 1_000_000 + int(count)) if seed % 10 != 9]
    runs = {f"WeTA at {f} of its price": Priced(network, f) for f in (1, 0.5, 2)}
    runs |= {f"entropy over {t}": EntropyGate(network, t) for t in (0.75, 0.6, 0.45)}
    runs |= {"a random question": RandomQuestion(network), "frontier": Frontier(network)}
    runs |= {"alone": Scoa(network), "alone, no self-QA": NoSelfQa(network)}
    for name, policy in runs.items():
        conditions = Conditions(modelled=True, earshot=0 if "alone" in name else np.inf)
        results[name] = result = evaluate(seeds, policy, conditions)
        whole = results["alone" if "alone" in name else next(iter(runs))]["episodes"]
        losses = [a["spl"] - b["spl"] for a, b in zip(result["episodes"], whole, strict=True)]
        figures = {k: f"{v} {result['intervals'][k]}" for k, v in result["metrics"].items()}
        rows.append({"run": name} | figures | {"SPL, paired": interval(losses)})
        print(rows[-1], file=sys.stderr)
    mute = results["alone"]["metrics"] | {"questions": 0}
    curves = {
        label: [mute] + [result["metrics"] for name, result in results.items() if label in name]
        for label in ("WeTA", "entropy")
    }
    Path(picture).write_text(plot(curves))
    print(table(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
