"""The report of a service: report.html for a reviewer, report.json and report.sarif for tools."""

from partitioner.report.page import files, update

__all__ = ["files", "update"]
