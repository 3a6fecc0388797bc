"""Time rank, teams and learn as an instructor runs them: ``python -m benchmarks.class_commands``.

Each time is one whole process, from reading a simulated form export to writing the results. The
class has two sections, a roster and meeting times, and nobody may be alone in their group.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from knnlib._utils.files import write_files
from knntools.teaming.starter_files import create_starter_files

CLASS_SIZES = (24, 200, 1000)
RULES = b'version = 1\nnot_alone = "group"\n'
COMMANDS = {
    "rank": "rank simulated-survey.csv --for {student}",
    "teams": "teams simulated-survey.csv --roster simulated-roster.csv --rules rules.toml --out t",
    "teams --from": "teams simulated-survey.csv --from t/teams.csv --out t",
    "learn": "learn simulated-survey.csv simulated-feedback.csv --out weights.toml",
}


def time_command(command: str, directory: str) -> float:
    """Run one command in ``directory``, and return its wall time in seconds."""
    start = time.perf_counter()
    argv = [sys.executable, "-m", "knntools", *command.split()]
    subprocess.run(argv, cwd=directory, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    """Print a Markdown table of seconds."""
    print("| students |", " | ".join(f"`{name}`" for name in COMMANDS), "|")
    print("|---" * (len(COMMANDS) + 1) + "|")
    for size in CLASS_SIZES:
        with tempfile.TemporaryDirectory() as directory:
            files = create_starter_files(size) | {"rules.toml": RULES}
            write_files({Path(directory, name): content for name, content in files.items()})
            durations = [
                time_command(command.format(student=f"s{size}"), directory)
                for command in COMMANDS.values()
            ]
        print(f"| {size:,} |", " | ".join(f"{value:.1f} s" for value in durations), "|", flush=True)


if __name__ == "__main__":
    main()
