"""The rules that every subcommand keeps."""

import os
import re
import shlex
import subprocess
from collections import defaultdict

import pytest

from command_help import COMMANDS, PROGRAM
from finished_runs import one_line_complaint_of
from harness import NULL, PATIENCE, RENDERWIRE, ROOT, Server, run_renderwire
from mock_library import preloading

RECORDING = ROOT / "tests/recordings/format-1.mcap"
# These would run for ever, or go to whichever server an example names.
NEED_NO_FILE = {"serve", "stats", "clients", "clear", "doctor"}

each_command = pytest.mark.parametrize("name", COMMANDS)

# Stands in for the C library's, to show what a subcommand really accepts.
GETOPT_SPY = r"""
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>
int getopt_long(int argc, char *const *argv, const char *letters, const struct option *each,
                int *row) {
    for (; *letters; letters++)
        if (*letters != ':') printf("-%c %d\n", *letters, letters[1] == ':');
    for (; each->name; each++) printf("--%s %d\n", each->name, each->has_arg);
    fflush(stdout);
    _exit(0);
}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def misuse(*arguments):
    line = one_line_complaint_of(*arguments, status=2).removesuffix("\n")
    assert re.fullmatch(r"renderwire: .*; see `renderwire (\w+ )?--help`", line)
    return line


def failure_of(name):
    return 2 if name in ("diff", "check") else 1


def without_its_port(word):
    """The port that an example names may be somebody's. Nothing listens on port 0."""
    return re.sub(r":\d+$", ":0", word)


def run_redirected(redirection, *arguments):
    return run_renderwire(*arguments, through=["sh", "-c", f'exec "$@" {redirection}', "sh"])


# ---- Help ----


@each_command
def test_help_is_a_result_and_there_are_three_ways_to_ask(name):
    answers = [run_renderwire(*words) for words in ([name, "--help"], [name, "-h"], ["help", name])]
    assert {(done.returncode, done.stdout, done.stderr) for done in answers} == {
        (0, answers[0].stdout, "")
    }
    assert answers[0].stdout.startswith(f"Usage: renderwire {name} ")
    assert max(map(len, answers[0].stdout.splitlines())) <= 100


