"""What a document shows in a terminal."""

import io
import os
from contextlib import redirect_stdout
from unittest.mock import patch

from voirdire.render.terminal import print_document


def printed(document, width=400):
    with redirect_stdout(io.StringIO()) as out, patch.dict(os.environ, COLUMNS=str(width)):
        print_document(document)
    return out.getvalue()
