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
    return Store.of(_open, account_name=account, **place, **_credentials(root, option))


def _open(**keywords: Any) -> Any:
    return fs.AzureFileSystem(**keywords)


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
