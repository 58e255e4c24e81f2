# shellcheck shell=bash
# Sourced from the project's root. Puts the tools that the checks need into .tools/, and on PATH.

tools=$PWD/.tools
zig_version=0.17.1
skipped=()

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

has() {
  command -v "$1" >/dev/null
}

skip() {
  if [[ ${CI:-} == true ]]; then
    echo "FAILED: CI may skip nothing, and would have to skip $1" >&2
    exit 1
  fi
  skipped+=("$1")
}

report_skips() {
  local what
  for what in "${skipped[@]}"; do
    echo "!!!!!!!! SKIPPED $what" >&2
  done
}
trap report_skips EXIT

from_pypi() {
  "$tools/python/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

from_conda_forge() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --root-prefix "$tools/mamba" \
    --prefix "$tools/$1" "${2:-$1}"
}

has_recent_go() {
  has go && printf '%s\n' go1.21 "$(go env GOVERSION)" | sort --version-sort --check=quiet
}

has_zlib() {
  [[ -e $tools/zlib/include/zlib.h ]] || "${CC:-cc}" -E -include zlib.h - </dev/null &>/dev/null
}

step "Tools"
export PATH=$tools/python/bin:$tools/go/bin:$tools/valgrind/bin:$PATH
export CMAKE_PREFIX_PATH=$tools/zlib${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
# conda-forge's Go turns cgo off, and names a compiler that it does not bring.
export CGO_ENABLED=1 CC=${CC:-cc}

[[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
from_pypi --requirement scripts/requirements.txt

if from_pypi "ziglang==$zig_version"; then
  ln -sf "$tools"/python/lib/python*/site-packages/ziglang/zig "$tools/python/bin/zig"
else
  skip "the Zig checks: Zig $zig_version could not be fetched from PyPI"
fi
has_recent_go || from_conda_forge go go=1.26 || skip "the Go checks: install Go 1.21 or later, or micromamba"
has valgrind || from_conda_forge valgrind || skip "the Valgrind runs: install Valgrind, or micromamba"
has_zlib || from_conda_forge zlib || skip "the gzip example: install zlib's headers, or micromamba"
hash -r
