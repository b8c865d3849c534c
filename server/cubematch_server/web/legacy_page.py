"""The files of release 0.1.0's page, which may ask this node for them during an upgrade.

That page fetches some 70 files by plain names, and starts only if all are of its own release. No
later page needs this: each names its files by their contents, and asks again if a node lacks one.
The archive is made by

    git archive -o page-0.1.0.tar.gz b18e228:client/cubematch_client/web app art lang library styles
"""

import tarfile
from pathlib import Path


def legacy_files() -> dict[str, bytes]:
    with tarfile.open(Path(__file__).with_name("page-0.1.0.tar.gz")) as archive:
        return {each.name: file.read() for each in archive if (file := archive.extractfile(each))}
