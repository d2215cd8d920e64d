"""Compile programs, run their tests, and tell whether two are the same. All in the sandbox."""

from voirdire.execution.evidence import Diagnostic, Evidence, Status, TestResult
from voirdire.execution.runner import Runner

__all__ = ["Diagnostic", "Evidence", "Runner", "Status", "TestResult"]
