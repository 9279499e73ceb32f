"""The report: tables, figures and verdicts, written from the committed scores."""
