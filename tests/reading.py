from mdsum_udfs.readers.corpus import CorpusReader, read_records
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.settings import Settings


def records_in(path, **options):
    return [record for source in find_sources([str(path)]) for record in read_records(source, Settings(**options))]


def texts_of(record):
    return [document["text"] for document in record["documents"]]


def articles_in(path, **options):
    """The documents of a file that is read whole."""
    records = records_in(path, **options)
    assert [record["reason"] for record in records if record["kind"] == "rejected"] == []
    return [document for record in records for document in record["documents"]]


def written(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def tally_of(*paths, **options):
    reader = CorpusReader(Settings(**options))
    for source in find_sources(list(map(str, paths))):
        list(reader.records(source))
    return reader.tally
