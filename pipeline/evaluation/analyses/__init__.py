"""Stages that analyse trained models: their errors, decision rules, gates and regions."""
