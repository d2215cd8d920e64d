"""Downloads as each platform writes them."""

import io
import json
import re
import zipfile

from tests.support.data import write_files

LAYOUTS = (
    *("canvas", "moodle", "moodle-flat", "blackboard", "brightspace", "brightspace-flat"),
    *("gradescope", "repository"),
)


def make_download(layout, path, programs, *, filename="main.py", late=()):
    """Write a download to `path`, which is a zip if it ends in .zip, and else a folder.

    `programs` maps each student's name ("Ada Lovelace") to their code, to a dict of their files,
    or to None for a PDF alone. `late` names those whom Canvas marks as late.

    The student at index i has the `platform_id` str(1001 + i): Canvas's user id, Moodle's
    participant id, Blackboard's username, Brightspace's user id and Gradescope's SID. In
    "repository" it is the login, "ada-lovelace", of the repository hw1-ada-lovelace. Gradescope
    also gives the e-mail address s1001@example.edu.
    """
    files, metadata = {}, ""
    for number, (name, work) in enumerate(programs.items(), start=1001):
        if not isinstance(work, dict):
            work = {"essay.pdf": "%PDF-1.7"} if work is None else {filename: work}
        for index, (own, content) in enumerate(work.items()):
            files[_prefix(layout, name, number, index, name in late) + own] = content
        if layout == "blackboard":
            prefix = _prefix(layout, name, number, 0, False)
            files[f"{prefix[:-1]}.txt"] = receipt(name, number, {prefix + own: own for own in work})
        metadata += (
            f"submission_{number + 70000}:\n  :submitters:\n"
            f"  - :name: {json.dumps(name, ensure_ascii=False)}\n    :sid: '{number}'\n"
            f"    :email: s{number}@example.edu\n  :created_at: 2025-01-15 10:00:00.000000000 Z\n"
        )
    if layout == "gradescope":
        files["assignment_42_export/submission_metadata.yml"] = f"---\n{metadata}"
    if layout.startswith("brightspace"):
        files["index.html"] = "<html><table></table></html>"
    if path.suffix != ".zip":
        return write_files(path, files)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(files))
    return path


def receipt(name, user, files, comment="There are no student comments for this assignment."):
    """Blackboard's. `files` maps each name in the download to the student's own."""
    listed = "".join(
        f"\tOriginal filename: {own}\n\tFilename: {at}\n\n" for at, own in files.items()
    )
    return (
        f"Name: {name} ({user})\nAssignment: Lab 1\n"
        "Date Submitted: Thursday, October 1, 2026 9:00:00 AM EDT\nCurrent Grade: Needs Grading\n\n"
        "Submission Field:\nThere is no student submission text data for this assignment.\n\n"
        f"Comments:\n{comment}\n\nFiles:\n{listed or 'No files were attached to this submission.'}"
    )


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _prefix(layout, name, number, index, late):
    words = re.findall(r"\w+", name.lower())
    sortable = "".join(words[-1:] + words[:-1])
    return {
        "canvas": f"{sortable}{'_LATE' * late}_{number}_{number * 100 + index}_",
        "moodle": f"{name}_{number}_assignsubmission_file/",
        "moodle-flat": f"{name}_{number}_assignsubmission_file_",
        "blackboard": f"Lab 1_{number}_attempt_2026-10-01-09-00-00_",
        "brightspace": f"{number}-77 - {name} - Oct 1, 2026 900 AM/",
        "brightspace-flat": f"{number}-77 - {name} - Oct 1, 2026 900 AM - ",
        "gradescope": f"assignment_42_export/submission_{number + 70000}/",
        "repository": f"hw1-submissions/hw1-{'-'.join(words)}/",
    }[layout]
