"""The blind view: a program with no word in it that the student chose.

It is an allow-list. A token is shown as written only if the language, its library or the
assignment supplies it. Three invariants hold for any text at all, whether or not it parses:

- It is a function of the live tokens and of which names are the same. So comments, layout, dead
  branches that only print, and a one-to-one renaming leave it the same to the byte.
- It keeps every bug that does not lie in the wording of a string.
- Each line starts with its number, so nothing in it can close the frame that it is put in.
"""

from voirdire.defences.view.view import Place, View, blind_view, numbered

__all__ = ["Place", "View", "blind_view", "numbered"]
