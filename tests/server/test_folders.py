import gzip
import io
import lzma
import stat
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairtick.competitions import Limits
from fairtick_server.submissions.folders import BadFolderError, unpack
from fairtick_server.submissions.limits import MAX_FILES

AGENT = ("agent.py", b"pass")
LINK = object()


def as_tar(*entries, kind=tarfile.SYMTYPE):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in entries:
            member = tarfile.TarInfo(name)
            if content is LINK:
                member.type, member.linkname, content = kind, "../../outside", b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def as_zip(*entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in entries:
            member = zipfile.ZipInfo(name)
            if content is LINK:
                member.external_attr, content = stat.S_IFLNK << 16, b"../../outside"
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def as_xz(*entries, dict_size=1 << 20):
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 0, "dict_size": dict_size}]
    return lzma.compress(gzip.decompress(as_tar(*entries)), filters=filters)


def unpacked(folder, content):
    upload = folder / "store" / "upload"
    upload.parent.mkdir()
    upload.write_bytes(content)
    root = unpack(upload, "folder", Limits(unpacked_mb=10))
    return {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("pack", [as_tar, as_xz, as_zip])
@pytest.mark.parametrize("prefix", ["", "./", "mine/"])
def test_a_folder_is_unpacked_with_or_without_its_own_name(tmp_path, pack, prefix):
    entries = [(prefix + name, b"1") for name in ("search.py", "data/table", "._search.py")]
    content = pack(*entries, ("__MACOSX/mine/._search.py", b"1"))
    assert unpacked(tmp_path, content) == {"search.py", "data/table"}


def test_what_lies_beside_the_agents_folder_does_not_hide_it(tmp_path):
    beside = [(name, b"") for name in ("desktop.ini", "README.md", ".git/HEAD")]
    assert unpacked(tmp_path, as_zip(("Mine\\agent.py", b""), *beside)) == {"agent.py"}


@pytest.mark.parametrize("pack", [as_tar, as_zip])
@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([AGENT, ("../../../outside", b"x")], "leads out of the folder"),
        ([AGENT, ("a/../../outside", b"x")], "leads out of the folder"),
        ([AGENT, ("{tmp_path}/outside", b"x")], "leads out of the folder"),
        ([AGENT, ("way", LINK), ("way/file", b"x")], "'way' is a link"),
        ([AGENT, ("agent.py/inside", b"x")], "clashes"),
        ([AGENT, ("a/" * 30 + "b", b"x")], "20 levels"),
        ([AGENT, ("big", bytes(11_000_000))], "10 MB at most"),
        ([("one.py", b""), ("two.py", b"")], "needs an agent.py"),
    ],
)
def test_a_bad_folder_gets_a_clear_answer_and_leaves_nothing(tmp_path, pack, entries, message):
    content = pack(*((name.format(tmp_path=tmp_path), data) for name, data in entries))
    with pytest.raises(BadFolderError, match=message):
        unpacked(tmp_path, content)
    assert {path.name for path in tmp_path.rglob("*")} == {"store", "upload"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: as_tar(AGENT, ("way", LINK), kind=tarfile.LNKTYPE), "is a link"),
        (lambda: as_tar(AGENT, ("pipe", LINK), kind=tarfile.FIFOTYPE), "special file"),
        (lambda: as_zip(AGENT, ("..\\outside", b"x")), "leads out"),
        (lambda: as_zip(*((f"{n}", b"") for n in range(MAX_FILES + 1))), "10,000 files"),
        (lambda: as_xz(AGENT)[:-20], "truncated or damaged"),
        (lambda: as_xz(AGENT, dict_size=80_000_000), "Memory usage limit"),
        (lambda: as_zip(AGENT)[:-10], "truncated or damaged"),
        (lambda: as_tar(AGENT)[:-10], "Send a folder as a zip or a tar file"),
        (lambda: b"print('a Python file')", "not a tar file. Send a folder as"),
    ],
)
def test_what_only_one_format_can_hold_is_refused_too(tmp_path, make, message):
    with pytest.raises(BadFolderError, match=message):
        unpacked(tmp_path, make())


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.data())
def test_a_damaged_zip_file_is_never_taken_for_a_fault_of_ours(tmp_path_factory, data):
    content = bytearray(as_zip(AGENT, ("data/table", b"1" * 99)))
    for _ in range(3):
        content[data.draw(st.integers(4, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        names = unpacked(tmp_path_factory.mktemp("zip"), content)
    except BadFolderError:
        return
    assert any(name.endswith(".py") for name in names)
