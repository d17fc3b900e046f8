"""The ways to install give one environment and one course."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from starting import printed_by_kernel, serving, try_chapter_one

from forecasting_course.start import copy_course

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = PROJECT["project"]["optional-dependencies"] | PROJECT["dependency-groups"]
DIRECT = PROJECT["project"]["dependencies"] + [line for lines in EXTRAS.values() for line in lines]
INDIRECT = PROJECT["tool"]["uv"]["constraint-dependencies"]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}
PACKAGES = ("forecasting_lib", "forecasting_course")
OFFLINE = ("--offline", "--no-cache", "--no-config", "--no-build-isolation", "--python", sys.executable)


def applying(lines, **system):
    """The requirements that hold on this system, or on the one described."""
    requirements = map(Requirement, lines)
    return [each for each in requirements if not each.marker or each.marker.evaluate(system)]


def pins_on_linux(lines):
    return [f"{each.name}{each.specifier}" for each in applying(lines, **LINUX)]


def needed_by(requirements):
    """The names of these installed packages, and of all that they bring with them."""
    seen, waiting = set(), list(requirements)
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += applying(metadata.requires(name) or [], extra=extra)
    return {name for name, _ in seen}


def test_conda_users_get_the_same_versions():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *from_conda, from_pip = environment["dependencies"]
    # conda-forge's matplotlib would bring Qt with it.
    listed = [name.replace("matplotlib-base", "matplotlib") for name in from_conda + from_pip["pip"]]
    project = PROJECT["project"]
    wanted = [*pins_on_linux(project["dependencies"] + EXTRAS["dev"]), "pip", "-e ."]
    python = next(line for line in listed if line.startswith("python="))  # one version, as Binder needs
    assert python.removeprefix("python=") in SpecifierSet(project["requires-python"])
    assert sorted(listed) == sorted([*wanted, python])


def test_every_dependency_is_pinned_to_a_version_and_no_address():
    listed = DIRECT + INDIRECT + PROJECT["build-system"]["requires"]
    assert [line for line in listed if not re.fullmatch(r"[\w-]+==[\w.]+( ?; .+)?", line)] == []


def test_the_indirect_dependencies_are_pinned_for_uv_and_pip_alike():
    advice = "run: uv run --no-project .ci/constrain.py"
    assert (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()[1:] == INDIRECT, advice
    installed = {canonicalize_name(package.name) for package in metadata.distributions()}
    needed = needed_by(each for each in applying(DIRECT) if each.name in installed)
    assert {"llvmlite", "tornado"} <= needed
    assert needed - {each.name for each in applying(DIRECT + INDIRECT)} == set(), advice


def test_the_colab_cell_pins_the_same_versions():
    pins = re.findall(r"[\w-]+==[\d.]+", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8"))
    assert pins and set(pins) <= set(pins_on_linux(PROJECT["project"]["dependencies"]))


def run(*command):
    subprocess.run(command, check=True)


def install(source, folder):
    """Only the course, into a folder of its own. Its dependencies are those that run this test."""
    run("uv", "pip", "install", *OFFLINE, "--no-deps", "--target", folder, source)
    return folder


def packages_in(folder):
    files = (path for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def repository_of_this_folder(folder):
    """The files as they are now, which may be edited, or unpacked from a ZIP file."""
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}", "-C", ROOT]
    run("git", "init", "--bare", folder)
    for setting in ("core.compression", "pack.window"):  # making it small would take seconds
        run(*git, "config", setting, "0")
    run(*git, "add", "--all")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"]
    run(*git, *author, "commit", "--no-verify", "--message=The course")
    return folder


@pytest.mark.skipif(not (shutil.which("uv") and shutil.which("git")), reason="needs uv and git")
def test_a_wheel_and_a_git_address_install_the_same_course_and_it_starts(tmp_path):
    run("uv", "build", *OFFLINE, "--wheel", "--out-dir", tmp_path, ROOT)
    from_wheel = install(next(tmp_path.glob("*.whl")), tmp_path / "from wheel")
    address = repository_of_this_folder(tmp_path / "course.git").as_uri()
    from_git = install(f"git+{address}", tmp_path / "from git")
    assert packages_in(from_git) == packages_in(from_wheel)

    command = [shutil.which("forecasting-course", path=from_git / "bin"), "start", "--no-browser", "copy"]
    private = {"PYTHONPATH": str(from_git), "JUPYTER_DATA_DIR": str(tmp_path), "JUPYTER_PORT": "0"}
    with serving(command, cwd=tmp_path, env=os.environ | private) as (_, served):
        try_chapter_one(served)
        code = "".join(f"import {name}; print({name}.__path__[0])\n" for name in PACKAGES)
        for name, used in zip(PACKAGES, printed_by_kernel(served, code).splitlines(), strict=True):
            assert Path(used).samefile(from_git / name)
    assert copy_course(ROOT, tmp_path / "copy") == ([], [])


def test_an_editable_install_has_its_path_in_ascii(tmp_path):
    """Python 3.11 on Windows would misread any other."""
    source = tmp_path / "Zoë Żak's course"
    source.mkdir()
    for name in [
        "pyproject.toml",
        "hatch_build.py",
        "README.md",
        "CHANGELOG.md",
        "CONTRIBUTING.md",
        "LICENSE",
    ]:
        shutil.copy(ROOT / name, source)
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["editable"])
    with zipfile.ZipFile(wheel) as archive:
        line = archive.read("_forecasting_course.pth").decode("ascii")
    script = f"{line}import os; assert os.path.isfile(sys.path[-1] + '/hatch_build.py')"
    run(sys.executable, "-c", script)
