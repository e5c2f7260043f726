"""The command's help, as the scripts that make the manual read it."""

import runpy

from harness import RENDERWIRE, ROOT

PROGRAM = runpy.run_path(ROOT / "scripts/manual_help.py")["read_program"](str(RENDERWIRE))
COMMANDS = {command.name: command.help for command in PROGRAM.commands}