def test_the_program_has_help_and_a_version():
    assert run_renderwire("help").stdout == run_renderwire("-h").stdout != ""
    release = re.search(r"project\(renderwire VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert run_renderwire("--version").stdout == f"renderwire {release[1]}\n"
    bare = run_renderwire()
    assert (bare.returncode, bare.stdout, bare.stderr) == (2, "", run_renderwire("help").stdout)
    assert "is a second" in misuse("help", "serve", "show")


@pytest.fixture(scope="module")
def spying(tmp_path_factory):
    return preloading(tmp_path_factory.mktemp("spy"), GETOPT_SPY)


@each_command
def test_the_help_lists_exactly_the_options_that_are_accepted(name, spying):
    documented = [
        f"{spelling} {int(bool(option.value))}"
        for option in COMMANDS[name].options
        for spelling in filter(None, [option.short, option.name])
    ]
    assert sorted(run_renderwire(name, env=spying).stdout.splitlines()) == sorted(documented)
    assert all(option.text for option in COMMANDS[name].options)


@each_command
def test_the_examples_are_command_lines_that_it_takes(name):
    assert COMMANDS[name].examples
    draws = any(option.name == "--renderer" for option in COMMANDS[name].options)
    for example in COMMANDS[name].examples:
        program, command, *words = shlex.split(re.split(r" [|>] ", example)[0])
        assert (program, command) == ("renderwire", name)
        if name in NEED_NO_FILE:  # options are judged in order, so --help is reached last
            assert run_renderwire(name, *words, "--help").returncode == 0, example
        else:
            done = run_renderwire(name, *map(without_its_port, words), *(NULL if draws else ()))
            assert (done.returncode, done.stdout) == (failure_of(name), ""), example
            assert "no such file" in done.stderr.lower(), example


def test_an_option_takes_the_same_kind_of_value_in_every_subcommand():
    kinds = defaultdict(set)
    for page in COMMANDS.values():
        for option in page.options:
            kinds[option.name].add((option.short, (option.value or "").removesuffix("|max")))
    assert {name: found for name, found in kinds.items() if len(found) > 1} == {}


def test_the_manual_has_every_command_and_exit_code():
    manual = (ROOT / "docs/command-line.md").read_text()
    assert [name for name in COMMANDS if f"`{name}`" not in manual] == []
    codes = [row.term for row in PROGRAM.help.rows_under("Exit status:")]
    assert re.findall(r"^\| (\d+) \|", manual, re.MULTILINE) == codes == ["0", "1", "2"]


# ---- Slips ----


@each_command
def test_a_mistyped_command_gets_a_suggestion(name):
    assert f"(did you mean {name}?)" in misuse(name[1] + name[0] + name[2:])


@each_command
def test_an_abbreviation_is_refused_with_the_whole_name(name):
    longest = max((option.name for option in COMMANDS[name].options), key=len)
    assert f"no option {longest[:-1]} (did you mean {longest}?)" in misuse(name, longest[:-1], "1")


@each_command
def test_every_listed_choice_is_taken_and_a_near_miss_is_corrected(name):
    for option in COMMANDS[name].options:
        words = [word for choice in option.choices for word in (option.name, choice)]
        if words:
            assert run_renderwire(name, *words, "--help").returncode == 0, option.name
        if len(option.choices) > 1 and len(meant := option.choices[-1]) > 1:
            assert f"(did you mean {meant}?)" in misuse(name, option.name, meant[:-1] + "x")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("server", 'no command "server" (did you mean serve?)'),
        ("help rendr", "(did you mean render?)"),
        ("version", "(did you mean --version?)"),
        ("--verison", "no option --verison (did you mean --version?)"),
        ("xylophone", 'no command "xylophone"; see'),
        ("info a.obj --xylophone", "no option --xylophone; see"),
        ("info a.obj --JSON", "(did you mean --json?)"),
        ("info a.obj --json=yes", "--json takes no value"),
        ("info a.obj -json", "no option -json (did you mean --json?)"),
        ("info a.obj -j", "no option -j;"),
        ("trim a.mcap -output b.mcap", "no option -output (did you mean --output?)"),
        ("trim a.mcap --out=b.mcap", "no option --out (did you mean --output?)"),
        ("trim a.mcap --wor", "no option --wor (did you mean --world?)"),
        ("trim a.mcap --world", "--world needs a value"),
        ("render a.mcap --plane colour", "(did you mean color?)"),
        ("serve --renderer opengl", "must be gl, d3d9 or null"),
        ("serve --log-level warn", "(did you mean warning?)"),
        ("serve --shaders", "(did you mean --allow-shaders?)"),
        ("serve --token=hush", "no option --token (did you mean --token-file?)"),
        ("convert a.obj -o run.mcap", "only prefabs"),
    ],
)
def test_a_slip_is_named(arguments, says):
    assert says in misuse(*arguments.split())


def test_a_token_on_the_command_line_is_not_repeated():
    assert "hush" not in misuse("serve", "--token=hush") + misuse("serve", "--token", "hush")


def test_values_and_file_names_may_look_like_options(tmp_path):
    (tmp_path / "--jso").symlink_to(RECORDING)
    assert run_renderwire("info", "--json", "--", "--jso").stdout.startswith("{")
    assert run_renderwire("trim", RECORDING, "-o", "--forc").returncode == 0
    assert (tmp_path / "--forc").exists()


# ---- Output that cannot be written ----


@each_command
def test_help_that_cannot_be_written_is_a_failure(name):
    done = run_redirected(">/dev/full", name, "--help")
    assert done.returncode == failure_of(name)
    assert done.stderr == "renderwire: cannot write to stdout: No space left on device\n"


@pytest.fixture(scope="module")
def address():
    with Server("--renderer", "null") as running:
        yield running.address


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize(
    "arguments",
    [
        "--version",
        "serve --renderer null --listen tcp://127.0.0.1:0",
        "serve --renderer null --listen tcp://127.0.0.1:0 --web 127.0.0.1:0",
        "show {recording} --renderer null --web 127.0.0.1:0",
        "info {recording}",
        "dump {recording}",
        "trim {recording} -o part.mcap",
        "diff {recording} {recording}",
        "stats {address} --json",
        "clients {address}",
        "clear {address} --all --dry-run",
    ],
)
def test_a_result_that_cannot_be_written_is_a_failure(arguments, redirection, address):
    words = [word.format(recording=RECORDING, address=address) for word in arguments.split()]
    done = run_redirected(redirection, *words)
    assert done.returncode == failure_of(words[0])
    assert done.stderr.count("cannot write to stdout") == 1


def test_only_dump_may_be_cut_off_by_its_reader():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        for name, status in ("dump", 0), ("info", 1):
            command = [RENDERWIRE, name, RECORDING]
            done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, timeout=PATIENCE)
            assert (done.returncode, bool(done.stderr)) == (status, bool(status))
