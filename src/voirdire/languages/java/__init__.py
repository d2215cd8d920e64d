"""Java."""

from voirdire.languages.base import Language, Setting

JAVA = Language(
    name="java",
    title="Java",
    suffixes=(".java",),
    library_suffixes=(".jar",),
    main="Main",
    comment="//",
    sample='class Main { public static void main(String[] a) { System.out.println("ok"); } }\n',
    grammar=f"{__name__}.grammar:GRAMMAR",
    toolchain=f"{__name__}.toolchain:JavaToolchain",
    snippets=f"{__name__}.snippets:JavaSnippets",
    settings=(Setting("java_flags", '""'), Setting("classpath", '["lib/*.jar"]', "files")),
    signs={
        "no_file": "FileNotFound|NoSuchFileException",
        "refused": "unable to create native thread|HeadlessException|AccessDeniedException",
        "out_of_input": "NoSuchElementException",
        "chance": "TimeMillis|nanoTime",
        "loads_code": r"\b(?:\w*ClassLoader|defineClass|ProcessBuilder|ScriptEngine\w*"
        r"|ToolProvider|JShell|ObjectInputStream)\b",
        "meddles": "addShutdownHook",
        "lists_files": "listFiles",
        "uses_file": r"\bnew ([A-Z]\w*)[(<]|\b([A-Z]\w*)\.\w+\(",
        "is_test": r"^\s*import\s+(?:static\s+)?org\.junit\b",
    },
    highlighter="java",
    debian_packages=("default-jdk-headless",),
)
