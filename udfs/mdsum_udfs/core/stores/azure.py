"""Azure Data Lake and Blob Storage, from the `fs.azure.*` options."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from pyarrow import fs

from mdsum_udfs.core.stores import HadoopOptions, Store, short_name, unsupported

_UNSUPPORTED = ("encryption.encoded.client-provided-key", "encryption.context.provider.type", "sas.token.provider.type")


def azure_store(scheme: str, container: str, host: str, hadoop: HadoopOptions) -> Store:
    root = f"{scheme}://{container}@{host}"
    account, _, cloud = host.split(".", 2)

    def option(name: str) -> str:
        spellings = (f"{name}.{container}.{host}", f"{name}.{host}", name)
        return next(filter(None, (hadoop.secret(f"fs.azure.{each}") for each in spellings)), "")

    if name := next(filter(option, _UNSUPPORTED), None):
        raise unsupported(root, f"fs.azure.{name}")
    if short_name(option("account.keyprovider")) not in ("", "SimpleKeyProvider"):
        raise unsupported(root, "fs.azure.account.keyprovider", "give the key in fs.azure.account.key")
    is_plain = scheme == "abfs" and option("always.use.https").lower() == "false"
    endpoint = option("abfs.endpoint")  # of an emulator
    place = {}
    for service in ("blob", "dfs"):
        place[f"{service}_storage_authority"] = endpoint if ":" in endpoint else f".{service}.{cloud}"
        place[f"{service}_storage_scheme"] = "http" if is_plain else "https"
    return Store.of(_Azure, account_name=account, **place, **_credentials(root, option))


class _Azure:
    """Arrow's file system. In a flat account, Hadoop marks a folder with an empty blob, which Arrow lists as a file."""

    def __init__(self, **keywords: Any) -> None:
        self._arrow = fs.AzureFileSystem(**keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._arrow, name)

    def get_file_info(self, wanted: Any) -> Any:
        found = self._arrow.get_file_info(wanted)
        if not isinstance(wanted, fs.FileSelector):
            return self._corrected(found)
        folders = {info.path: info for info in found if not info.is_file}
        return [*folders.values(), *(self._corrected(info) for info in found if info.path not in folders)]

    def _corrected(self, info: Any) -> Any:
        if info.is_file and info.size == 0:
            try:
                self._arrow.open_input_file(info.path).close()  # here Arrow does look at the mark
            except OSError as error:
                if "Not a regular file" not in str(error):
                    raise
                return fs.FileInfo(info.path, fs.FileType.Directory)
        return info


def _credentials(root: str, option: Callable[[str], str]) -> dict[str, str]:
    """With none, Arrow runs Azure's own chain, which holds managed and workload identities."""
    auth_type = option("account.auth.type") or "SharedKey"
    if auth_type == "SharedKey":
        return {"account_key": option("account.key")}
    if auth_type == "SAS":
        return {"sas_token": "?" + option("sas.fixed.token").removeprefix("?")}
    if auth_type != "OAuth":
        raise unsupported(root, f"fs.azure.account.auth.type={auth_type}", "choose SharedKey, SAS or OAuth")
    provider, client = short_name(option("account.oauth.provider.type")), option("account.oauth2.client.id")
    if provider == "ClientCredsTokenProvider":
        tenant = urlsplit(option("account.oauth2.client.endpoint")).path.strip("/").partition("/")[0]
        return {"tenant_id": tenant, "client_id": client, "client_secret": option("account.oauth2.client.secret")}
    if provider == "MsiTokenProvider":
        return {"client_id": client}
    if provider == "WorkloadIdentityTokenProvider":
        return {}
    raise unsupported(
        root, f"the token provider {provider}", "use client credentials, or a managed or workload identity"
    )
