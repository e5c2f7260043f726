"""The manual's code compiles, its commands exist and its links lead somewhere."""

import re
import shlex
import subprocess

from command_help import COMMANDS
from harness import BIN, PATIENCE, ROOT
from pages import PAGES, anchors, blocks, code_in, links
from readme_ball import BALL_C, TEN_LINES, assert_draws_the_ball

# As the operand of `journalctl -u`, `install` or `--exe`, the name is not a command.
INVOCATION = re.compile(
    r"(?<!\S)(?<!-u )(?<!--exe )(?:[\w./]*/)?renderwire(?:\.exe)? +(?!/)([^|&;>\n]+)"
)


def compiler():
    """The build's own, with its flags, since a sanitizer's libraries link with nothing else."""
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    settings = dict(re.findall(r"^CMAKE_C_(COMPILER|FLAGS):\w+=(.*)", cache, re.M))
    return [settings["COMPILER"], *shlex.split(settings["FLAGS"])]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_every_fragment_of_c_compiles():
    functions = [
        f'int fragment_{number}(void) {{\n#line {line} "{page}"\n{code}return 0;\n}}\n'
        for number, (page, line, code) in enumerate(blocks("c"))
    ]
    assert len(functions) > 20
    run(
        *compiler(),
        *["-std=c11", "-fsyntax-only", "-Wall", "-Werror", "-Wno-unused-variable"],
        *["-Iclient/include", "-Iclient/import/include", "-include", "tests/e2e/doc_context.h"],
        *["-xc", "-"],
        input="".join(functions).encode(),
        cwd=ROOT,
    )


def test_the_readmes_ten_lines_build_as_the_tutorial_says_and_draw_a_red_ball(tmp_path):
    assert len(TEN_LINES.splitlines()) == 10
    (tmp_path / "ball.c").write_text(BALL_C)
    (tmp_path / "client").symlink_to(ROOT / "client")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/release").symlink_to(BIN.parent.resolve())
    (command,) = [code for code in code_in("docs/tutorial.md", "sh") if code.startswith("cc ")]
    run("sh", "-c", shlex.join(compiler()) + command.removeprefix("cc"), cwd=tmp_path)
    assert_draws_the_ball(tmp_path / "ball")


def test_every_block_of_python_compiles():
    found = blocks("python")
    assert len(found) > 10
    for page, line, code in found:
        compile("\n" * (line - 1) + code, page, "exec")


def test_every_command_line_names_a_real_command_with_real_options():
    options = {
        command: {name: one for one in page.options for name in (one.short, one.name)}
        for command, page in COMMANDS.items()
    }
    lines = [
        (page.name, shlex.split(arguments))
        for page, _, code in blocks("sh")
        for arguments in INVOCATION.findall(re.sub(r"\\\n|#.*", "", code))
    ]
    assert len(lines) > 40
    for page, (command, *words) in lines:
        assert command in options, page
        for word, value in zip(words, [*words[1:], None], strict=False):
            if re.match(r"--?[a-z]", word):
                assert word in options[command], f"{page}: {command}"
                option = options[command][word]
                if "|".join(option.choices) == option.value:  # it takes nothing else
                    assert value in option.choices, f"{page}: {command} {word}"


def test_every_link_leads_to_a_file_and_a_heading():
    headings = {page: anchors(page) for page in PAGES}
    broken = []
    for page in PAGES:
        for link in links(page):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in headings.get(target, ())):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {ROOT / link for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - listed == set()
