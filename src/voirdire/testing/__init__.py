"""Compile programs, run their tests, and tell whether two are the same. All in the sandbox."""

from voirdire.testing.evidence import Diagnostic, Evidence, TestResult, TestStatus
from voirdire.testing.runner import Runner

__all__ = ["Diagnostic", "Evidence", "Runner", "TestResult", "TestStatus"]
