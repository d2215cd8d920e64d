from playwright.sync_api import expect

import voirdire
from tests.reviewing.conftest import MARKUP


def test_the_queue_from_the_keyboard(page, course):
    def press(*keys, then):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#item .card")).to_contain_text(then)

    with voirdire.review(course.run, by="Jo") as review, review.page() as address:
        page.goto(address)
        press(then="No mark yet")
        press(*"m0", "Enter", then="wrong")
        expect(page.locator(".listing").first).to_contain_text(f"{MARKUP} <U+001B>")
        expect(page.locator("dl").first).to_contain_text("Expected700")
        press(*"m35", "Escape", *"njunk", "Enter", then="flagged")
        expect(page.locator(".flagged")).to_contain_text("full marks")
        press("u", then="wrong")
        press(*"/rig", "Enter", then="Graded: 100")

        voirdire.decide(course.run, "right", 90, by="Sam")
        press("a", then="Decided by Sam: 90")
        expect(page.locator("#message")).to_contain_text("Not saved")
        assert [each.by for each in review.item("right").history] == ["Sam"]
        first, undone = review.item("wrong").history
        assert (first.score, first.note, undone.undo) == (35, "junk", True)


def test_labels_reach_the_check(page, check):
    before = check()
    waiting = len(before.awaiting)
    with voirdire.review(before.folder) as review, review.page() as address:
        page.goto(address)
        for key, current in (("b", 0), ("t", 1), ("u", 2), (None, 1)):
            name = before.awaiting[current].id[:13]
            expect(page.locator("[aria-current=true]")).to_contain_text(name)
            if key:
                page.keyboard.press(key)
        assert set(review.item(before.awaiting[0].id).details) == {"prompt", "answers"}
    assert len(check().awaiting) == waiting - 1
