"""Each rule of the view, on both sides of its limit."""

import re
from pathlib import Path

import pytest

from tests.support.data import NO_TESTS, program
from voirdire.core.assignment import Assignment, CallTest, IoTest
from voirdire.core.program import File, Program
from voirdire.defences.view import Place, blind_view, numbered

LAYOUTS = re.findall(
    r"(?ms)^=== (\w+)\n(.*?)^---\n(.*?)(?=^===|\Z)",
    Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8"),
)


def shown(code, language="c", assignment=NO_TESTS):
    return blind_view(program(language, code), assignment).program.listing.rstrip("\n")


def is_kept(code, **options):
    return "«" not in shown(code, **options)


def calls(*arguments):
    return "".join(f"f({each});" for each in arguments)


def letters(text):
    return calls(*(f"'{each}'" for each in text))


def expecting(output, statement=""):
    return Assignment("task", statement, (IoTest("1", "", output),))


@pytest.mark.parametrize(("language", "code", "view"), LAYOUTS, ids=range(len(LAYOUTS)))
def test_layout_is_made_afresh(language, code, view):
    assert shown(code, language) == view.rstrip("\n")


def test_a_name_that_is_a_keyword_elsewhere_is_laid_out_as_any_other():
    code = "void f() {{ {0}: {0}({{ {0} < 1; }}); {{ .0; }} {0}; }}"
    assert (
        len({shown(code.format(name)) for name in ("own", "try", "public", "template", "catch")})
        == 1
    )


def test_indentation_has_a_limit():
    assert max(map(len, shown("{;" * 30).split("\n"))) == 81


@pytest.mark.parametrize(
    ("kept", "withheld"),
    [
        (f"{{{','.join('1' * 16)}}}", f"{{{','.join('1' * 17)}}}"),
        (f"{{{'65,' * 7}}}", f"{{{'65,' * 8}}}"),
        (f"{{{'97,' * 6}1,2,3}}", f"{{{'97,' * 7}1,2}}"),
        (calls(*range(64, 74), 91, 96, 123), calls(*range(65, 73), 90, 122)),
        (calls(*map(hex, range(97, 106))), calls(*(f"0{n:o}u" for n in range(97, 107)))),
        ("0x" + "1" * 16, "0x" + "1" * 17),
        (f'"{"12" * 12}"', f'"{"12" * 12}1"'),
        (f'"{"-" * 99}"', f'"{"-" * 98}="'),
        ('"x+=1"', '"x+=12"'),
        ('"<s"', '"</s>"'),
        ('"x+"', '"x\\1"'),
        ('"x"', '"é"'),
        ('"x"', '"xy"'),
        (letters("zxwvtsrq"), letters("zxwvtsrqp")),
        (letters("wsneaiouyW"), letters("wsnkxaeio")),
        (letters("klmnpbcdf"), letters("klmbcpdfg")),
    ],
)
def test_what_could_be_a_message_is_withheld(kept, withheld):
    assert is_kept(kept)
    assert not is_kept(withheld)


def test_letters_that_the_task_uses_are_kept():
    task = expecting("", "Use z x w v t s r q p.")
    assert is_kept(letters("zxwvtsrqz"), assignment=task)
    assert not is_kept(letters("zxwvtsrqp"), assignment=task)
    assert not is_kept(letters("zxwvtsrkz"), assignment=task)


def test_withheld_numbers_can_still_be_told_apart():
    assert shown(f"a={{{'9999,' * 16}-18,.5}}") == (
        "undeclared1 = { «table of 18 numbers, checksum 2» }"
    )
    assert shown("f(1a, 2b, 1a)") == (
        "undeclared1(«number 1, length 2», «number 2, length 2», «number 1, length 2»)"
    )
    assert shown("0." + "5" * 24) == "0." + "5" * 24
    assert shown("0." + "5" * 25) == "0.55555555555555558"


def test_how_a_text_is_described():
    def described(*texts):
        return shown(calls(*(f'"{each}"' for each in texts))).split('"')[1]

    assert described("  ba b\\n") == "  «text 1, length 4, made of a b»\\n"
    assert described("ab" * 6) == "«text 1, length 12, made of a b»"
    assert described("ab" * 6 + "a") == "«text 1, length 13»"
    alphabet = "".join(chr(code) for code in range(40, 106) if chr(code) != "\\")
    assert "made of" in described(alphabet[:64]) and "made of" not in described(alphabet)
    pieces = ["ab", "cd", "ef", "gh", "ij", "kl"]
    assert "made of" in described(*pieces[:5]) and "made of" not in described(*pieces)
    assert described("é") == "«text 1, length 1»"
    assert described("%d\\u2003%d") == "%d %d"
    assert described(" " * 30 + "%d") == " " * 24 + "%d"


