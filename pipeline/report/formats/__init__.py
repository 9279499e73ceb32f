"""The report and its tables as Markdown, LaTeX and CSV."""
