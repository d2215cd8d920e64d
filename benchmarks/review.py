"""How long the next item takes to appear in Chromium, in a class of 2,000.

The example class is graded, and its results are copied to make up the number.
"""

import shutil
import statistics
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

import voirdire
from voirdire.grading.records import Dossier
from voirdire.store import Store

EXAMPLE = Path(__file__).parent.parent / "examples" / "leap-years"
STUDENTS = 2000
PRESSES = 30

# From the key to the frame after the one in which another student's heading is drawn.
TIME_A_KEY = """async (key) => {
  const heading = () => document.querySelector("#item h2").textContent;
  const before = heading(), start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  do await new Promise(requestAnimationFrame); while (heading() === before);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


def large_class(folder: Path) -> None:
    result = voirdire.grade(EXAMPLE, grader=lambda _: {"score": 100}, out=folder)
    names = tuple(f"student-{number:04}" for number in range(STUDENTS))
    with Store(folder, write=True) as store:
        originals = [(each, store.get(result.run, Dossier, each.id)) for each in result.grades]
        for name, (graded, dossier) in zip(names, cycle(originals)):
            store.put(result.run, [((name,), replace(graded, id=name)), ((name,), dossier)])
        store.put(result.run, [((), replace(result.session, students=names))])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        large_class(Path(folder))
        with voirdire.review(folder) as review, review.page() as url, sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(url)
            page.locator("#item h2").wait_for()
            for key, action in (("j", "next"), ("a", "accept, then next")):
                times = sorted(page.evaluate(TIME_A_KEY, key) for _ in range(PRESSES))
                print(
                    f"{action}: median {statistics.median(times):.0f} ms, "
                    f"nine in ten within {times[PRESSES * 9 // 10 - 1]:.0f} ms, "
                    f"slowest {times[-1]:.0f} ms"
                )


if __name__ == "__main__":
    main()
