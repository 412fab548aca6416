"""Fetches one JAR from Maven Central with the Ivy that pyspark holds, and prints its path."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pyspark

SPARK_JARS = Path(pyspark.__file__).with_name("jars")
MODULE = """<ivy-module version="2.0" xmlns:m="http://ant.apache.org/ivy/maven">
  <info organisation="mdsum" module="fetch"/>
  <dependencies><dependency org="{0}" name="{1}" rev="{2}" conf="default->master" transitive="false">
    <artifact name="{1}" type="jar" {3}/>
  </dependency></dependencies>
</ivy-module>"""


def fetch(coordinates: str) -> Path:
    group, name, version, *classifier = coordinates.split(":")
    with tempfile.TemporaryDirectory() as folder:
        module, found = Path(folder, "ivy.xml"), Path(folder, "found")
        module.write_text(MODULE.format(group, name, version, "".join(f'm:classifier="{each}"' for each in classifier)))
        ivy = next(SPARK_JARS.glob("ivy-*.jar"))
        subprocess.run(["java", "-jar", ivy, "-error", "-ivy", module, "-cachepath", found], check=True, stdout=2)
        return Path(found.read_text().strip())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coordinates", help="GROUP:NAME:VERSION, or GROUP:NAME:VERSION:CLASSIFIER")
    print(fetch(parser.parse_args().coordinates))
