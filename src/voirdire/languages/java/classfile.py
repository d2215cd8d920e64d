"""Read what decides behaviour from a class file (chapter 4 of the JVM specification)."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

_UTF8, _CLASS, _METHOD_HANDLE = 1, 7, 15
_MEMBER_REFERENCES = (9, 10, 11)
_DYNAMIC = (17, 18)
_PRIVATE, _STATIC = 0x2, 0x8
_NUMBER_SIZES = {3: 4, 4: 4, 5: 8, 6: 8}
_ONE_REFERENCE = (_CLASS, 8, 16, 19, 20)

_LDC, _TABLESWITCH, _LOOKUPSWITCH, _WIDE, _IINC = 18, 170, 171, 196, 132
_USES_POOL = {19, 20, *range(178, 188), 189, 192, 193, 197}
_OPERAND_BYTES = {  # Not counting an index into the pool.
    **dict.fromkeys((16, *range(21, 26), *range(54, 59), 169, 188, 197), 1),
    **dict.fromkeys((17, _IINC, *range(153, 169), 185, 186, 198, 199), 2),
    **dict.fromkeys((200, 201), 4),
}


class Reader(io.BytesIO):
    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.read(size), signed=size == 4)

    def numbers(self) -> list[int]:
        return [self.number() for _ in range(self.number())]


@dataclass(frozen=True, slots=True)
class Constant:
    tag: int
    data: bytes = b""
    references: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Member:
    flags: int
    name: str
    descriptor: str
    attributes: dict[str, bytes]


class ClassFile:
    def __init__(self, content: bytes) -> None:
        reader = Reader(content[8:])
        self.pool = _read_pool(reader)
        self.flags = reader.number()
        self.name = self.class_name(reader.number())
        self.parents = [self.class_name(i) for i in (reader.number(), *reader.numbers()) if i]
        fields = [self._read_member(reader) for _ in range(reader.number())]
        self.members = fields + [self._read_member(reader) for _ in range(reader.number())]
        bootstraps = Reader(self._read_attributes(reader).get("BootstrapMethods", b""))
        self.bootstraps = [
            (bootstraps.number(), *bootstraps.numbers()) for _ in range(bootstraps.number())
        ]

    @property
    def has_main(self) -> bool:
        signatures = {(member.name, member.descriptor) for member in self.members}
        return ("main", "([Ljava/lang/String;)V") in signatures

    def text(self, index: int) -> str:
        # Class files write NUL, and each half of a surrogate pair, in a way of their own.
        halves = self.pool[index].data.replace(b"\xc0\x80", b"\0").decode(errors="surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")

    def class_name(self, index: int) -> str:
        return self.text(self.pool[index].references[0])

    def _read_member(self, reader: Reader) -> Member:
        flags, name, descriptor = reader.number(), reader.number(), reader.number()
        return Member(flags, self.text(name), self.text(descriptor), self._read_attributes(reader))

    def _read_attributes(self, reader: Reader) -> dict[str, bytes]:
        return {
            self.text(reader.number()): reader.read(reader.number(4))
            for _ in range(reader.number())
        }


def instructions(code_attribute: bytes) -> Iterator[tuple[bytes, int]]:
    """Each instruction, then each exception handler: its bytes, and its pool index or 0."""
    attribute = Reader(code_attribute[4:])
    code = Reader(attribute.read(attribute.number(4)))
    while head := code.read(1):
        opcode = head[0]
        index = code.number(1) if opcode == _LDC else code.number() if opcode in _USES_POOL else 0
        yield head + _operands(opcode, code), index
    for _ in range(attribute.number()):
        yield attribute.read(6), attribute.number()


def _operands(opcode: int, code: Reader) -> bytes:
    if opcode == _WIDE:
        widened = code.read(1)
        return widened + code.read(4 if widened[0] == _IINC else 2)
    if opcode not in (_TABLESWITCH, _LOOKUPSWITCH):
        return code.read(_OPERAND_BYTES.get(opcode, 0))
    default = code.read(-code.tell() % 4 + 4)
    first = code.number(4)
    size = 4 * (code.number(4) - first + 1) if opcode == _TABLESWITCH else 8 * first
    return default + first.to_bytes(4, signed=True) + code.read(size)


def _read_pool(reader: Reader) -> dict[int, Constant]:
    pool = {0: Constant(0)}
    index, count = 1, reader.number()
    while index < count:
        pool[index] = constant = _read_constant(reader)
        index += 2 if _NUMBER_SIZES.get(constant.tag) == 8 else 1
    return pool


def _read_constant(reader: Reader) -> Constant:
    tag = reader.number(1)
    if tag == _UTF8:
        return Constant(tag, reader.read(reader.number()))
    if tag in _NUMBER_SIZES:
        return Constant(tag, reader.read(_NUMBER_SIZES[tag]))
    if tag in _ONE_REFERENCE:
        return Constant(tag, references=(reader.number(),))
    if tag == _METHOD_HANDLE or tag in _DYNAMIC:
        return Constant(tag, reader.read(1 if tag == _METHOD_HANDLE else 2), (reader.number(),))
    return Constant(tag, references=(reader.number(), reader.number()))


def normal_form(classes: Sequence[ClassFile], restored: Mapping[str, str]) -> object:
    """A program's classes with every constant spelled out, and the old names put back.

    A pool cannot be compared as it is: it stores a field named `out` and `System.out` as one text.
    """
    by_name = {cls.name: cls for cls in classes}

    def identity(cls: ClassFile, member: Member) -> object:
        """Its place, which tells it from any other member whatever their names, and its name."""
        is_fixed = member.flags & (_STATIC | _PRIVATE)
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
        if constant.tag in _MEMBER_REFERENCES:
            owner = cls.class_name(constant.references[0])
            name, descriptor = map(cls.text, cls.pool[constant.references[1]].references)
            return constant.tag, owner, declaration(owner, name, descriptor) or name, descriptor
        references = constant.references
        if constant.tag in _DYNAMIC:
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
