"""`doctor`."""

from dataclasses import asdict

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json


def doctor(as_json: options.Json = False) -> None:
    """Check the sandbox, the compilers and the keys on this machine."""
    from voirdire.render.terminal import console, plain, table

    checkups = voirdire.doctor()
    if as_json:
        print_json([asdict(each) for each in checkups])
        return
    grid = table(f"voirdire {voirdire.__version__}", "", "State", "")
    for each in checkups:
        good = "set up" if each.area == "model" else "ready"
        state = plain("unavailable", "yellow") if each.problem else plain(good, "green")
        grid.add_row(each.area, each.name, state, plain(each.problem or ""))
    console().print(grid, plain("No model was contacted.", "dim"))
