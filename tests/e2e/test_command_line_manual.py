"""The man page and the completion that the build makes from the help."""

import re
import shutil
import subprocess

import pytest

from command_help import COMMANDS
from harness import BIN, PATIENCE, run_renderwire

SHARE = BIN.parent / "share"

# As readline would call it, with the cursor at the end of the last word.
COMPLETE = """
source "$1"
shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) current=${COMP_WORDS[-1]}
read -r _ _ function _ < <(complete -p renderwire)
"$function" renderwire "${current#=}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""

CASES = [
    ("re", ["render", "replay"]),
    ("help cl", ["clear", "clients"]),
    ("--v", ["--version"]),
    ("serve --log-", ["--log-format", "--log-level"]),
    ("serve --renderer ", ["d3d9", "gl", "null"]),
    ("render run.mcap --plane d", ["depth"]),
    ("render r", ["run one.mcap"]),
    ("trim a.mcap -o r", ["run one.mcap"]),
    ("check a.mcap --golden ", ["kept"]),
    ("dump a.mcap --world r", []),
    ("stats r", []),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "run one.mcap").touch()
    (tmp_path / "kept").mkdir()
    return tmp_path


def output_of(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(("line", "offers"), [*CASES, ("serve --renderer = n", ["null"])])
def test_bash_completes(line, offers, folder):
    script = SHARE / "bash-completion/completions/renderwire"
    words = ["renderwire", *line.split(" ")]
    offered = output_of("bash", "-c", COMPLETE, "bash", script, *words, cwd=folder)
    assert sorted(filter(None, offered.splitlines())) == offers


@pytest.mark.skipif(not shutil.which("fish"), reason="it needs fish")
@pytest.mark.parametrize(("line", "offers"), CASES)
def test_fish_completes(line, offers, folder):
    script = SHARE / "fish/vendor_completions.d/renderwire.fish"
    asking = "source $argv[1]; complete -C $argv[2]"
    offered = output_of("fish", "-N", "-c", asking, script, f"renderwire {line}", cwd=folder)
    assert sorted(each.split("\t")[0].rstrip("/") for each in offered.splitlines()) == offers


def test_the_man_page_is_sound_and_has_every_word_of_the_help():
    page = SHARE / "man/man1/renderwire.1"
    text = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=2000n", page)
    for name in COMMANDS:
        section = re.search(rf"^RENDERWIRE {name.upper()}\n(.*?)^\S", text, re.M | re.S)[1]
        printed = run_renderwire(name, "--help").stdout.removeprefix("Usage:").replace("`", "")
        assert section.split() == printed.split()
    assert "\nEXIT STATUS\n" in text
