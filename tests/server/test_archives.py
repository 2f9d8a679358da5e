"""Saved images as strangers might send them."""

import gzip
import io
import json
import secrets
import tarfile
import tracemalloc
from hashlib import sha256

import pytest
from tests.containers import BASE_IMAGE, image_of, needs_containers

from fairtick_server.containers.archives import load_archive
from fairtick_server.containers.building import build_folder, save_image
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import BadImageError, inspect_image

pytestmark = needs_containers


@pytest.fixture(scope="module")
def engine():
    with connect() as engine:
        yield engine


def tar_of(files, **headers):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.pax_headers = len(content), headers
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def saved(engine, *, layer=None, pack=bytes, digest=None, tags=(), copies=1, **changes):
    """A tiny image that no engine has seen before, as `docker save` would write it."""
    layer = layer or tar_of({"hello": secrets.token_bytes(5000)})
    configuration = {
        "os": "linux",
        "architecture": engine.architecture,
        "config": {"Cmd": ["/hello"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest or sha256(layer).hexdigest()}"]},
    } | changes
    manifest = [{"Config": "c.json", "RepoTags": tags, "Layers": ["a/layer.tar"]}] * copies
    return tar_of(
        {
            "a/layer.tar": pack(layer),
            "c.json": json.dumps(configuration).encode(),
            "manifest.json": json.dumps(manifest).encode(),
            "repositories": json.dumps({BASE_IMAGE: {"latest": "a"}}).encode(),
        }
    )


def load(engine, folder, content, **limits):
    path = folder / "upload"
    path.write_bytes(content)
    try:
        return load_archive(engine, path, **limits)
    finally:
        assert list(folder.iterdir()) == [path]


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_an_archive_cannot_take_over_another_images_tag(engine, tmp_path, pack):
    base_id = inspect_image(engine, BASE_IMAGE)["Id"]
    image_id = load(engine, tmp_path, pack(saved(engine, pack=pack, tags=[f"{BASE_IMAGE}:latest"])))
    assert inspect_image(engine, BASE_IMAGE)["Id"] == base_id != image_id
    assert not inspect_image(engine, image_id)["RepoTags"]
    engine.api.remove_image(image_id)


BAD_ARCHIVES = {
    "empty": (lambda e: b"", "is not a tar file"),
    "text": (lambda e: b"print('hello')\n" * 100, "is not a tar file"),
    "source": (lambda e: tar_of({"agent.py": b"pass"}), "not a container image.*no manifest.*zip"),
    "cut": (lambda e: saved(e)[:3000], "is truncated"),
    "cut between files": (lambda e: saved(e)[: 512 + 10_240], "is truncated"),
    "cut gzip": (lambda e: gzip.compress(saved(e))[:-200], "is truncated"),
    "cut layer": (lambda e: saved(e, pack=lambda layer: layer[:3000]), "Layer 1.*truncated"),
    "zstd": (lambda e: b"\x28\xb5\x2f\xfd" + bytes(100), "zstd. Use gzip"),
    "manifest": (lambda e: tar_of({"manifest.json": b"[7]"}), "'manifest.json' is malformed"),
    "host's file": (
        lambda e: tar_of({"manifest.json": b'[{"Config": "/etc/hostname", "Layers": []}]'}),
        "lacks '/etc/hostname'",
    ),
    "two images": (lambda e: saved(e, copies=2), "holds 2 images"),
    "architecture": (lambda e: saved(e, architecture="s390x"), "wrong CPU architecture.*s390x"),
    "no command": (lambda e: saved(e, config={}), "no command"),
    "volume": (lambda e: saved(e, config={"Cmd": ["x"], "Volumes": {"/data": {}}}), "VOLUME"),
    "settings": (lambda e: saved(e, config={"Cmd": 7}), "refuses the image"),
    "false digest": (lambda e: saved(e, digest="0" * 64), "checksum is wrong"),
    "way out": (lambda e: saved(e, layer=tar_of({"../x": b"x"})), r"path with `\.\.`"),
    "header": (lambda e: tar_of({"x": b""}, comment="x" * 2_000_000), "damaged|not a tar"),
    "bomb": (lambda e: gzip.compress(tar_of({"x": bytes(10**7)})), "unpack to 5 MB"),
    "layer bomb": (
        lambda e: saved(e, layer=tar_of({"x": bytes(10**7)}), pack=gzip.compress),
        "unpack to 5 MB",
    ),
}


@pytest.mark.parametrize("name", BAD_ARCHIVES)
def test_a_bad_archive_gets_a_clear_answer(engine, tmp_path, name):
    make, answer = BAD_ARCHIVES[name]
    with pytest.raises(BadImageError, match=answer):
        load(engine, tmp_path, make(engine), max_unpacked_bytes=5_000_000)


def test_a_real_image_is_saved_and_loaded_again_in_little_memory(engine, tmp_path):
    image_id = image_of(tmp_path, f'CMD ["echo", "{secrets.token_hex()}"]')
    path = tmp_path / "image.tar"
    tracemalloc.start()
    try:
        with path.open("wb") as file:
            save_image(engine, image_id, file)
        engine.api.remove_image(image_id)
        assert load_archive(engine, path) == image_id
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 20_000_000 < 100_000_000 < path.stat().st_size
    path.unlink()
    engine.api.remove_image(image_id)


def test_a_failed_build_shows_its_last_lines(engine, tmp_path):
    with pytest.raises(BadImageError, match="no Dockerfile"):
        build_folder(engine, tmp_path)
    with pytest.raises(BadImageError, match=r"(?s)The build failed.*answer 42"):
        image_of(tmp_path, "RUN echo answer $((6 * 7)) && false")
