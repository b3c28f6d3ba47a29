"""The edition format, teaching, the project's own edition and its printable kit."""
