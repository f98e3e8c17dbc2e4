"""Pictures as files: loose, or in a folder for each class."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pipeline_sim.core.datafile import DataFile, Example
from pipeline_sim.core.words import Text
from pipeline_sim.formats.album import Album
from pipeline_sim.formats.archive import Member
from pipeline_sim.formats.class_folders import Folder, class_folders, folder_of
from pipeline_sim.formats.encodings import encoding_of
from pipeline_sim.formats.labels import labelled
from pipeline_sim.formats.options import NO_COLUMN, Options
from pipeline_sim.formats.pictures import is_picture
from pipeline_sim.formats.text_lines import looks_like_text
from pipeline_sim.formats.tfrecord import as_tfrecord

FOLDER = "folder"  # as a column of labels: the one that a picture lies directly in


def beside_pictures(members: Sequence[Member], one_set: bool) -> list[str]:
    """Return the files that only come with the pictures: captions, and what ImageFolder passes over.

    An archive is `one_set` of data, so text anywhere in it describes its class folders. A folder may hold several.
    """
    pictures = {name for name, content in members if is_picture(content)}
    if not pictures:
        return []
    stems, classes = {name.rpartition(".")[0] for name in pictures}, class_folders(pictures)
    others = {name: content for name, content in members if name not in pictures}
    captions = [name for name in others if name.rpartition(".")[0] in stems]
    beside = set(captions if len(captions) > 1 else ())  # one alone may be a table, beside its chart
    return [
        name
        for name, content in others.items()
        if name in beside
        or folder_of(name) in classes
        or (one_set and classes and looks_like_text(content, encoding_of(content)))
    ]


def classes_of(paths: Sequence[str], chosen: str | None) -> dict[Folder, Folder]:
    """Map folders of pictures to their class folders, as the viewer has chosen or else by the usual rule."""
    if chosen == FOLDER:
        return {folder: folder for folder in map(folder_of, paths) if folder}
    return {} if chosen == NO_COLUMN else class_folders(paths)


def open_pictures(members: Sequence[Member], options: Options, stem: str = "pictures") -> Iterator[DataFile | Text]:
    """Yield a problem for each damaged picture, then one file of those in class folders, and one of the rest."""
    classes = classes_of([name for name, _ in members], options.label)

    def place(member: Member) -> tuple[Folder, str, str]:
        """ImageFolder sorts the classes, then the folders inside each, then the files."""
        folder, _, name = member[0].rpartition("/")
        return classes[folder_of(member[0])], folder, name

    inside = sorted((member for member in members if folder_of(member[0]) in classes), key=place)
    outside = [member for member in members if folder_of(member[0]) not in classes]
    for title, chosen, known in (stem, inside, classes), ("unlabelled" if classes else stem, outside, {}):
        file, problems = _open(title, chosen, known)
        yield from problems
        if any("/" in name for name, _ in members):
            file = replace(file, columns=(FOLDER,), options=frozenset({"label"}))
        if len(file.examples):
            yield file


def _open(stem: str, members: Sequence[Member], classes: Mapping[Folder, Folder]) -> tuple[DataFile, list[Text]]:
    album = Album(lambda index: bytes(members[index][1]), upright=True)
    sound, problems = [], []
    for index, (name, content) in enumerate(members):
        if damage := album.check(index, bytes(content), counted=False):
            problems.append(Text("{name}: {what}", name=name, what=damage))
        else:
            sound.append(index)

    def example(index: int, position: int) -> Example:
        name, content = members[sound[index]]
        shown = album.illustrate(Example(position, bytes(content), name), sound[index])
        return replace(shown, damage=Text("{name}: {what}", name=name, what=shown.damage)) if shown.damage else shown

    detected = Text("Pictures in class folders") if classes else Text("Pictures")
    file = album.describe(as_tfrecord(f"{stem}.tfrecord", detected, [len(members[at][1]) for at in sound], example))
    if not classes:
        return file, problems
    if any(folder != top for folder, top in classes.items()):
        note = Text("As in ImageFolder, a folder inside a class folder is no class of its own.")
        file = file.noting(note)
    return labelled(file, [classes[folder_of(members[at][0])][-1] for at in sound]), problems
