"""Follows a program's syntax tree on stand-in values, as far as they can be known. It knows no data library."""
