import io
import zipfile

import pytest

from studyapp.exchange.zipping import BATCH_BYTES, zip_stream


def test_pieces_keep_their_order_and_their_file():
    files = {"a.csv": [f"{n},é\n" for n in range(50)], "empty.csv": [""], "b/c.txt": ["one", "x" * BATCH_BYTES, "two"]}

    archive = zipfile.ZipFile(io.BytesIO(b"".join(zip_stream(files))))

    assert [(name, archive.read(name).decode()) for name in archive.namelist()] == [
        (name, "".join(pieces)) for name, pieces in files.items()
    ]


def test_an_archive_whose_reading_fails_does_not_open():
    def pieces():
        yield from (letter * BATCH_BYTES for letter in "abcdefgh")
        raise OSError("The database is away.")

    sent = io.BytesIO()
    with pytest.raises(OSError, match="away"):
        sent.writelines(zip_stream({"first.csv": ["whole"], "second.csv": pieces()}))

    assert sent.tell()
    assert not zipfile.is_zipfile(sent)
