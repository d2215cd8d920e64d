"""Run an argument list under limits. Knows no language."""

from voirdire.sandbox.directories import hand_over, large_scratch_directory, scratch_directory
from voirdire.sandbox.discovery import BACKENDS, diagnose, find_sandbox
from voirdire.sandbox.job import Completed, Job, Limit, Limits, SandboxError
from voirdire.sandbox.sandbox import Sandbox, Service

__all__ = [
    "BACKENDS",
    "Completed",
    "Job",
    "Limit",
    "Limits",
    "Sandbox",
    "SandboxError",
    "Service",
    "diagnose",
    "find_sandbox",
    "hand_over",
    "large_scratch_directory",
    "scratch_directory",
]
