#!/usr/bin/env bash
# Runs a SavedModel through TensorFlow's C++ loader, with no Python in the process, and compares
# the results with Python's. Needs Linux, a C++17 compiler, and kerasnmt installed for $PYTHON.
set -euo pipefail

if [[ $# -lt 1 || $# -gt 2 ]]; then
  echo "Usage: $0 SAVED_MODEL [SENTENCES]" >&2
  exit 2
fi
model=$1
here=$(cd "$(dirname "$0")" && pwd)
sentences=${2:-$here/sentences.txt}
python=${PYTHON:-python3}
if [[ ! -f $model/saved_model.pb ]]; then
  echo "$model has no saved_model.pb. Name a SavedModel; with --versioned, a numbered folder." >&2
  exit 2
fi
if [[ ! -r $sentences || -d $sentences ]]; then
  echo "Cannot read $sentences. Name a UTF-8 file with one sentence a line." >&2
  exit 2
fi
export TF_CPP_MIN_LOG_LEVEL=3

package() {
  "$python" -c 'import importlib.util, sys
spec = importlib.util.find_spec(sys.argv[1]) or sys.exit(
    f"{sys.executable} has no {sys.argv[1]}. Set PYTHON to one that has kerasnmt.")
print(spec.submodule_search_locations[0])' "$1"
}
tensorflow=$(package tensorflow)
text_ops=$(package tensorflow_text)/python/ops

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The kernels register themselves, so the linker cannot see that they are needed.
"${CXX:-c++}" -std=c++17 -DNDEBUG -w -isystem "$tensorflow/include" "$here/translate.cc" \
  -o "$work/translate" -L"$tensorflow" -Wl,-rpath,"$tensorflow" \
  -Wl,--no-as-needed -l:libtensorflow_cc.so.2 -l:libtensorflow_framework.so.2

# After the given sentences come an empty one, one that is not UTF-8 and one that is far too long.
{
  awk 1 "$sentences"
  printf '\n\xff\xfe\n'
  printf 'word %.0s' {1..20000}
  echo
} >"$work/input"
"$work/translate" "$model" "$text_ops/_normalize_ops.so" "$text_ops/_sentencepiece_tokenizer.so" \
  <"$work/input" >"$work/output"
"$python" "$here/compare.py" "$model" "$work/input" "$work/output"
