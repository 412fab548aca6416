"""Google Cloud Storage, from the `fs.gs.*` options of Google's connector and of Hadoop's."""

import os
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from pyarrow import fs

from mdsum_udfs.core.stores import HadoopOptions, Store, unsupported

_KEY_FILE_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS"
_KEY_FILE = "auth.service.account.json.keyfile"
_AUTH_TYPES = ("COMPUTE_ENGINE", "APPLICATION_DEFAULT", "SERVICE_ACCOUNT_JSON_KEYFILE", "UNAUTHENTICATED")
_UNSUPPORTED = (
    *("encryption.key", "proxy.address", "delegation.token.binding", "auth.access.token.provider"),
    *("auth.service.account.private.key", "auth.service.account.keyfile", "auth.impersonation.service.account."),
)
# Arrow's own limit is a quarter of an hour, in which a wrong address looks like a hang.
_RETRY_TIME = timedelta(minutes=1)


def gcs_store(bucket: str, hadoop: HadoopOptions) -> Store:
    root, options = f"gs://{bucket}", hadoop.under("google.cloud.") | hadoop.under("fs.gs.")
    if name := next((name for name in options if name.startswith(_UNSUPPORTED)), None):
        raise unsupported(root, f"fs.gs.{name}")
    if hadoop.secret("fs.gs.encryption.key"):
        raise unsupported(root, "fs.gs.encryption.key")
    if options.get("requester.pays.mode", "DISABLED").upper() != "DISABLED":
        raise unsupported(root, "fs.gs.requester.pays.mode")
    if (auth_type := options.get("auth.type", "APPLICATION_DEFAULT").upper()) not in _AUTH_TYPES:
        raise unsupported(root, f"fs.gs.auth.type={auth_type}", f"choose one of {', '.join(_AUTH_TYPES)}")
    # Version 2 of Google's connector has no auth.type.
    is_anonymous = auth_type == "UNAUTHENTICATED" or options.get("auth.null.enable", "").lower() == "true"
    endpoint = urlsplit(options.get("storage.root.url", ""))
    return Store.of(
        _open,
        key_file=not is_anonymous and options.get(_KEY_FILE),
        anonymous=is_anonymous,
        target_service_account=options.get("auth.impersonation.service.account"),
        scheme=endpoint.scheme,
        endpoint_override=endpoint.netloc,
    )


def _open(key_file: str = "", **keywords: Any) -> Any:
    """Arrow takes a key file only from the environment, and reads it at once."""
    before = os.environ.get(_KEY_FILE_VARIABLE)
    if key_file:
        os.environ[_KEY_FILE_VARIABLE] = key_file
    try:
        return fs.GcsFileSystem(retry_time_limit=_RETRY_TIME, **keywords)
    finally:
        os.environ.pop(_KEY_FILE_VARIABLE, None)
        if before is not None:
            os.environ[_KEY_FILE_VARIABLE] = before