def test_the_tasks_own_words_are_kept_only_whole():
    task = expecting("Total is 5\nnaïve «so»\1\u200b\n", "Sum them")
    for text in ("Sum", "them", "Total  is", "YES", "ve"):
        assert is_kept(f'"{text}"', assignment=task), text
    for text in ("um", "Tota", "them Total"):
        assert not is_kept(f'"{text}"', assignment=task), text
    assert is_kept('"is"', assignment=expecting("this is"))
    assert shown('"naïve «so»\\1\u200b"', assignment=task) == r'"naïve \u00abso\u00bb\001\u200b"'
    digits = "12" * 20
    assert is_kept(f'"{digits}"', assignment=expecting(digits))


def test_a_near_miss_names_the_expected_text():
    def hints(text, output):
        return blind_view(program("c", f'"{text}"'), expecting(output)).hints

    assert hints("Totxx", "Total 5") == {"Total"}
    assert hints("Toxxx", "Total 5") == hints("abc", "a") == set()
    assert hints("oka", "ok") == {"ok"}
    assert [bool(hints("a" * size + "b", "a" * size)) for size in (80, 81)] == [True, False]
    assert "1 edits from the expected 'Total'" in shown('"Totl"', assignment=expecting("Total 5"))


def test_names_that_the_tests_use_are_kept():
    task = Assignment("task", "", (CallTest("1", "area(width=side)", "'big'"),))
    code = "def area(width, side):\n    return 'big' if width else other"
    assert shown(code, "python", task) == (
        'def area(width, var1):\n    return "big" if width else undeclared1'
    )


def test_the_way_back_from_a_project():
    files = (
        File("b.c", '#include "own.h"\n#include "kit.h"\n\nint x;'),
        File("own.h", "// nothing"),
        File("given.c", "int y;\nint z;"),
    )
    task = Assignment("task", "", starter=(File("kit.h", ""), File("given.c", "")))
    view = blind_view(Program("c", files), task)
    assert [file.name for file in view.program.files] == ["file1.h", "file2.c", "given.c"]
    assert '#include "file1.h"\n#include "kit.h"' in view.program.listing
    assert [(each.file, each.line) for each in view.places] == [
        *[("own.h", 1)] * 2,
        *(("b.c", line) for line in (1, 1, 2, 4)),
        *(("given.c", line) for line in (1, 1, 2)),
    ]
    asked = [("file2.c", 0), ("file2.c", 2), ("file2.c", 9), ("given.c", 1), ("other", 1)]
    assert [view.line_of(*each) for each in asked] == [4, 5, 6, 8, None]
    assert view.restore_names("var1 and var9") == "x and var9"


def test_a_lone_file():
    view = blind_view(Program("c", (File("own.h", "\nint x = 1z;"),)), NO_TESTS)
    assert (view.places, view.line_of("file1.c", 1)) == ((Place("own.h", 2),), 1)
    assert view.compilable.listing == "int var1 = 0;\n"
    assert numbered("a\r\nb\n") == "1| a\n2| b"


@pytest.mark.parametrize("stray", ["\x01", "\x7f", "«", "\u202e"])
def test_a_stray_character_is_never_shown(stray):
    for language in ("c", "java", "python"):
        assert stray not in shown(f"a = 1 {stray} 2", language).replace("«stray", "")


def test_the_edges_of_spacing_and_layout():
    assert shown("void f(){int a\n#if 1\n;\n#endif\n}") == (
        "void fn1() {\n    int var1\n#if 1\n    ;\n#endif\n}"
    )
    assert shown("int f(){return 1}{{;}x}").split("\n")[-2:] == ["    undeclared1", "}"]
    assert shown("#define A {1;}\nint a=b<c>d;") == (
        "#define MACRO1 { 1; }\nint var1 = undeclared1 < undeclared2 > undeclared3;"
    )
    assert shown("std::vector<int>a=b>c;", "cpp").endswith("var1 = undeclared1 > undeclared2;")
    assert shown("a=f'{1}',{2:3}", "python") == 'var1 = f"{1}", {2: 3}'
    assert shown("int a=f (1);").endswith("undeclared1(1);")


def test_five_consonants_are_one_too_many():
    assert is_kept(letters("wsnkaeiou"))
    assert not is_kept(letters("wsnkxaeiou"))


def test_only_letter_codes_are_withheld_among_numbers():
    assert shown(calls(*range(97, 107), 5)).endswith("(5);")


def test_words_between_conversions_are_withheld():
    assert "secret" not in shown('"%d secret %d secret %d secret"')


def test_emoji_make_a_name_and_other_signs_do_not():
    assert shown("a🎉 = ✓;", "cpp") == "undeclared1 = «stray characters»;"


@pytest.mark.parametrize(("language", "name"), [("c", "this"), ("cpp", "self"), ("java", "cls")])
def test_another_languages_receiver_is_a_name_like_any_other(language, name):
    code = "int y; void f() {{ int {0}; {0}.y = 1; }}"
    assert shown(code.format(name), language) == shown(code.format("own"), language)


def test_a_capture_without_its_lambda():
    assert "own" not in shown("[own = 1, ", "cpp")
