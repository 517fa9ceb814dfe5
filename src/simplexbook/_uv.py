"""`uv pip install` with the user's pip settings, which uv does not read by itself.

run.py runs this file with the Python in .venv, when only pip and uv are installed there.
Its arguments go to uv.
"""

import os
import subprocess
import sys
from optparse import Values
from pathlib import Path


def pip_settings() -> Values:
    """What `pip install` would use, from pip's configuration files and environment variables."""
    from pip._internal.commands import create_command

    return create_command("install").parse_args([])[0]


def uv_options(pip: Values) -> list[str]:
    # pip takes the best version from any index, and trusts the system's certificates.
    options = ["--no-config", "--index-strategy=unsafe-best-match", "--system-certs"]
    options += ["--no-index"] if pip.no_index else []
    options += [f"--allow-insecure-host={host}" for host in pip.trusted_hosts]
    options += [f"--constraints={file}" for file in pip.constraints]
    # pip passes over a folder that is not there, where uv would stop.
    places = map(os.path.expanduser, pip.find_links)
    return options + [f"--find-links={p}" for p in places if "://" in p or Path(p).exists()]


def uv_environment(pip: Values) -> dict[str, str]:
    """Addresses may hold passwords, so they go here and not on the command line."""
    env = {k: v for k, v in os.environ.items() if k == "UV_CACHE_DIR" or not k.startswith("UV_")}
    # The pip of Debian 12 has no such option.
    keyring = getattr(pip, "keyring_provider", "")
    settings = {
        "UV_INDEX_URL": pip.index_url,
        "UV_EXTRA_INDEX_URL": " ".join(pip.extra_index_urls),
        "UV_KEYRING_PROVIDER": "subprocess" if keyring == "subprocess" else None,
        "UV_HTTP_TIMEOUT": str(max(30, round(pip.timeout))),
        "SSL_CLIENT_CERT": pip.client_cert,
        "HTTP_PROXY": pip.proxy,
        "HTTPS_PROXY": pip.proxy,
    }
    if authorities := pip.cert or env.get("REQUESTS_CA_BUNDLE") or env.get("CURL_CA_BUNDLE"):
        settings["SSL_CERT_DIR" if Path(authorities).is_dir() else "SSL_CERT_FILE"] = authorities
    return env | {name: value for name, value in settings.items() if value}


def main(arguments: list[str]) -> int:
    from uv import find_uv_bin

    pip = pip_settings()
    command = [find_uv_bin(), "pip", "install", *uv_options(pip), *arguments]
    # uv inherits run.py's lock.
    return subprocess.call(command, env=uv_environment(pip), close_fds=False)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
