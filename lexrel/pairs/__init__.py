"""The pair table: readers, dictionaries, splits and audits."""
