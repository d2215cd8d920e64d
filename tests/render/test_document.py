"""The two renderers."""

from tests.support.terminal import printed
from voirdire.render.charts.lettering import wrapped
from voirdire.render.document import (
    Bullets,
    Document,
    Edit,
    Headline,
    Line,
    PageOnly,
    Passage,
    Quote,
    Section,
    SideBySide,
    Table,
    Text,
)
from voirdire.render.page import page

MARKUP = "<b>[red]\x1b[2J"


def test_text_stays_text_wherever_it_stands():
    toned = Text(MARKUP, "bad")
    blocks = [
        Headline(MARKUP, "bad", [MARKUP, toned], [f"{MARKUP} `{MARKUP}`"], MARKUP),
        Text(MARKUP, indent=2),
        Line(MARKUP),
        Bullets([MARKUP]),
        Table([MARKUP, f">{MARKUP}"], [[MARKUP, toned]], MARKUP),
        Section(MARKUP, [SideBySide([Quote(MARKUP, MARKUP)])], folded=True),
    ]
    assert printed(Document("", blocks)).count("<b>[red]<U+001B>[2J") == 17
    shown = page(Document(MARKUP, [*blocks, Edit([Passage(MARKUP, MARKUP, True, MARKUP)])]))
    assert shown.count("&lt;b&gt;[red]&lt;U+001B&gt;[2J") == 22


def test_the_terminal_does_not_make_what_only_the_page_shows():
    made = []

    def costly():
        made.append(True)
        yield Text("From the store.")

    document = Document("", [PageOnly(costly), Text("Everywhere.")])
    assert (printed(document), made) == ("Everywhere.\n", [])
    assert "From the store." in page(document)


def test_the_terminal_ends_with_the_next_step_and_keeps_its_command_whole():
    command = "voirdire review runs/a-long-name-for-a-folder"
    document = Document("", [Headline("Done.", "good", (), ["Decide:"], command), Text("A note.")])
    assert printed(document, width=20) == f"Done.\nA note.\nNext: Decide:\n  {command}\n"


def test_a_minus_sign_stays_with_its_number():
    assert wrapped("change -54.9 (-60.1)", 40) == ["change", "-54.9", "(-60.1)"]
