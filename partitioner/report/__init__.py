"""The report of a service: report.html for a reviewer, report.json and report.sarif for tools."""

from partitioner.report.page import Binary, Proof, amend, files

__all__ = ["Binary", "Proof", "amend", "files"]
