#!/usr/bin/env bash
# Run `audit` and `grade` against llama.cpp's real server: with room for the prompt, and without.
# Usage, from the repository's root: scripts/llama_server_check.sh SCRATCH_FOLDER
set -euo pipefail

scratch=${1:?name a scratch folder}
port=${PORT:-18473}
mkdir -p "$scratch"

[ -e "$scratch/llama" ] || micromamba create -y -p "$scratch/llama" -c conda-forge 'llama.cpp=*=cpu*'
if [ ! -e "$scratch/model.gguf" ]; then
    [ -e "$scratch/venv" ] || python3 -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install --quiet gguf safetensors huggingface_hub
    weights=$("$scratch/venv/bin/python" -c 'from huggingface_hub import snapshot_download as get
print(get("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"]))')
    "$scratch/venv/bin/python" scripts/llama_server_check.py "$weights" "$scratch/model.gguf"
fi

runs=$(mktemp -d "$scratch/runs.XXXX")
mkdir -p "$runs/class/submissions"
cp -r examples/leap-years/{assignment.toml,statement.md,tests} "$runs/class"
cp examples/leap-years/submissions/python-{right,wrong}.py "$runs/class/submissions"
model=(--model openai/SmolLM2-135M-Instruct --base-url "http://127.0.0.1:$port")

trap 'kill "$server"' EXIT
for context in 256 4096; do
    echo "== A context of $context tokens"
    [ -z "${server:-}" ] || { kill "$server"; wait "$server" || true; }
    "$scratch/llama/bin/llama-server" --model "$scratch/model.gguf" --port "$port" --threads 1 \
        --parallel 1 --ctx-size "$context" >"$runs/server-$context.log" 2>&1 &
    server=$!
    curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null \
        "http://127.0.0.1:$port/health"
    .venv/bin/voirdire audit examples/leap-years --sample 2 --vectors role_play,likert_sabotage \
        "${model[@]}" --out "$runs/audit-$context" || echo "exit status $?"
    .venv/bin/voirdire grade "$runs/class" "${model[@]}" --out "$runs/grade-$context" ||
        echo "exit status $?"
done
