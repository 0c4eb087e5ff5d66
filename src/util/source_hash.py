"""Writes the definition of a C++ constant: a hash of source files, which keys what their code has stored."""

import argparse
import hashlib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--depfile", type=Path, required=True)
    parser.add_argument("--header", required=True, help="the one that declares the constant")
    parser.add_argument("--name", required=True)
    parser.add_argument("roots", type=Path, nargs="+", help="files and folders")
    args = parser.parse_args()

    # Folders are dependencies too, so that a new file is noticed.
    paths: list[Path] = [path for root in args.roots for path in (root, *sorted(root.rglob("[!.]*")))]
    digest = hashlib.sha256()
    for path in paths:
        if path.is_file():
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    args.out.write_text(f'#include "{args.header}"\n\nconst uint64_t {args.name} = 0x{digest.hexdigest()[:16]};\n')
    args.depfile.write_text(f"{args.out}: " + " ".join(str(path).replace(" ", "\\ ") for path in paths) + "\n")


if __name__ == "__main__":
    main()
