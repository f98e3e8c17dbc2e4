"""The course, as data. The lessons are in `files/`, and docs/writing-lessons.md describes their format."""
