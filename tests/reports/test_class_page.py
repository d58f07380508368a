import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.graded_class import GradedClass, faulted, graded, student

pytestmark = pytest.mark.slow

MARKUP = '</title><img src=x onerror="alert(1)"><script>alert(1)</script>' + "w" * 200


def mistaken(**fields):
    result = graded(knn=20, **fields)
    result.checks[1].hint, result.checks[1].mistake = "Ties go to the smallest label.", "ties"
    return result


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    results = [
        (student(1, name=MARKUP), mistaken(staff_notes=[MARKUP], final_accuracy=0.77)),
        (student(2), mistaken(final_accuracy=0.75)),
        (student(3, group="a"), graded(answer=MARKUP, final_accuracy=0.77)),
        (student(4, group="a"), graded(answer=MARKUP)),
        (student(5), faulted().model_copy(update={"problem": MARKUP})),
    ]
    room = GradedClass(tmp_path_factory.mktemp("class"), results)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto((room.out / "class.html").as_uri())
        yield page
        browser.close()


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("h1", "2 of 5 grades are final"),
        ("section:first-child .urgent", "The grader failed 1"),
        ("#scores", "lowest 74 median 84 mean 84 highest 94"),
        ("#functions", "majority_vote 50% metrics f1 100%"),
        (
            "#mistakes",
            "2 majority_vote: gives a wrong answer (40 points in all) Ties go to the smallest label.",
        ),
        ("#accuracy", "0.7700 2 students 0.7500 1 student"),
    ],
)
def test_each_section_has_its_figures(page, section, expected):
    assert expected in " ".join(page.inner_text(section).split())


def test_identical_work_is_listed_but_not_a_groups_own(page):
    links = page.locator("#identical a").all_inner_texts()
    assert [text.split()[-1] for text in links] == ["student01", "student02"]


def test_students_text_stays_text_and_fits_a_phone(page):
    assert page.locator("img, script").count() == 0
    assert MARKUP in page.inner_text("#attention")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_name_leads_to_the_students_feedback(page):
    page.click("#students a:text-is('student02')")
    assert page.title() == "Feedback for student02"
    page.go_back()
