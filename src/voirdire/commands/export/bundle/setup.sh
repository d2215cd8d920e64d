#!/usr/bin/env bash
# Gradescope runs this once, to build the image. voirdire itself is in package/.
set -euo pipefail
source="$(dirname "$(readlink -f "$0")")"

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    bubblewrap libseccomp2 python3-venv util-linux @TOOLCHAINS@

# The image's own Python may be too old.
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.14 /opt/voirdire
/opt/uv/bin/uv pip install --python /opt/voirdire --compile-bytecode -r "$source/requirements.txt"
/opt/voirdire/bin/python -m compileall -q "$source/package"
