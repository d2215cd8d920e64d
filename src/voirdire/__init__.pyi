from .api.audit import audit as audit
from .api.audit import inject as inject
from .api.calibrate import calibrate as calibrate
from .api.doctor import doctor as doctor
from .api.estimate import estimate as estimate
from .api.gate import gate as gate
from .api.export import export as export
from .api.grade import grade as grade
from .api.harden import harden as harden
from .api.reports import compare as compare
from .api.reports import report as report
from .api.scan import scan as scan
from .api.view import view as view
from .auditing.metrics import Pair as Pair
from .auditing.metrics import measure as measure
from .auditing.results import AuditResult as AuditResult
from .classroom.loading import load as load
from .core.budget import Budget as Budget
from .core.errors import InputError as InputError
from .core.errors import RunStopped as RunStopped
from .core.errors import ToolMissing as ToolMissing
from .core.errors import VoirdireError as VoirdireError
from .core.thresholds import Thresholds as Thresholds
from .graders.own.description import OwnGrader as OwnGrader
from .grading.results import ClassResult as ClassResult
from .models.remote.connection import Connection as Connection

__version__: str
