"""Writes the definition of compiler_id: a hash of the files that decide what a shader compiles and serializes to."""

import argparse
import hashlib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--depfile", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("extra", type=Path, nargs="*")
    args = parser.parse_args()

    # Folders are dependencies too, so that a new file is noticed.
    paths: list[Path] = [args.folder, *sorted(args.folder.rglob("[!.]*")), *args.extra]
    digest = hashlib.sha256()
    for path in paths:
        if path.is_file():
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    args.out.write_text('#include "glsl/store/serialize.h"\n\n'
                        f"const uint64_t lp::glsl::compiler_id = 0x{digest.hexdigest()[:16]};\n")
    args.depfile.write_text(f"{args.out}: " + " ".join(str(path).replace(" ", "\\ ") for path in paths) + "\n")


if __name__ == "__main__":
    main()
