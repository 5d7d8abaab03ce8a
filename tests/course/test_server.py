"""Saving, reopening and running the course's command, through a real server."""

import asyncio
import json
import os
import shutil
import sys
import urllib.request

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell
from tornado.websocket import websocket_connect

from helpers.course.content import ROOT
from helpers.course.notebooks import WIDGET_VIEW, cell_inputs
from tests import browser
from tests.course.test_command import FIRST

SCRIPT = "lessons/00_start_here.py"
TYPED = [
    '"""Is each score positive?""',
    "a\n# %%\nb",
    "%time 1\n# %time 2",
    "",
    "\n\n x \n\n",
    "'''",
]
OUR_LAB = [sys.executable, "-m", "helpers.course"]
PLAIN_LAB = [sys.executable, "-c", "import sys, jupyterlab.labapp as a; a.main(sys.argv[2:])"]
USERS_CONFIG = """
def sign(model, **_):
    model["content"]["metadata"]["signed"] = True
c.ContentsManager.pre_save_hook = sign
c.ServerApp.tornado_settings = {"headers": {"X-Mine": "kept"}}
"""
pytestmark = pytest.mark.ci


def request(lab, notebook=None):
    body = notebook and json.dumps({"type": "notebook", "content": notebook}).encode()
    address = f"{lab.url}api/contents/{FIRST}?token={lab.token}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(
        urllib.request.Request(address, body, method="PUT" if body else "GET")
    ) as reply:
        return nbformat.from_dict(json.load(reply)["content"]), reply.headers


@pytest.fixture
def clone(tmp_path):
    for name in (FIRST, SCRIPT, "jupytext.toml", "pairing.toml"):
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "clone" / name)
    return tmp_path / "clone"


@pytest.mark.parametrize("command", [OUR_LAB, PLAIN_LAB], ids=["ours", "plain"])
def test_what_is_saved_reopens_and_only_authors_are_paired(clone, tmp_path, command):
    script = (clone / SCRIPT).read_bytes()
    with browser.running_lab(clone, tmp_path / "state", command) as lab:
        mine, _ = request(lab)
        kinds = (new_code_cell, new_markdown_cell, new_raw_cell)
        mine.cells[5:5] = [new(text) for new in kinds for text in TYPED]
        request(lab, mine)
        assert cell_inputs(request(lab)[0]) == cell_inputs(mine)
        assert (clone / SCRIPT).read_bytes() == script
        (clone / SCRIPT).write_bytes(script + b"\n# %%\npulled = 1\n")
        assert cell_inputs(request(lab)[0]) == cell_inputs(mine)

        shutil.copy(clone / "pairing.toml", clone / "jupytext")
        assert request(lab)[0].cells[-1].source == "pulled = 1"
        request(lab, mine)
        assert "Is each score positive?" in (clone / SCRIPT).read_text("utf-8")
        assert cell_inputs(request(lab)[0]) != cell_inputs(mine)

    # That is the state in which the first release left a student's lesson.
    (clone / "jupytext").unlink()
    with browser.running_lab(clone, tmp_path / "later", command) as lab:
        assert cell_inputs(request(lab)[0]) == cell_inputs(mine)


def test_lab_adds_to_the_users_settings(clone, tmp_path):
    (tmp_path / "state/config").mkdir(parents=True)
    (tmp_path / "state/config/jupyter_server_config.py").write_text(USERS_CONFIG)
    with browser.running_lab(clone, tmp_path / "state") as lab:
        mine, headers = request(lab)
        data = {WIDGET_VIEW: {}, "text/plain": "a picture"}
        shown = new_output("display_data", data, metadata={"readout": ""})
        mine.cells.append(new_code_cell(outputs=[shown]))
        request(lab, mine)
        saved, _ = request(lab)
    assert headers["X-Mine"] == "kept" and saved.metadata.signed
    assert saved.cells[-1].outputs[0].data == {"text/plain": "a picture"}


async def output_of(lab, kind, message, text_of):
    """Start a terminal or a kernel, send it `message`, and read until a status is printed."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{lab.url}api/{kind}?token={lab.token}", b"{}") as reply:
        started = json.load(reply)
    path = "terminals/websocket/{name}" if kind == "terminals" else "api/kernels/{id}/channels"
    address = f"{lab.url.replace('http', 'ws', 1)}{path.format(**started)}?token={lab.token}"
    connection, output = await websocket_connect(address), ""
    await connection.write_message(json.dumps(message))
    while ":ended" not in output:
        output += text_of(json.loads(await asyncio.wait_for(connection.read_message(), 120)))
    connection.close()
    return output


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_the_command_is_found_without_activating_anything(clone, tmp_path, monkeypatch, shell):
    # With no terminal of its own, the server starts login shells, which read this profile.
    (tmp_path / ".profile").write_text(f"export PATH={os.defpath} PROFILE=read\n")
    for name, value in {"HOME": tmp_path, "SHELL": shutil.which(shell), "PATH": os.defpath}.items():
        monkeypatch.setenv(name, str(value))
    line = "vanishing-errors report --help; printenv PROFILE; printf ':%s' ended"
    in_a_cell = {
        "header": {"msg_id": "1", "msg_type": "execute_request", "version": "5.3"},
        "parent_header": {},
        "metadata": {},
        "channel": "shell",
        "content": {"code": f"!{line}", "silent": False},
    }
    with browser.running_lab(clone, tmp_path / "state") as lab:
        typed = ["stdin", f"{line}\r"]
        terminal = asyncio.run(output_of(lab, "terminals", typed, lambda reply: str(reply[1])))
        cell = asyncio.run(
            output_of(lab, "kernels", in_a_cell, lambda reply: reply["content"].get("text", ""))
        )
    assert "usage: vanishing-errors report" in terminal and "read\r\n:ended" in terminal
    assert "usage: vanishing-errors report" in cell
