# Sourced by the other scripts. `use_environment [EXTRA]` makes or refreshes the virtual environment, and activates it.
root=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${MDSUM_VENV:-$root/.venv}

find_python() {
    for candidate in python3 python3.13 python3.12 python3.11; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "mdsum: needs Python 3.11 or later (apt install python3 python3-venv, or brew install python)" >&2
    return 2
}

use_environment() {
    local extra=${1:-} stamp wanted python
    stamp=$venv/mdsum-installed${extra:+-$extra}
    wanted="$root $(cksum <"$root/pyproject.toml")"
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "mdsum: installing into $venv" >&2
        if [ ! -x "$venv/bin/python" ]; then
            python=$(find_python)
            "$python" -m venv "$venv"
        fi
        # uv installs torch several times faster than pip, but does not read pip's configuration.
        if [ ! -x "$venv/bin/uv" ]; then
            "$venv/bin/python" -m ensurepip >/dev/null
            "$venv/bin/python" -m pip install --quiet --disable-pip-version-check uv >&2
        fi
        local index=${PIP_INDEX_URL:-$("$venv/bin/python" -m pip config get global.index-url 2>/dev/null || true)}
        "$venv/bin/uv" pip install --quiet --python "$venv/bin/python" ${index:+--default-index "$index"} \
            --editable "$root${extra:+[$extra]}" >&2
        echo "$wanted" | tee "$venv/mdsum-installed" >"$stamp"
    fi
    export PATH="$(cd "$venv" && pwd)/bin:$PATH"
}
