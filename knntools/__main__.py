"""Lets ``python -m knntools`` run the ``knnlib`` command."""

from knntools.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
