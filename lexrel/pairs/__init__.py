"""The pair table: readers, splits and audits."""
