"""The options of ``python course.py release`` and ``grade``."""

import argparse
import io
import os
import sys
from pathlib import Path

from coursetools.marking import _assignment, _marking
from coursetools.marking._grade import Settings, grade
from coursetools.marking._kernel import Limits
from coursetools.marking._release import release
from ectest import _checks

PUBLIC_SEED = "0"
SEED_REMINDER = (
    f"The hidden inputs came from the default seed {PUBLIC_SEED}, which is public. "
    "For marks that count, give a secret --seed, and use the same one each time."
)


def _parser(root: Path) -> argparse.ArgumentParser:
    both = argparse.ArgumentParser(add_help=False)
    add = both.add_argument
    add("--exercise", action="append", default=[], metavar="NN", help="only this one; repeatable")
    add("--solutions", type=Path, metavar="DIR", help="your own variants, instead of solutions/")
    parser = argparse.ArgumentParser(prog="python course.py", allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, description: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, parents=[both], description=description, allow_abbrev=False
        )

    add = command("release", "Make the students' bundle, without any solutions.").add_argument
    bundle = root / "build" / "ectest-course.zip"
    add("--output", type=Path, default=bundle, metavar="FILE", help="default: build/" + bundle.name)

    add = command(
        "grade", "Mark submissions. This runs their code, and is no sandbox."
    ).add_argument
    add(
        "folder",
        type=Path,
        nargs="?",
        metavar="FOLDER",
        help="a folder or zip file, from Moodle or Canvas or with <student>/<exercise>.ipynb; "
        "without it, your marks and comments are carried to the pages",
    )
    add("--output", type=Path, default="grades.csv", metavar="FILE", help="default: grades.csv")
    add("--seed", default=PUBLIC_SEED, metavar="TEXT", help="your secret, which decides the inputs")
    add("--timeout", type=float, default=Limits.seconds, metavar="S", help="a cell (default: 30)")
    add("--memory", type=float, default=Limits.megabytes, metavar="MB", help="default: 2000")
    jobs = min(4, os.cpu_count() or 1)
    add("--jobs", type=int, default=jobs, metavar="N", help=f"kernels at once (default: {jobs})")
    add(
        "--encoding",
        type=_encoding,
        metavar="NAME",
        help="of the grades, if they were saved without Unicode",
    )
    add("--afresh", action="store_true", help="also run the notebooks that have not changed")
    return parser


def _encoding(name: str) -> str:
    try:
        "text".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(
            f"{name!r} is no encoding, such as cp1250 or gbk"
        ) from None
    return name


def main(course: str, *words: str) -> int:
    root = Path(course).resolve()
    options = _parser(root).parse_args(words)
    try:
        known = _assignment.load(options.solutions or root / "solutions")
        wanted = _assignment.select(known, options.exercise)
        if options.command == "release":
            for assignment in wanted if options.solutions else []:
                _marking.require_full_marks(assignment, PUBLIC_SEED, Limits(seconds=600))
            release(root, wanted, options.output)
        else:
            limits = Limits(
                _checks.number(options.timeout, "--timeout", minimum=1),
                _checks.number(options.memory, "--memory", minimum=100),
            )
            jobs = _checks.whole(options.jobs, "--jobs", minimum=1)
            settings = Settings(options.seed, limits, jobs, options.encoding, options.afresh)
            named = wanted if options.exercise else []
            grade(options.folder, options.output, known, named, settings)
            if options.folder and options.seed == PUBLIC_SEED:
                print(SEED_REMINDER)
    except (ValueError, OSError) as error:
        print(f"course.py {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"course.py {options.command}: interrupted", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take α, or most names
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main(*sys.argv[1:]))
