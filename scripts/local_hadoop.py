"""Runs HDFS and YARN on loopback, until it is interrupted. Once they are up, it prints the HADOOP_CONF_DIR to use.

The daemons are Hadoop's own, from Maven's hadoop-client-minicluster. Containers get a bare environment and no home.
"""

import argparse
import contextlib
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import psutil

from local_cluster import LOOPBACK, free_port, stop, wait_for
from maven import SPARK_JARS, fetch

# Each daemon's class, and what it logs when it is ready.
DAEMONS = {
    "hdfs.server.namenode.NameNode": "NameNode RPC up",
    "hdfs.server.datanode.DataNode": "Successfully sent block report",
    "yarn.server.resourcemanager.ResourceManager": "Transitioned to active state",
    "yarn.server.nodemanager.NodeManager": "Registered with ResourceManager",
}
ADDRESSES = {
    "hdfs": ["dfs.namenode.http-address", *(f"dfs.datanode.{each}address" for each in ("", "http.", "ipc."))],
    "yarn": [
        *(
            f"yarn.resourcemanager.{each}address"
            for each in ("", "scheduler.", "resource-tracker.", "admin.", "webapp.")
        ),
        *(f"yarn.nodemanager.{each}address" for each in ("", "localizer.", "webapp.")),
    ],
}
# The resource manager loads these, and the minicluster's JAR leaves them out.
CRYPTOGRAPHY = [f"org.bouncycastle:{name}-jdk18on:1.78.1" for name in ("bcprov", "bcpkix", "bcutil")]
LOGGING = """rootLogger.level = info
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
"""


def configure(root: Path) -> Path:
    sites: dict[str, dict[str, object]] = {
        "core-site": {"fs.defaultFS": f"hdfs://{LOOPBACK}:{free_port()}", "hadoop.tmp.dir": root / "data"},
        "hdfs-site": {"dfs.replication": 1, "dfs.datanode.hostname": LOOPBACK},
        "yarn-site": {
            "yarn.nodemanager.log-dirs": root / "containers",
            "yarn.nodemanager.user-home-dir": "/nonexistent",
            "yarn.nodemanager.resource.memory-mb": 65536,
            "yarn.scheduler.maximum-allocation-mb": 65536,
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.nodemanager.disk-health-checker.enable": "false",
            "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
        },
        "capacity-scheduler": {
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": 100,
            "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
        },
    }
    for site, names in ADDRESSES.items():
        sites[f"{site}-site"] |= {name: f"{LOOPBACK}:{free_port()}" for name in names}
    folder = root / "conf"
    folder.mkdir()
    for site, options in sites.items():
        configuration = ElementTree.Element("configuration")
        for name, value in options.items():
            option = ElementTree.SubElement(configuration, "property")
            ElementTree.SubElement(option, "name").text = name
            ElementTree.SubElement(option, "value").text = str(value)
        ElementTree.ElementTree(configuration).write(folder / f"{site}.xml")
    (root / "log4j2.properties").write_text(LOGGING)
    return folder


def start(daemon: str, arguments: list[str], class_path: list[Path], log: Path) -> psutil.Popen:
    java = Path(shutil.which("java")).resolve()
    environment = {
        "PATH": os.pathsep.join(map(str, [Path(sys.executable).resolve().parent, "/usr/bin", "/bin"])),
        "JAVA_HOME": str(java.parents[1]),
        "CLASSPATH": os.pathsep.join(map(str, class_path)),
    }
    options = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    options.append(f"-Dlog4j2.configurationFile={log.with_name('log4j2.properties')}")
    with log.open("w") as file:
        command = [java, *options, f"org.apache.hadoop.{daemon}", *arguments]
        return psutil.Popen(command, env=environment, cwd=log.parent, stdout=file, stderr=file)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    version = next(SPARK_JARS.glob("hadoop-client-api-*.jar")).stem.rpartition("-")[2]
    servers = [fetch(jar) for jar in (f"org.apache.hadoop:hadoop-client-minicluster:{version}", *CRYPTOGRAPHY)]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mdsum-hadoop-")))
        configuration = configure(root)
        class_path = [configuration, *servers, SPARK_JARS / "*"]
        if start(next(iter(DAEMONS)), ["-format"], class_path, root / "format.log").wait():
            sys.exit((root / "format.log").read_text())
        for daemon, words in DAEMONS.items():
            log = root / f"{daemon.rpartition('.')[2]}.log"
            process = start(daemon, [], class_path, log)
            stack.callback(stop, process)
            wait_for(process, log, words)
        print(configuration, flush=True)
        process.wait()


if __name__ == "__main__":
    main()
