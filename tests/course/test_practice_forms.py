"""The checks that run in a browser say what the notebook's checks say."""

import json
from pathlib import Path

import nbformat
import pytest

pytest.importorskip("playwright")

from browsers import launched

from forecasting_course.publish import render
from forecasting_course.publish.forms import answer_form, drill_form, unanswered_form
from forecasting_lib.course.practice import check, drill
from forecasting_lib.course.practice.answers import question_for
from forecasting_lib.course.practice.drills.problems import METHODS
from forecasting_lib.course.practice.questions import Number
from forecasting_lib.course.practice.reading import entries

EXERCISES = Path(__file__).parents[2] / "notebooks/exercises"
SUBMIT_EACH = """(answers) => JSON.stringify(JSON.parse(answers).map((texts) => {
  document.querySelectorAll("input").forEach((box, at) => { box.value = texts[at] ?? ""; });
  document.querySelector("button").click();
  return document.querySelector(".fl-verdict").textContent.trim();
}))"""


@pytest.fixture(scope="module")
def page():
    with launched("chromium") as program:
        yield program.new_page()


def verdicts(page, form, answers):
    page.set_content(render.output_html(render.as_output(form)))
    # As JSON, since Playwright is slow to carry thousands of values one by one.
    return json.loads(page.evaluate(SUBMIT_EACH, json.dumps(answers)))


def typed_numbers(right, slips):
    """The right values and each slip, rounded in every way; then one box at a time spoilt."""
    for values in [right, *(slip for slip in slips if len(slip) == len(right))]:
        for decimals in (0, 1, 2, 3, 4, 12):
            yield [f"{value:.{decimals}f}" for value in values]
    for place, value in enumerate(right):
        near = [-value, value + 0.004, value + 0.02, value - 0.3, 2 * value + 7]
        written = [f" {value}% ".replace("-", "−"), f"{100 * value:.2f}%", f"{value:,.3f}".replace("-", "–")]
        written += [f"{value:.3f}".replace(".", ","), f"{value:_.3f}".replace("_", " "), str(100 * value)]
        for text in [*map(str, near), *written, "", "...", "1,5", "1,2,3", "-", "ten", "0x10"]:
            yield [*map(str, right[:place]), text, *map(str, right[place + 1 :])]


def test_every_question_is_judged_as_in_the_notebook(page):
    cells = [cell for path in sorted(EXERCISES.glob("*.ipynb")) for cell in nbformat.read(path, 4).cells]
    forms = list(filter(None, map(unanswered_form, cells)))
    assert len(forms) > 80
    for form in forms:
        label = form.data["title"].split()[-1]
        question, boxes = question_for(label), len(form.data["boxes"])
        known = [entries(answer) for answer in (question.right, *question.slips)]
        if isinstance(question, Number):
            answers = list(typed_numbers(known[0], known[1:]))
        else:
            known += [known[0][::-1], ["z"], ["no idea"], *([each] for each in question.also)]
            answers = [parts if len(parts) == boxes else [", ".join(parts)] for parts in known]
            answers += [[f"({text.upper()})" for text in answer] for answer in answers]
        wanted = [repr(check(label, answer)).replace("letters, in quotes", "letters") for answer in answers]
        assert verdicts(page, form, answers) == wanted, label


@pytest.mark.parametrize("method", METHODS)
def test_a_drill_is_judged_as_in_the_notebook(page, method):
    problem = drill(method, seed=3)
    cells = problem.cells()
    right = [str(cell["right"]) for cell in cells]
    answers = [right, right[:1]]
    for place, cell in enumerate(cells):
        wrong = [
            cell["right"] + 0.4,
            cell["right"] + 1234,
            *(slip for slip, _ in cell["slips"]),
            *cell["honest"],
        ]
        answers += [[*right[:place], str(value)] for value in wrong]

    counts = (problem.blank_table() == "?").sum(axis=1)

    def in_rows(answer):
        texts = iter(answer)
        return [[next(texts, None) for _ in range(count)] for count in counts if count]

    wanted = [repr(problem.check(in_rows(answer))) for answer in answers]
    assert verdicts(page, drill_form(problem), answers) == wanted
    assert wanted[0].startswith("✓")


@pytest.mark.parametrize(("right", "typed"), [(0.375, "37.5%"), (3759, "3,759"), (-25, "–25")])
def test_a_number_may_be_typed_as_it_is_printed(page, right, typed):
    form = answer_form('x = ...\ncheck("2.1a", x)')
    form.data.update(right=[right], decimals=3)
    assert verdicts(page, form, [[typed]]) == ["✓ Correct."]


def test_a_choice_may_be_typed_in_quotes_as_in_the_notebook(page):
    form = answer_form('order = ...\ncheck("2.6", order)')
    assert verdicts(page, form, [['["b", "c", "a"]'], ["“B C A”"]]) == ["✓ Correct."] * 2


def test_a_deck_of_exercises_has_forms_only_where_it_can_check(tmp_path):
    def has_form(source):
        return "fl-form" in render.cell_html(
            nbformat.v4.new_code_cell(source, metadata={"tags": ["answer"]}), tmp_path
        )

    assert has_form('x = ...\ncheck("2.1a", x)')
    others = [
        'x = 65.4\ncheck("2.1a", x)',
        'x = ...\ncheck("2.7", x)',
        'x = ...\ncheck("99.1", x)',
        "x = ...\n(",
    ]
    assert not any(map(has_form, others))
