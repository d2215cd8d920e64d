"""Python."""

from voirdire.languages.base import Language, Setting

PYTHON = Language(
    name="python",
    title="Python",
    spellings=("py", "python3"),
    suffixes=(".py",),
    comment="#",
    sample="print('ok')\n",
    grammar=f"{__name__}.grammar:GRAMMAR",
    toolchain=f"{__name__}.toolchain:PythonToolchain",
    snippets=f"{__name__}.snippets:PythonSnippets",
    notebook_suffix=".ipynb",
    read_notebook=f"{__name__}.notebooks:notebook_code",
    loads_by_name=True,
    takes_calls=True,
    settings=(
        Setting(
            "python_packages",
            '["numpy"]  # what programs may import, beside the standard library',
            "packages",
        ),
    ),
    signs={
        "unavailable": "ModuleNotFoundError: No module named",
        "no_file": "FileNotFound",
        "refused": "can't start new thread|not allowed to raise|current limit exceeds"
        "|no display name",
        "end_of_input": "EOFError",
        "out_of_input": r"EOFError|for int\(\) with base 10: ''",
        "asks_for_more": "EOFError|StopIteration|reading from stdin while output is captured",
        "chance": r"\b(?:secrets|uuid|multiprocessing)\b|\b(?:today|id)\s*\(|(?<![.\w])set\(",
        "loads_code": r"\b(?:__import__|importlib|runpy|pickle|marshal|ctypes|subprocess"
        r"|builtins|__builtins__)\b",
        "meddles": r"junitxml|\b_pytest|pluggy",
        "lists_files": "listdir|iterdir|scandir|python_files",
        "uses_file": r"^[ \t]*(?:from|import)[ \t]+\.?(\w+)",
        "defines_test": r"^\s*def test",
        "starts_unasked": r"(?:conftest|(?:site|user)customize|test_.*|.*_test)\.py|sitecustomize",
        "marks_package": r"__init__\.py",
    },
    highlighter="python",
)
