"""A real JupyterLab on this computer, with nothing of the user's own settings."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

from xgb_core.support.assets import app_folder

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--log-level=ERROR",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
# Or it would look for news and updates on the internet.
PAGE_CONFIG = {
    "disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True},
    "buildCheck": False,
}


@contextmanager
def jupyter_lab(folder):
    """Gives a function from a notebook's name in the folder to its address."""
    token, runtime = secrets.token_hex(), folder / ".runtime"
    environment = {
        "JUPYTER_TOKEN": token,
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTER_CONFIG_DIR": str(folder / ".config"),
        "JUPYTER_DATA_DIR": str(folder / ".data"),
        "IPYTHONDIR": str(folder / ".ipython"),
        "PYTHONPATH": str(app_folder()),
    }
    (folder / ".config/labconfig").mkdir(parents=True)
    (folder / ".config/labconfig/page_config.json").write_text(json.dumps(PAGE_CONFIG))
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | environment)
    try:
        # It writes this page once it listens, and after the file that names its port.
        while not any(runtime.glob("jpserver-*-open.html")):
            assert process.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        port = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
    finally:
        process.terminate()  # so that it ends its kernels
        process.wait()


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def open_notebook(page, address):
    page.goto(address)
    idle = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    page.wait_for_function(idle, timeout=120_000)


def reload_with_widgets(page, count):
    """JupyterLab waits two seconds for a widget's model and then gives up, as it can on a busy computer."""
    given_up = page.get_by_text("Error displaying widget: model not found")
    for _ in range(3):
        page.reload()
        page.locator(".jp-OutputArea iframe").or_(given_up).nth(count - 1).wait_for(timeout=120_000)
        if not given_up.count():
            return
    raise AssertionError("JupyterLab never found the widgets' models")
