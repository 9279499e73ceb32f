"""The stages that gather the scores, test the claims and analyse the trained models."""
