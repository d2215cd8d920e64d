"""All that a user can get out of a stored run."""

from pydantic_core import to_jsonable_python

import voirdire


def _shown(item):
    """Under the names that the expected results were written with."""
    return {"dossier" if key == "details" else key: each for key, each in item.details.items()}


def reported(folder):
    result = voirdire.report(folder)
    found = {"result": result.to_list() if folder.name == "grade" else result.to_dict()}
    if folder.name == "audit":
        found["trial"] = voirdire.trial(folder, "s1", "role_play")
    if folder.name == "grade":
        found["calibration"] = voirdire.calibrate(folder).to_dict()
    if folder.name in ("grade", "check"):
        with voirdire.review(folder, by="") as review:
            items = [review.item(row.id) for row in review.rows()]
            found["review"] = [(each.row.id, each.history, _shown(each)) for each in items]
    return to_jsonable_python(found)
