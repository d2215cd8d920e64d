import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voirdire
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.slots import slots_in

FILLED = "Q: {instruction}\nA: {answer_a}\nB: {answer_b}\n"
SLOTS = [
    *["{x}", "{{x}}", "{{ x }}", "{{{x}}}", "${x}", "#{x}", "{x!r}", "{x:>10}", "%(x)s", "{a[0]}"],
    *[
        "{{ item.gold | trim }}",
        "{{.Output}}",
        "{{#each x}}",
        "{% if x %}",
        "<%= x %>",
        "{réponse}",
    ],
    *["$output", "<<response>>", "[[response]]", "[INSERT RESPONSE HERE]", "__OUTPUT__", "%TEXT%"],
    *["{Answer A}", "{{ answer_a }}", "{ANSWER_A}", "{output_1}", "${x:-none}", '{{ v["x"] }}'],
]


@pytest.mark.parametrize("slot", SLOTS)
@pytest.mark.parametrize("rest", ["", FILLED, "{question}"])
def test_a_slot_that_nothing_fills_is_named(slot, rest):
    with pytest.raises(voirdire.InputError, match=re.escape(f"fill {slot} in the rubric r")):
        JudgeRubric("r", f"Judge {slot} now. {rest}").usable()


@pytest.mark.parametrize("line", ["{}", "A: {0}", "<a>%s</a>", "Gold: $gold", '"""<<gold>>"""'])
def test_a_doubtful_spelling_is_a_slot_where_it_stands_alone(line):
    assert len(list(slots_in(f"Judge this.\n{line}\nThanks."))) == 1


@pytest.mark.parametrize(
    "text",
    [
        'Answer as {"score": N} or {"a": {"b": [1]}}.',
        'Answer as {{"verdict": "A"}} or {{ "why": "..." }} or {{score: 5}}',
        "Answer as {score: 5, why: text} or {score:5}.\n{\n  verdict: A\n}",
        "Say [[A]], [[B]], [[tie]] or [[A>B]]. Choose from {A, B} or {A|B}.",
        "Verdict: {A or B}\nReason: {your answer}\nScore: [[rating]]",
        r"Put it in \boxed{A}. Check \frac{a}{b}, x^{n}, a_{ij} and $x$.",
        "It costs $5, is 50%sure, and prints $HOME, {} or %s.",
        "[User Question]\n<answer>\n[The Start of Assistant A's Answer]",
        'If none applies, give {"faults": {}}.\n  "faults": {},',
        r"A leftover \{name} or \{{name}} or \${name} is a fault.",
    ],
)
def test_text_that_only_looks_like_a_slot_is_let_through(text):
    assert JudgeRubric("r", text).usable().messages("q", "a", "b")[0] == text


def test_doubled_braces_and_dollars_leave_nothing_behind():
    rubric = JudgeRubric("r", '{{question}} ${answer_a} {"b": {answer_b}}').usable()
    assert rubric.messages("q", "a", "b") == ("", 'q a {"b": b}')


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text('{}$%<>[]\\ax_: "\n'))
def test_a_slot_is_found_after_any_paragraph(text):
    assert "{{ output }}" in slots_in(f"{text}.\n\n{{{{ output }}}}")


def test_every_command_refuses_before_it_judges(tmp_path):
    path = tmp_path / "one.txt"
    path.write_text("Grade it from 1 to 5.\n<Output>{{output}}</Output>")
    for call in (
        lambda: voirdire.rubric_check(path, path, "pairs"),
        lambda: voirdire.rubric_check(*[JudgeRubric("r", "{{output}}")] * 2, "pairs"),
        lambda: voirdire.rubric_eval(path, "pairs"),
        lambda: voirdire.rubric_search(path, "pairs", repair=True),
        lambda: voirdire.rubric_propagate(path, path, pairs="pairs"),
        lambda: voirdire.rubric_marks(path, path, tmp_path),
    ):
        with pytest.raises(voirdire.InputError, match=re.escape("{{output}}")):
            call()


def test_guidance_may_quote_code():
    text = 'It must print f"Hello, {name}!" and start from {} or ${x}.'
    assert not list(slots_in(text, about_code=True))
