"""The report of a service: report.html for a reviewer, report.json and report.sarif for tools."""

from partitioner.report.page import add, files, of_build, save

__all__ = ["add", "files", "of_build", "save"]
