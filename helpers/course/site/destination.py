"""Telling a folder that the site may be built in from one that holds someone else's files."""

from pathlib import Path

SITE_MARK = ".vanishing-errors-site"
BUILD_INFO = ".buildinfo"  # every site that Sphinx makes has one, so it is no mark of ours
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "._", ".directory", "Thumbs.db", "desktop.ini")
_ON_OUR_FRONT_PAGE = (b'href="_static/course.css', b'href="notebooks/00_start_here.html"')


def refuse_other_files(folder: Path) -> None:
    is_empty = all(path.name.startswith(_LEFT_BY_FILE_BROWSERS) for path in folder.iterdir())
    if not (is_empty or (folder / SITE_MARK).exists() or _is_from_earlier_release(folder)):
        raise ValueError(f"{folder} holds other files. Choose an empty or new folder.")


def _is_from_earlier_release(folder: Path) -> bool:
    """The releases before 1.2.0 left no mark, so their sites are known by what they hold."""
    front, info = folder / "index.html", folder / BUILD_INFO
    if front.is_file():
        return all(link in front.read_bytes() for link in _ON_OUR_FRONT_PAGE)
    # An interrupted build left this file empty, which Sphinx never does.
    if info.is_file():
        return info.stat().st_size == 0
    # One that was killed while Sphinx ran left only what comes before the pages.
    return (folder / "recordings").is_dir() and (folder / "slides/00_start_here.html").is_file()
