"""From downloads to splits."""
