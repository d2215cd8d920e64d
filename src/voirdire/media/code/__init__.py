"""Programs, as a medium."""

from voirdire.media.code.medium import CodeMedium

CODE = CodeMedium()
