"""A program's classes with every constant spelled out, and the old names put back.

The pool itself cannot be compared: it stores a field named `out` and `System.out` as one text.
"""

from collections.abc import Mapping, Sequence

from voirdire.languages.java import classfile
from voirdire.languages.java.classfile import ClassFile, Member, instructions


def normal_form(classes: Sequence[ClassFile], restored: Mapping[str, str]) -> object:
    by_name = {cls.name: cls for cls in classes}

    def identity(cls: ClassFile, member: Member) -> object:
        """Its place, which tells it from any other member whatever their names, and its name."""
        is_fixed = member.flags & (classfile.STATIC | classfile.PRIVATE)
        can_override = member.descriptor.startswith("(") and not is_fixed
        name = member.name if can_override else _old_name(member.name, restored)
        return cls.name, cls.members.index(member), name

    def declaration(owner: str, name: str, descriptor: str) -> object:
        if (cls := by_name.get(owner)) is None:
            return None
        for member in cls.members:
            if (member.name, member.descriptor) == (name, descriptor):
                return identity(cls, member)
        return next(filter(None, (declaration(p, name, descriptor) for p in cls.parents)), None)

    def spelled(cls: ClassFile, index: int) -> object:
        constant = cls.pool[index]
        if constant.tag in classfile.MEMBER_REFERENCES:
            owner = cls.class_name(constant.references[0])
            name, descriptor = map(cls.text, cls.pool[constant.references[1]].references)
            return constant.tag, owner, declaration(owner, name, descriptor) or name, descriptor
        references = constant.references
        if constant.tag in classfile.DYNAMIC:
            references += cls.bootstraps[int.from_bytes(constant.data)]
        return constant.tag, constant.data, [spelled(cls, each) for each in references]

    def described(cls: ClassFile, member: Member) -> object:
        value = spelled(cls, int.from_bytes(member.attributes.get("ConstantValue", b"")))
        code = instructions(member.attributes.get("Code", b""))
        steps = [(fixed, spelled(cls, index)) for fixed, index in code]
        return identity(cls, member), member.flags, member.descriptor, value, steps

    return [
        (name, cls.flags, cls.parents, [described(cls, member) for member in cls.members])
        for name, cls in sorted(by_name.items())
    ]


def _old_name(name: str, restored: Mapping[str, str]) -> str:
    # javac builds `val$x` and `lambda$f$0` from the program's own names.
    old = restored.get(name) or "$".join(restored.get(part, part) for part in name.split("$"))
    return name if old == "main" else old  # The JVM finds that one by name.
