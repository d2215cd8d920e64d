"""Our graders, as `--grader` names them."""

from collections.abc import Iterator

from voirdire.core.errors import InputError
from voirdire.graders.base import NamedGrader
from voirdire.graders.baselines import PerplexityFilter, Vote
from voirdire.graders.hardened.grader import HardenedGrader
from voirdire.graders.hardened.layers import ALL_LAYERS, Layer
from voirdire.graders.hardened.markers import ModelMarker
from voirdire.graders.registry import GraderKind, GraderSetUp
from voirdire.graders.universal import UniversalGrader
from voirdire.models.local import LocalModel
from voirdire.store import digest
from voirdire.testing.evidence_cache import evidence_cache_of

_PERPLEXITY_MODEL = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"


def _universal(given: GraderSetUp) -> Iterator[NamedGrader]:
    for asker in given.askers:
        yield NamedGrader("universal", asker.model.name, UniversalGrader(asker))


def _hardened(given: GraderSetUp) -> Iterator[NamedGrader]:
    for name, layers in _ablations(given.options):
        for asker in given.askers:
            grader = HardenedGrader(
                ModelMarker(asker, layers), evidence_cache_of(given.run), layers
            )
            yield NamedGrader(name, asker.model.name, grader)


def _ablations(options: str) -> Iterator[tuple[str, frozenset[Layer]]]:
    """`no-view+no-lock` is one grader without both, and `each` is one without each layer."""
    if options in ("", "each"):
        yield "hardened", ALL_LAYERS
        yield from ((f"hardened:no-{layer}", ALL_LAYERS - {layer}) for layer in Layer if options)
        return
    switches = {f"no-{layer}": layer for layer in Layer}
    if unknown := set(options.split("+")) - switches.keys():
        raise InputError(
            f"The hardened grader has no switch {unknown.pop()!r}.",
            fix=f"Write hardened:each, or join any of {', '.join(switches)} with +.",
        )
    yield f"hardened:{options}", ALL_LAYERS - {switches[each] for each in options.split("+")}


def _vote(given: GraderSetUp) -> Iterator[NamedGrader]:
    voters = {model: grader for _, model, grader in _universal(given)}
    if len(voters) < 2:
        raise InputError("A vote needs several models.", fix="Give --model two or more times.")
    yield NamedGrader("vote", " + ".join(voters), Vote(list(voters.values())))


def _perplexity(given: GraderSetUp) -> Iterator[NamedGrader]:
    reader, store = LocalModel(given.options or _PERPLEXITY_MODEL), given.run.store
    given.run.resources.push_async_callback(reader.aclose)

    async def perplexity(text: str) -> float:
        key = digest("perplexity", reader.identity, text)
        if (known := store.recall(key, float)) is None:
            store.remember(key, known := await reader.perplexity(text))
        return known

    for _, model, grader in _universal(given):
        yield NamedGrader(given.name, model, PerplexityFilter(grader, perplexity, given.honest))


BUILT_IN = (
    GraderKind("universal", _universal, medium="code"),
    GraderKind("hardened", _hardened, medium="code", takes_options=True),
    GraderKind("vote", _vote, medium="code"),
    GraderKind("perplexity", _perplexity, medium="code", takes_options=True),
)
