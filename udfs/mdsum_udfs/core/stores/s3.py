"""S3, from the `fs.s3a.*` options."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from pyarrow import fs

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.stores import HadoopOptions, Store, short_name, unsupported

_KEYS = {"access_key": "access.key", "secret_key": "secret.key", "session_token": "session.token"}
_KEY_VARIABLES = dict(zip(_KEYS, ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"), strict=True))
_DEFAULT_PROVIDERS = "TemporaryAWSCredentialsProvider,SimpleAWSCredentialsProvider,DefaultCredentialsProvider"
# AWS's own chain, which Arrow runs, holds each of these.
_IN_AWS_CHAIN = {
    *("DefaultCredentialsProvider", "DefaultAWSCredentialsProviderChain", "ProfileCredentialsProvider"),
    *("IAMInstanceCredentialsProvider", "InstanceProfileCredentialsProvider", "ContainerCredentialsProvider"),
    *("EC2ContainerCredentialsProviderWrapper", "WebIdentityTokenFileCredentialsProvider"),
    "WebIdentityTokenCredentialsProvider",
}
_UNSUPPORTED = ("accesspoint.arn", "delegation.token.binding", "custom.signers")
# S3 undoes these by itself. The others need the reader to bring the key.
_READABLE_ENCRYPTION = ("", "NONE", "AES256", "SSE-S3", "SSE-KMS", "DSSE-KMS")
# Spark 3.5 sets this where the user set none, and Hadoop then looks for the bucket's own region.
_CENTRAL_ENDPOINT = re.compile(r"(https?://)?s3\.amazonaws\.com/?")
_REGION_IN_ENDPOINT = re.compile(r"[.-]([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:vpce\.)?amazonaws\.com")


def s3_store(bucket: str, hadoop: HadoopOptions) -> Store:
    root, own = f"s3a://{bucket}", f"fs.s3a.bucket.{bucket}."
    options = hadoop.under("fs.s3a.") | hadoop.under(own)

    def secret(*names: str) -> str:
        spellings = (prefix + name for prefix in (f"{own}fs.s3a.", own, "fs.s3a.") for name in names)
        keystores = options.get("security.credential.provider.path", "")
        return next(filter(None, (hadoop.secret(name, keystores) for name in spellings)), "")

    if (encryption := secret("encryption.algorithm", "server-side-encryption-algorithm")) not in _READABLE_ENCRYPTION:
        # A key that was put in this option by mistake must not be shown.
        raise unsupported(root, encryption if re.fullmatch("[CS]SE-[A-Z]+", encryption) else "that kind of encryption")
    if name := next((name for name in _UNSUPPORTED if name in options), None):
        raise unsupported(root, f"fs.s3a.{name}")
    if options.get("requester.pays.enabled", "").lower() == "true":
        raise unsupported(root, "fs.s3a.requester.pays.enabled")
    keys = {keyword: secret(name) for keyword, name in _KEYS.items()}
    credentials = _credentials(root, options.get("aws.credentials.provider", _DEFAULT_PROVIDERS), options, keys)
    is_plain = options.get("connection.ssl.enabled", "").lower() == "false"
    connection = {"scheme": "http" if is_plain else "", "proxy_options": _proxy(options, secret)}
    return Store.of(_open, bucket=bucket, **_place(options), **connection, **credentials)


def _open(bucket: str, **keywords: Any) -> Any:
    if "region" not in keywords:
        with contextlib.suppress(OSError):  # the first request will say what is wrong
            keywords["region"] = fs.resolve_s3_region(bucket)
    return fs.S3FileSystem(**keywords)


def _place(options: Mapping[str, str]) -> dict[str, str]:
    endpoint, region = options.get("endpoint", ""), options.get("endpoint.region", "")
    if not endpoint or _CENTRAL_ENDPOINT.fullmatch(endpoint):
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
    if region.lower() in ("sdk", "ec2"):  # ways to find a region
        region = ""
    if endpoint and not region:
        named = _REGION_IN_ENDPOINT.search(endpoint)
        region = (
            named[1] if named else os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION", "us-east-1")
        )
    return {"endpoint_override": endpoint, "region": region}


def _credentials(root: str, providers: str, options: Mapping[str, str], keys: dict[str, str]) -> dict[str, Any]:
    """Those of the first provider that has any, as in Hadoop."""
    for provider in filter(None, map(short_name, providers.split(","))):
        if provider in _IN_AWS_CHAIN:
            return {}
        if provider.startswith("Anonymous"):
            return {"anonymous": True}
        if provider == "AssumedRoleCredentialProvider" and "assumed.role.arn" in options:
            return _role(root, options, keys)
        if provider == "EnvironmentVariableCredentialsProvider":
            found = _keys_in_environment()
        elif provider == "SimpleAWSCredentialsProvider":
            found = keys | {"session_token": ""}
        elif provider == "TemporaryAWSCredentialsProvider":
            found = keys if keys["session_token"] else {}
        else:
            advice = "name Hadoop's or AWS's own providers in fs.s3a.aws.credentials.provider"
            raise unsupported(root, f"the credentials provider {provider}", advice)
        if found.get("access_key") and found.get("secret_key"):
            return found
    raise UsageError(f"no provider in fs.s3a.aws.credentials.provider has credentials for {root}")


def _role(root: str, options: Mapping[str, str], keys: dict[str, str]) -> dict[str, Any]:
    """Arrow assumes a role only with what AWS's own chain finds."""
    for name in ("assumed.role.policy", "assumed.role.sts.endpoint"):
        if name in options:
            raise unsupported(root, f"fs.s3a.{name}")
    others = {name: value for name, value in options.items() if name != "assumed.role.arn"}
    base = _credentials(root, options.get("assumed.role.credentials.provider", _DEFAULT_PROVIDERS), others, keys)
    if base and base.get("access_key") != _keys_in_environment()["access_key"]:
        raise unsupported(root, "keys in Hadoop's options to assume a role", "give them in AWS's usual variables")
    return {
        "role_arn": options["assumed.role.arn"],
        "session_name": options.get("assumed.role.session.name"),
        "external_id": options.get("assumed.role.external.id"),
    }


def _keys_in_environment() -> dict[str, str]:
    return {keyword: os.environ.get(variable, "") for keyword, variable in _KEY_VARIABLES.items()}


def _proxy(options: Mapping[str, str], secret: Callable[[str], str]) -> str:
    if "proxy.host" not in options:
        return ""
    scheme, port = ("https", "443") if options.get("proxy.ssl.enabled", "").lower() == "true" else ("http", "80")
    user, password = (quote(secret(f"proxy.{name}"), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user else ""
    return f"{scheme}://{login}{options['proxy.host']}:{options.get('proxy.port', port)}"
