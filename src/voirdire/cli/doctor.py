"""`doctor`."""

from dataclasses import asdict

import voirdire
from voirdire.cli import options
from voirdire.cli.output import print_json


def doctor(as_json: options.Json = False) -> None:
    """Check the sandbox, the compilers and the keys on this machine."""
    from voirdire.commands.doctor.document import document
    from voirdire.render.terminal import print_document

    checkups = voirdire.doctor()
    if as_json:
        print_json([asdict(each) for each in checkups])
        return
    print_document(document(checkups))
