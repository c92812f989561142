"""The CPU time of `tt check --base --markdown` on a generated repository, half Python and half TypeScript.

Each file has ten imports and about 6 KB of code. Exits 1 if a review takes over 5 s.
"""

import argparse
import random
import sys

from timing import Call, User, medians, scratch_user

_MAX_SECONDS = 5
_PER_FOLDER = 50
_PYTHON = 'def total(items):\n    """Adds them up."""\n    return sum(item["price"] for item in items)  # net\n\n' * 60
_TYPESCRIPT = '// Adds them up.\nexport function total(items: Item[]) {\n  return sum(items, "price") + 1;\n}\n\n' * 60


def write_module(user: User, number: int, imported: list[int], extra: str = "") -> None:
    python = "".join(f"from app.p{other // _PER_FOLDER}.m{other} import total\n" for other in imported)
    typescript = "".join(f'import {{ total }} from "@/p{other // _PER_FOLDER}/m{other}";\n' for other in imported)
    for top, suffix, text in (("src/app", "py", python + _PYTHON), ("web", "ts", typescript + _TYPESCRIPT)):
        file = user.project / top / f"p{number // _PER_FOLDER}" / f"m{number}.{suffix}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text + extra)


def commit(user: User, author: str) -> None:
    Call(user, ["git", "add", "-A"]).run()
    settings = ["-c", f"user.name={author}", "-c", f"user.email={author}@example.com", "-c", "gc.auto=0"]
    Call(user, ["git", *settings, "commit", "-qm", "Work"]).run()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    modules, chance = range(options.files // 2), random.Random(0)
    with scratch_user() as user:
        for number in modules:
            write_module(user, number, chance.sample(modules, 10))
        (user.project / "tsconfig.json").write_text('{"compilerOptions": {"paths": {"@/*": ["./web/*"]}}}')
        commit(user, "ada")
        for number in chance.sample(modules, 20):
            write_module(user, number, [], "changed = 1\n")
        commit(user, "bob")
        call = user.tt("check", "--base", "HEAD~", "--markdown")
        seconds = medians({"review": call}, options.rounds, in_cpu_time=True)["review"]
    print(f"{options.files:,} files, 40 changed: {seconds:.2f} s of CPU")
    return seconds > _MAX_SECONDS


if __name__ == "__main__":
    sys.exit(main())
