"""Start Boostlab from this folder, with nothing installed but Python.

    python3 run.py [arguments of boostlab]       starts the app
    python3 run.py test [arguments of pytest]    runs the tests, on all cores (`-n 0` for one)

On Windows, type `py` for `python3`. What they need is installed in `.venv`, the first time only.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"


def program(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if WINDOWS else VENV / "bin" / name


def set_up(extra: str) -> None:
    """A stamp marks a finished install. It lapses when the requirements change or the folder moves."""
    stamp = VENV / f"boostlab-{extra}.stamp"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not program("python").exists():
        venv.create(VENV, clear=True, symlinks=not WINDOWS)
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Boostlab's libraries in .venv. This takes a few minutes, once.", file=sys.stderr)
    if not module_runs("ensurepip"):
        sys.exit("This Python cannot install pip. On Debian or Ubuntu: sudo apt install python3-venv")
    if not module_runs("pip", "install", "--disable-pip-version-check", "--editable", f".[{extra}]"):
        sys.exit("The install failed; pip gives the reason above. Check the network, and run this again.")
    stamp.write_text(wanted)


def module_runs(*arguments: str) -> bool:
    """Its progress goes to standard error, since standard output is for what the user asked for."""
    return subprocess.call([program("python"), "-m", *arguments], cwd=ROOT, stdout=sys.stderr) == 0


def hand_over(name: str, *arguments: str) -> NoReturn:
    command = [str(program(name)), *arguments]
    if WINDOWS:  # it cannot replace one process with another
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python would run)
        sys.exit(f"Boostlab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if sys.argv[1:2] == ["test"]:
        set_up("test")
        os.chdir(ROOT)
        # Each core has its own process, so more threads would only get in each other's way.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        hand_over("python", "-m", "pytest", "--numprocesses=auto", "--dist=loadfile", *sys.argv[2:])
    set_up("xgboost")
    hand_over("boostlab", *sys.argv[1:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Cannot set up or use {VENV}: {error}. Delete that folder, and run this again.")
