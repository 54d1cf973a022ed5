"""Write the type system and engine descriptors that Java Ruta needs, for scripts and for all that they import.

examples:
  cas-ruta descriptors script/org/example/Main.ruta -o descriptor/
"""

from __future__ import annotations

import argparse
from pathlib import Path

from cas_ruta.cli import values
from cas_ruta.cli.options import COMPILING, add_shared
from cas_ruta.cli.parser import Parser
from cas_ruta.cli.scripts import load_ruta
from cas_ruta.projects.generation import DescriptorOptions, write_descriptors


def add_arguments(parser: Parser) -> None:
    add_shared(parser, "scripts")
    add_shared(parser, "--output", required=True, type=Path, note="in sub-folders by package")
    add = parser.sections["output"].add_argument
    add("--typesystem-output", type=Path, metavar="FOLDER", help="another folder for the type systems")
    imports = "import by relative location or by name, or copy all types into each type system (default: %(default)s)"
    add("--imports", default="location", help=imports, **values.one_of(("location", "name", "resolved")))
    add(
        "--typesystem-suffix",
        default="TypeSystem",
        metavar="TEXT",
        help="after the script's name (default: %(default)s)",
    )
    add("--engine-suffix", default="Engine", metavar="TEXT", help="after the script's name (default: %(default)s)")
    add("--no-paths", action="store_true", help="name no folder of this machine; Java then looks on its classpath")
    add("--ruta-types", action="store_true", help="also write Ruta's basic, plain-text and HTML type systems")
    add_shared(parser, *COMPILING)


def run(options: argparse.Namespace) -> int:
    projects = [load_ruta(options, each, raise_errors=False).program.project for each in options.scripts]
    wanted = DescriptorOptions(
        options.output,
        options.typesystem_output,
        options.imports,
        options.typesystem_suffix,
        options.engine_suffix,
        paths=not options.no_paths,
        ruta_types=options.ruta_types,
    )
    print(*write_descriptors(projects, wanted), sep="\n")
    return 0
