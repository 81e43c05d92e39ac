"""A small data folder in the benchmarks' formats: houses that are one corridor each."""

import base64
import json

import numpy as np

LENGTH, SCANS = 8, ("houseA", "houseB", "houseC")
TINY = {"batch": 8, "steps": 6, "hidden": 16, "word_size": 4, "caption_words": 8, "held_out": 1}


def episode(scan, number, start, goal):
    way = [
        f"v{n}" for n in (range(start, goal + 1) if start < goal else range(start, goal - 1, -1))
    ]
    pano = {"pano": way[0], "heading": 0.3 * number, "elevation": 17.5}
    paths = {"planner_path": way[:6], "player_path": way[:2], "end_panos": way[-1:]}
    return {
        "inst_idx": number,
        "game_idx": number,
        "scan": scan,
        "target": "lamp",
        "start_pano": pano,
        **paths,
    }


def write(root):
    """Viewpoints are 2 m apart along +y, and each lamp is at the northern end."""

    def put(name, content):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content if isinstance(content, str) else json.dumps(content))

    north, other = (
        "\n".join(f"{row}: a {thing}" for row in ("down", "middle", "top"))
        for thing in ("lamp", "wall")
    )
    rng, lines = np.random.default_rng(0), []
    for scan in SCANS:
        put(
            f"navgpt/observations_list/{scan}.json",
            {f"v{n}": [north] + [other] * 7 for n in range(LENGTH)},
        )
        nodes = [
            {
                "image_id": f"v{n}",
                "pose": [0] * 7 + [2 * n] + [0] * 8,
                "included": True,
                "unobstructed": [abs(n - m) == 1 for m in range(LENGTH)],
            }
            for n in range(LENGTH)
        ]
        put(f"connectivity/{scan}_connectivity.json", nodes)
        for n in range(LENGTH):
            features = base64.b64encode(rng.random((36, 2048), np.float32).tobytes()).decode()
            lines.append(f"{scan}\tv{n}\t640\t480\t60\t{features}\r\n")
    put("features.tsv", "".join(lines))
    put("matterport_metadata/scenes_train.txt", "\n".join(SCANS[:2]))
    for name, scans in ("train", SCANS[:2]), ("val_seen", SCANS[:1]), ("val_unseen", SCANS[2:]):
        put(
            f"ndh/{name}.json",
            [episode(scan, n, n, LENGTH - 1) for scan in scans for n in range(5)],
        )
    last = episode(SCANS[2], 0, 6, 7)
    whole = {"start_pano_list": [episode("", 0, 0, 7)["start_pano"]], "player_path_total": ["v0"]}
    put("ndh_full/val_unseen_seq.json", [last | whole])
    return root
