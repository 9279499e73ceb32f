"""Fallows' dictionary of synonyms and antonyms."""
