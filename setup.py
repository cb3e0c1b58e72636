"""Adds to the wheel what is not Python: annotations/, and the programs of the analyzer."""

import shutil
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.errors import CompileError

sys.path.insert(0, str(Path(__file__).resolve().parent))

from partitioner.analyzer import native
from partitioner.base.errors import UsageError

ANNOTATIONS = sorted(
    str(file) for file in Path("annotations").rglob("*") if file.suffix in (".c", ".h", ".split")
)


class BuildPackage(build_py):
    def run(self) -> None:
        if self.editable_mode:
            return  # a checkout builds the analyzer on first use
        package = Path(self.build_lib, "partitioner")
        shutil.rmtree(package, ignore_errors=True)  # or files of an earlier build would stay
        super().run()
        contents = {package / name: Path(name) for name in ANNOTATIONS}
        try:
            for name in native.TOOLS:
                contents[package / "bin" / f"partitioner-{name}"] = native.built(name)
        except UsageError as error:
            raise CompileError(str(error)) from None
        for target, source in contents.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)


class PlatformWheel(bdist_wheel):
    """The programs tie the wheel to a platform, but not to a version of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    distclass=PlatformDistribution,
    cmdclass={"build_py": BuildPackage, "bdist_wheel": PlatformWheel},
)
