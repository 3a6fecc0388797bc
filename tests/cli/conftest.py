from tests.fixtures.commands import *  # noqa: F403
