#!/bin/sh
# Builds the corpus, fits every family's weights and prints their errors.
set -eu
cd "$(dirname "$0")/.."

"${PYTHON:-python3.12}" -m venv target/venv
target/venv/bin/pip install --quiet --requirement corpus/requirements.txt
target/venv/bin/python corpus/build.py
cargo run --release --features tokens --bin tokens -- fit
cargo run --release --features tokens --bin tokens -- accuracy
