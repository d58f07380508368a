"""The oldest and newest versions that the handout allows, and Colab's, as a student has them."""

from dataclasses import replace

from autograder.judge.versions.environments import Standard
from autograder.judge.versions.recipes import recipe_for
from tests.support.bundled import ASSIGNMENT

STUDENTS_TOOLS = ("pytest>=8.4", "ipykernel", "nbclient")
MORE = {"oldest": ("pytest==8.4.*",), "colab": ("ipython==7.34.*", "pandas==2.2.2", "ruff")}


def python_of(name):
    """Needs the fixture `other_pythons`."""
    recipe = recipe_for(name, ASSIGNMENT)
    requirements = (*recipe.requirements, *STUDENTS_TOOLS, *MORE.get(name, ()))
    return Standard(replace(recipe, requirements=requirements)).provide().python
