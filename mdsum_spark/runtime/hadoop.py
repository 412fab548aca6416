"""Hadoop's configuration and file systems in the driver's JVM, to which PySpark has no public way."""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any

from py4j.protocol import Py4JJavaError

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.stores import HadoopOptions, Writer

_KEYSTORES = "hadoop.security.credential.provider.path"
_CONNECTORS = {"s3a": "hadoop-aws", "gs": "hadoop-gcp", "abfs": "hadoop-azure", "abfss": "hadoop-azure"}


class SparkHadoop(HadoopOptions):
    """From core-site.xml, `spark.hadoop.*` and the session. Nothing is asked of the JVM until a path is remote."""

    def __init__(self, spark: Any) -> None:
        self._session, self._jvm = spark._jsparkSession, spark._jvm
        self._writers: dict[str, Writer] = {}

    def under(self, prefix: str) -> dict[str, str]:
        return HadoopOptions(dict(self._configuration.getValByRegex(f"^{re.escape(prefix)}"))).under(prefix)

    def secret(self, name: str, keystores: str = "") -> str:
        configuration = self._configuration
        if keystores:
            configuration = self._jvm.org.apache.hadoop.conf.Configuration(configuration)
            configuration.set(_KEYSTORES, ",".join(filter(None, (keystores, configuration.get(_KEYSTORES)))))
        with _as_os_errors():
            return "".join(configuration.getPassword(name) or ()).strip()

    def writer(self, root: str) -> Writer:
        if root not in self._writers:
            self._writers[root] = _HadoopWriter(self._jvm, self._configuration, root)
        return self._writers[root]

    @functools.cached_property
    def _configuration(self) -> Any:
        return self._session.sessionState().newHadoopConf()


class _HadoopWriter:
    """It outlives the session, as the JVM does, so that the report is written in the same way as the tables."""

    def __init__(self, jvm: Any, configuration: Any, root: str) -> None:
        hadoop = jvm.org.apache.hadoop
        self._jvm, self._configuration, self._path = jvm, configuration, hadoop.fs.Path
        try:
            with _as_os_errors():
                self._files = self._path(f"{root}/").getFileSystem(configuration)
        except OSError as error:
            if not re.search("ClassNotFound|NoClassDefFound|UnsupportedFileSystem", str(error)):
                raise
            advice = _connector_advice(root.partition(":")[0], hadoop.util.VersionInfo.getVersion())
            raise UsageError(f"Spark has no connector for {root}: {advice}") from error

    def upload(self, local_path: str, uri: str) -> None:
        """Through the stream that Spark's own tables take. S3's `copyFromLocalFile` would start a second client."""
        source, copy = self._path(f"file://{local_path}"), self._jvm.org.apache.hadoop.fs.FileUtil.copy
        with _as_os_errors():
            disk = source.getFileSystem(self._configuration)
            copy(disk, source, self._files, self._path(uri), False, True, self._configuration)

    def move(self, uri: str, target: str, *, replaces: bool) -> None:
        source, destination = self._path(uri), self._path(target)
        with _as_os_errors():
            self._files.mkdirs(destination.getParent())
            if replaces:
                self._context.rename(source, destination, self._overwrite)
            elif not self._files.rename(source, destination):
                raise OSError(f"cannot move {uri} to {target}")

    def delete(self, uri: str) -> None:
        with _as_os_errors():
            self._files.delete(self._path(uri), True)

    @functools.cached_property
    def _context(self) -> Any:
        """Hadoop's second interface to files: only its rename replaces a file, and on HDFS in one step."""
        return self._jvm.org.apache.hadoop.fs.FileContext.getFileContext(self._files.getUri(), self._configuration)

    @functools.cached_property
    def _overwrite(self) -> Any:
        option = self._jvm.org.apache.hadoop.fs.Options.Rename.OVERWRITE
        options = self._jvm.java.lang.reflect.Array.newInstance(option.getDeclaringClass(), 1)
        options[0] = option
        return options


def _connector_advice(scheme: str, hadoop_version: str) -> str:
    if scheme not in _CONNECTORS:
        return "write s3a:// for s3://" if scheme == "s3" else "put one on its class path"
    if scheme == "gs" and hadoop_version < "3.5":
        return "give Google's shaded gcs-connector with --jars"
    return f"add --conf spark.jars.packages=org.apache.hadoop:{_CONNECTORS[scheme]}:{hadoop_version}"


@contextlib.contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        raise OSError(error.java_exception.toString()) from error
