from tests.fixtures.course import *  # noqa: F403
