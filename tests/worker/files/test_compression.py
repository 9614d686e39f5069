import bz2
import gzip
import lzma
import random
from pathlib import Path

import pytest
import zstandard

CODECS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstandard}
EACH = pytest.mark.parametrize("suffix", CODECS)


@EACH
def test_joined_streams_are_read_under_any_name_and_the_suffix_compresses(normalize, suffix):
    codec = CODECS[suffix]
    Path("posts").write_bytes(codec.compress(b"id,text\n1,u r gr8\n") + codec.compress(b"2,thx\n"))
    assert normalize(f"posts -o out.txt.{suffix}") == (0, "", "")
    with codec.open(f"out.txt.{suffix}", "rb") as output:
        assert output.read() == b"you are great\nthanks\n"
    assert b"partial" not in Path(f"out.txt.{suffix}").read_bytes()


@EACH
@pytest.mark.parametrize("damage", ["cut", "junk"])
def test_a_damaged_file_gives_what_it_has_but_replaces_no_output(normalize, suffix, damage):
    first, second = CODECS[suffix].compress(b"u r gr8\n"), CODECS[suffix].compress(b"thx\n")
    Path("posts").write_bytes(
        first + (second[:12] if damage == "cut" else random.Random(0).randbytes(300_000))
    )
    status, out, err = normalize("posts")
    assert (status, out.splitlines()[0], "damaged or unfinished" in err) == (2, "you are great", True)
    Path("out.txt").write_text("earlier")
    assert normalize("posts -o out.txt")[0] == 2
    assert sorted(path.name for path in Path().iterdir()) == ["out.txt", "posts"]
    assert Path("out.txt").read_text() == "earlier"


def test_zstd_with_a_long_window_is_read(normalize):
    parameters = zstandard.ZstdCompressionParameters(window_log=28)
    stream = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    Path("posts.zst").write_bytes(stream.compress(b"thx\n") + stream.flush())
    assert normalize("posts.zst") == (0, "thanks\n", "")


def test_a_text_is_not_taken_for_compressed_by_its_name_or_its_first_letters(normalize):
    Path("posts.bz2").write_text("BZh is gr8\n")
    assert normalize("posts.bz2 --lang en") == (0, "BZh is great\n", "")
