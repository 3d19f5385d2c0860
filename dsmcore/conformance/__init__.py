"""The conformance kit: what the frame relies on in each kind of stage, tried on small samples.

In a plugin's tests, call `check(MyStage)`. `dsm plugins --check` does that for all that is installed.
"""

from dsmcore.conformance.checks import ConformanceError
from dsmcore.conformance.kit import check, survey

__all__ = ["ConformanceError", "check", "survey"]
