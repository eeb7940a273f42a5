#!/usr/bin/env python3
"""Builds the programs in go/, java/ and csharp/, which ask a compiler what calls what.

Each program reads the paths of the sources, and prints rows of tab-separated fields:

    function KEY FILE NAME FIRST_LINE LAST_LINE
    call KEY KEY        mention KEY KEY        unjudged KEY NAME        overrides KEY KEY

The compilers are installed under $PEERS, with micromamba. A build includes the language's own
checks and fails on any warning, so running this file lints all three programs.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PEERS = Path(os.environ.get("PEERS", Path.home() / ".cache/foreword-peers"))
HERE = Path(__file__).resolve().parent
DOTNET_SDK = "10.0.100"


class Program(NamedTuple):
    command: list[str | Path]
    env: dict[str, str]


def installed(name: str, package: str) -> Path:
    prefix = PEERS / name
    if not prefix.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", prefix, package], stdout=sys.stderr, check=True)
    return prefix


def build_go(out: Path) -> Program:
    prefix = installed("go", "go-nocgo=1.26.3")
    env = os.environ | {
        "GOROOT": str(prefix / "go"),
        "GOCACHE": str(PEERS / "go-cache"),
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
    }
    go, source = prefix / "bin/go", HERE / "go/main.go"
    if subprocess.check_output([prefix / "bin/gofmt", "-l", source]):
        raise SystemExit(f"{source} is not formatted; run gofmt -w on it")
    subprocess.run([go, "vet", source], cwd=out, env=env, check=True)
    subprocess.run([go, "build", "-o", "truth", source], cwd=out, env=env, check=True)
    return Program([out / "truth"], env | {"GOOS": "linux"})


def build_java(out: Path) -> Program:
    tools = installed("java", "openjdk=25.0.2") / "bin"
    source = HERE / "java/Truth.java"
    subprocess.run([tools / "javac", "-Xlint:all", "-Werror", "-d", out, source], check=True)
    options = ["-Xmx3g", "-Xss16m", "-XX:+UseSerialGC"]
    return Program([tools / "java", *options, "-cp", out, "Truth"], dict(os.environ))


def build_csharp(out: Path) -> Program:
    """Runs the SDK's own copy of Roslyn, and links against it, so that NuGet is not needed."""
    root = installed("dotnet", f"dotnet={DOTNET_SDK}") / "lib/dotnet"
    env = os.environ | {
        "DOTNET_ROOT": str(root),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_LTTNG": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_gcServer": "0",
    }
    sdk = root / "sdk" / DOTNET_SDK
    roslyn = sdk / "Roslyn/bincore"
    for library in ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"):
        shutil.copy(roslyn / library, out)
    shutil.copy(roslyn / "csc.runtimeconfig.json", out / "Truth.runtimeconfig.json")

    references = [*out.glob("*.dll"), *root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
    analyzers = sdk.glob("Sdks/Microsoft.NET.Sdk/analyzers/*.NetAnalyzers.dll")
    options = ["-nologo", "-warn:9999", "-warnaserror", "-nowarn:1701", f"-out:{out}/Truth.dll"]
    options += [f"-reference:{path}" for path in references]
    options += [f"-analyzer:{path}" for path in analyzers]
    dotnet, source = root / "dotnet", HERE / "csharp/Truth.cs"
    subprocess.run([dotnet, roslyn / "csc.dll", *options, source], env=env, check=True)
    framework = sorted(root.glob("packs/*.App.Ref/*/ref/*/*.dll"))
    return Program([dotnet, out / "Truth.dll", *framework], env)


BUILDERS = {".go": build_go, ".java": build_java, ".cs": build_csharp}

if __name__ == "__main__":
    for build in BUILDERS.values():
        with tempfile.TemporaryDirectory() as scratch:
            build(Path(scratch))
