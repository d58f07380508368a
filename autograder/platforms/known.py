"""Every platform that the grader knows. The first wins where two claim a download equally."""

from autograder.platforms.base import Platform
from autograder.platforms.blackboard import Blackboard
from autograder.platforms.brightspace import Brightspace
from autograder.platforms.canvas.platform import Canvas
from autograder.platforms.gradescope import Gradescope
from autograder.platforms.moodle import Moodle
from autograder.platforms.nbgrader.submitted import Nbgrader

PLATFORMS = (Blackboard(), Brightspace(), Canvas(), Gradescope(), Moodle(), Nbgrader())
_PLAIN = Platform()


def platform_named(name: str) -> Platform:
    """Plain folders and plain tables get the base class's behaviour."""
    return next((platform for platform in PLATFORMS if platform.name == name), _PLAIN)
