"""C++."""

from voirdire.languages.base import Language, Setting
from voirdire.languages.c import C

CPP = Language(
    name="cpp",
    title="C++",
    spellings=("c++",),
    suffixes=(".cpp", ".cc", ".cxx", ".c++"),
    headers=C.headers,
    also_compiles=C.suffixes,
    comment="//",
    sample=C.sample,
    grammar=f"{__name__}.grammar:GRAMMAR",
    toolchain=f"{__name__}.toolchain:CppToolchain",
    snippets=f"{__name__}.snippets:CppSnippets",
    settings=(Setting("cpp_flags", '"-std=c++17"'),),
    signs={
        **C.signs,
        "chance": "mt19937",
        "seeded_by_clock": r"mt19937\w*\s*\w*\s*[({][^;\n]*\btime\s*\(",
    },
    highlighter="cpp",
    debian_packages=("g++",),
)
