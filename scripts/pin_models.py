"""Save a model of each class that tests/released/ lacks, with its answers, for later releases to reproduce.

    PYTHONPATH=tests python -m scripts.pin_models

It writes the next models-N.zip and models-N.json, and never changes the earlier ones.
"""

import json
from pathlib import Path

from every_model import answer, examples

from pgmcourse.io import save_model

FOLDER = Path(__file__).parents[1] / "tests" / "released"
KEPT = 24  # numbers of each answer


def main() -> None:
    earlier = sorted(FOLDER.glob("models-*.json"))
    pinned = {name for path in earlier for name in json.loads(path.read_bytes())}
    new = {name: example for name, example in examples().items() if name not in pinned}
    if not new:
        print("Every class has a saved model already.")
        return
    # Many questions share their data, so each question holds only places in this list.
    data = {id(value): value for _, asked in new.values() for _, inputs in asked for value in inputs.values()}
    places = {key: place for place, key in enumerate(data)}
    lines = []
    for name, (model, asked) in new.items():
        rows = [
            [
                method,
                {key: places[id(value)] for key, value in inputs.items()},
                answer(model, (method, inputs))[:KEPT],
            ]
            for method, inputs in asked
        ]
        lines.append(f"{json.dumps(name)}: {json.dumps(rows)}")
    path = FOLDER / f"models-{len(earlier) + 1}.zip"
    save_model(
        {"models": {name: model for name, (model, _) in new.items()}, "data": list(data.values())}, path
    )
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"Saved {len(new)} models in {path.name}.")


if __name__ == "__main__":
    main()
