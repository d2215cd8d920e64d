"""C. C++ builds on all that is here."""

from voirdire.languages.base import Language, Setting

C = Language(
    name="c",
    title="C",
    suffixes=(".c",),
    headers=(".h", ".hpp", ".hh", ".hxx"),
    comment="//",
    sample='#include <stdio.h>\nint main(void) {\n    puts("ok");\n    return 0;\n}\n',
    grammar=f"{__name__}.grammar:GRAMMAR",
    toolchain=f"{__name__}.toolchain:CToolchain",
    snippets=f"{__name__}.snippets:CSnippets",
    settings=(Setting("c_flags", '"-Wall -std=c11"'),),
    signs={
        # A refusal is reported only where the programmer checks for one.
        "refused_in_silence": r"\b(?:socket|sem_open|shm_open|shmget|semget|msgget|mq_open|mkfifo"
        r"|ptrace)\s*\(",
        "not_chance": r"^[ \t]*#[ \t]*include.*",
        "loads_code": r"\b(?:posix_spawnp?|dlopen|mprotect|PROT_EXEC)\b",
        "uses_file": r'^[ \t]*#[ \t]*include[ \t]*"([^".]+)',
    },
    highlighter="c",
    debian_packages=("gcc",),
)
