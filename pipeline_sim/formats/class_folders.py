"""Which folder names a picture's class. The rule is torchvision's ImageFolder's, and no word is special."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile

Folder = tuple[str, ...]  # the names along its path


def folder_of(path: str) -> Folder:
    return tuple(path.split("/")[:-1])


def class_folders(paths: Iterable[str]) -> dict[Folder, Folder]:
    """Map each folder of pictures to the class folder that it is, or lies in. A folder in no class is left out.

    ImageFolder is told its root. Here that is the deepest folder that holds every picture, or else each split in it.
    """
    folders = {folder_of(path) for path in paths}
    tops = _branches(folders)
    in_splits = _classes_of_splits(tops)
    if not in_splits:
        return {folder: top for top, inside in tops.items() for folder in inside}
    return {
        folder: folder[: depth + 1]
        for top, inside in tops.items()
        for folder in inside
        for depth in reversed(range(len(top), len(folder)))  # so that the outermost is kept
        if folder[depth] in in_splits
    }


def _branches(folders: Collection[Folder]) -> dict[Folder, set[Folder]]:
    """Group folders by where their paths first differ. There are two groups or more, or none."""
    found: dict[Folder, set[Folder]] = defaultdict(set)
    rest = list(folders)
    while len(found) < 2 and len(rest) > 1:
        shared = takewhile(lambda names: len(set(names)) == 1, zip(*rest, strict=False))
        depth, found = len(list(shared)), defaultdict(set)
        rest = [folder for folder in rest if len(folder) > depth]  # a cover picture may lie above the rest
        for folder in rest:
            found[folder[: depth + 1]].add(folder)
    return found if len(found) > 1 else {}


def _classes_of_splits(tops: dict[Folder, set[Folder]]) -> set[str]:
    """Return the classes inside the top folders, if those are splits such as train and test, and no classes."""
    inner = {top: {branch[-1] for branch in _branches(inside)} for top, inside in tops.items() if top not in inside}
    widest = max(inner, key=lambda top: len(inner[top]), default=None)
    if widest is None:
        return set()
    others = [top for top in tops if top != widest]
    # Classes come again in another split. Or the other splits have no labels, as a competition's test set has none.
    again = any(inner[widest].intersection(folder[len(top) :]) for top in others for folder in tops[top])
    unlabelled = len(inner[widest]) > len(tops) and all(len(tops[top]) == 1 for top in others)
    return set().union(*inner.values()) if again or unlabelled else set()
