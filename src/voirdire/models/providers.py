"""Our providers. Nothing heavy is imported until a model is opened."""

from voirdire.models.base import Model
from voirdire.models.registry import Connection, Provider
from voirdire.models.remote.services import SERVICES


def _remote(name: str, connection: Connection) -> Model:
    from voirdire.models.remote.model import RemoteModel

    return RemoteModel(name, SERVICES[name.partition("/")[0]], connection)


def _local(name: str, _: Connection) -> Model:
    from voirdire.models.local import LocalModel

    return LocalModel(name)


BUILT_IN = (Provider("hf", _local), *(Provider(name, _remote) for name in SERVICES))
