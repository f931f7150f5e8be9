"""Runs a command in a child for each step that changes its folder, and kills the child just before that step.

python killed_at_each_step.py FOLDER COMMAND...  leaves FOLDER.1, FOLDER.2 and so on, from copies of FOLDER.
"""

import itertools
import os
import shutil
import sys
from contextlib import suppress

from harary.cli.commands import build_app
from harary.execution import sampling

CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir")


def run(folder):
    with suppress(SystemExit):
        build_app(sys.argv[2])([*sys.argv[2:], "-o", folder])


def dies_before(step, folder):
    steps = itertools.count(1)
    if (child := os.fork()) == 0:
        sys.addaudithook(lambda event, _: event in CHANGES and next(steps) == step and os._exit(9))
        run(folder)
        os._exit(0)
    return os.waitpid(child, 0)[1] != 0


sampling.FINAL_SAVE_SECONDS = 0
run(shutil.copytree(sys.argv[1], f"{sys.argv[1]}-undisturbed"))
for step in itertools.count(1):
    if not dies_before(step, shutil.copytree(sys.argv[1], f"{sys.argv[1]}.{step}")):
        break
